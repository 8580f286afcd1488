#include <algorithm>
#include <cmath>

#include "workloads/synth/pai.hpp"

namespace berth::synth {
namespace {

using namespace pai_model;

std::vector<PaiMachine> draw_machines(double scale, Random& random) {
  std::vector<PaiMachine> machines;
  for (const MachineType& type : kMachineTypes) {
    for (auto left = std::max(std::llround(type.count * scale), 1LL); left > 0; --left)
      machines.push_back({hex_digits(24, random), &type});
  }
  random.shuffle(std::span(machines));
  return machines;
}

// The number of runs of each group. A small trace has small groups, or one would dominate it.
std::vector<std::int64_t> draw_group_sizes(std::int64_t jobs, Random& random) {
  const std::int64_t most = std::max<std::int64_t>(jobs / 1000, 5);
  std::vector<std::int64_t> sizes;
  for (std::int64_t taken = 0; taken < jobs; taken += sizes.back()) {
    const double position = static_cast<double>(taken) / static_cast<double>(jobs);
    sizes.push_back(std::min({model().runs_in_group.at(position).value, most, jobs - taken}));
  }
  random.shuffle(std::span(sizes));
  return sizes;
}

class GroupMaker {
 public:
  GroupMaker(const std::vector<PaiMachine>& machines, double scale, Random& random)
      : random_(&random), users_(std::max(std::llround(kUsers * scale), 20LL)) {
    for (std::string& user : users_) user = hex_digits(12, random);
    for (const PaiMachine& machine : machines) ++counts_[machine.type - kMachineTypes.data()];
  }

  // The two quantiles decide the gang and the run time.
  PaiGroup make(std::int64_t runs, double gang_quantile, double time_quantile) {
    const auto [framework, within] = model().frameworks.at(gang_quantile);
    PaiGroup group{.framework = &framework, .workers = framework.workers->at(within).value};
    draw_requests(group);

    const Resources room = room_for(group);
    for (const Resource resource : {Resource::cpu, Resource::memory, Resource::gpu}) {
      // With as many servers as workers, at worst.
      const Amount each = group.worker_request[resource] +
                          (framework.has_servers ? group.other_request[resource] : 0);
      if (each == 0) continue;
      const auto most = static_cast<Amount>(kLargestJob * static_cast<double>(room[resource]));
      group.workers = std::min(group.workers, std::max<std::int64_t>(most / each, 1));
    }
    if (framework.has_servers) {
      group.servers =
          std::max<std::int64_t>(group.workers / model().workers_per_server.draw(*random_), 1);
    }

    group.seconds = group.workers + group.servers == 1
                        ? model().seconds_of_singles.at(time_quantile)
                        : model().seconds_of_gangs.at(time_quantile) * kGangStretch;
    if (const Amount gpu = group.worker_request.gpu * group.workers * runs; gpu > 0) {
      const double share = kLargestGroup * static_cast<double>(room.gpu) / static_cast<double>(gpu);
      group.seconds = std::min(group.seconds, share * to_seconds(kDays * kDay));
    }
    group.gpu_use =
        model().gpu_use.at(chance(kUseFollowsRunTime, *random_) ? time_quantile : random_->unit());

    group.name = hex_digits(32, *random_);
    const double rank = model().user_rank.at(random_->unit());
    group.user = users_[std::min(
        static_cast<std::size_t>(rank * static_cast<double>(users_.size())), users_.size() - 1)];
    group.app = model().apps.draw(*random_);
    return group;
  }

 private:
  void draw_requests(PaiGroup& group) {
    Random& random = *random_;
    for (Resources* request : {&group.worker_request, &group.other_request})
      *request = {.cpu = model().cpu.draw(random), .memory = model().memory.draw(random)};
    group.has_plan = !chance(kNoPlan, random);
    if (!group.framework->uses_gpus || chance(kNoGpus, random)) {
      group.gpu_model = model().model_for_share.draw(random);
      return;
    }
    Amount& gpu = group.worker_request.gpu;
    gpu = model().gpu.draw(random);
    if (group.workers > kMaxWorkersOfSeveralGpus) gpu = std::min(gpu, kWholeGpu);
    const auto& whole = gpu == kWholeGpu ? model().model_for_one : model().model_for_several;
    group.gpu_model = (gpu < kWholeGpu ? model().model_for_share : whole).draw(random);
    group.insists_on_model =
        chance(group.gpu_model.starts_with("V100") ? kInsistsOnV100 : kInsistsOnOther, random);
  }

  // The capacity of the machines that the group's workers may use.
  Resources room_for(const PaiGroup& group) const {
    Resources room;
    for (std::size_t at = 0; at < kMachineTypes.size(); ++at) {
      const MachineType& type = kMachineTypes[at];
      const Resources each{.cpu = type.cores * kCore,
                           .memory = type.memory_gib * kGiB,
                           .gpu = type.gpus * kWholeGpu};
      if (covers(each, group.worker_request) &&
          (!group.insists_on_model || type.gpu_model == group.gpu_model))
        room += each * counts_[at];
    }
    return room;
  }

  Random* random_;
  std::vector<std::string> users_;
  std::array<std::int64_t, kMachineTypes.size()> counts_{};
};

}  // namespace

std::string hex_digits(std::size_t count, Random& random) {
  std::string text(count, '0');
  std::uint64_t bits = 0;
  for (std::size_t at = 0; at < count; ++at, bits >>= 4U) {
    if (at % 16 == 0) bits = random.next();
    text[at] = "0123456789abcdef"[bits & 15U];
  }
  return text;
}

PaiPlan plan_pai(double scale, Random& random) {
  PaiPlan plan{draw_machines(scale, random), {}, {}};
  const std::int64_t jobs = std::llround(kJobs * scale);
  const std::vector<std::int64_t> sizes = draw_group_sizes(jobs, random);
  GroupMaker maker(plan.machines, scale, random);

  // The groups, laid end to end, go once through the quantiles of gangs and many times through
  // those of run times. Independent draws would let a few large groups decide the load.
  const double sweeps = std::floor(std::sqrt(static_cast<double>(sizes.size())) * 4);
  for (const std::int64_t runs : sizes) {
    const double position = (static_cast<double>(plan.group_of_job.size()) +
                             random.unit() * static_cast<double>(runs)) /
                            static_cast<double>(jobs);
    plan.group_of_job.insert(plan.group_of_job.end(), runs,
                             static_cast<std::uint32_t>(plan.groups.size()));
    plan.groups.push_back(
        maker.make(runs, position, position * sweeps - std::floor(position * sweeps)));
  }
  random.shuffle(std::span(plan.group_of_job));
  return plan;
}

}  // namespace berth::synth
