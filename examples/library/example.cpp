// Watches the queue of a small synthetic run, and then finds the job that waited longest.
#include <algorithm>
#include <exception>
#include <iostream>

#include <berth/simulator.hpp>

int main() try {
  using berth::api::Column;
  constexpr double kWeek = 7 * 24 * 3600;

  auto simulator = berth::api::Simulator::load(
      "demo", {.set = {"workload.synthetic.scale=0.02", "cluster.pools.cn.count=38",
                       "cluster.pools.hn.count=9"}});
  for (int week = 1; week <= 3; ++week) {
    simulator.run_until(week * kWeek);
    const berth::api::Status status = simulator.status();
    std::cout << "week " << week << ": " << status.running << " running, " << status.waiting
              << " waiting\n";
  }

  const berth::api::Table jobs = simulator.finish().table("jobs");
  const auto& names = std::get<Column::Texts>(jobs["job"].values);
  const auto& waits = std::get<Column::Reals>(jobs["wait"].values);
  const auto longest = std::ranges::max_element(waits);
  std::cout << names[longest - waits.begin()] << " waited longest: " << *longest << " s\n";
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
