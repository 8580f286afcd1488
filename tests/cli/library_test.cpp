// The shared library gives what the program writes.
#include <cmath>
#include <stdexcept>
#include <type_traits>

#include "berth/simulator.hpp"
#include "tests/cli/program.hpp"

namespace berth::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Library : public Program {
 protected:
  Library() {
    folder.write(
        "trace.csv",
        "job,app,submit,duration,cpu,gpus\na,x,0,10,1,2\nb,x,1.001,5.25,1,2\nhuge,y,2,1,1,3\n");
  }

  void expect_like_csv(const api::Column& typed, const std::string& file) const {
    const std::vector<std::string> cells = column(file, typed.name);
    ASSERT_EQ(typed.is_valid.size(), cells.size()) << file;
    std::visit(
        [&]<class Value>(const std::vector<Value>& values) {
          ASSERT_EQ(values.size(), cells.size());
          for (std::size_t row = 0; row < cells.size(); ++row) {
            SCOPED_TRACE(file + ": " + typed.name + ": " + cells[row]);
            EXPECT_EQ(typed.is_valid[row] == 0, cells[row].empty());
            if constexpr (std::is_same_v<Value, std::string>) {
              EXPECT_EQ(values[row], cells[row]);
            } else {
              EXPECT_EQ(static_cast<double>(values[row]),
                        cells[row].empty() ? 0 : std::stod(cells[row]));
            }
          }
        },
        typed.values);
  }

  const std::string yaml = "workload: {trace: " + (folder.path() / "trace.csv").string() +
                           "}\ncluster: {pools: [{count: 1, cpu: 8, gpus: 2, price: 0.1}]}\n";
};

TEST_F(Library, ResultsAreThoseOfTheFiles) {
  const std::string path = folder.write("s.yaml", yaml);
  for (const auto& [setting, tables] :
       {std::pair("cluster.pooled=true", 4),
        {"cluster.topology={nodes_per_rack: 1, racks_per_pod: 1}", 5},
        {"workload.inflate=400", 5}}) {
    const std::string blocking = "scheduler.blocking=drop";
    const Outcome outcome =
        berth("run s.yaml --no-report --out r --set " + blocking + " --set '" + setting + "'");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const api::Results results = api::Simulator::load(path, {.set = {blocking, setting}}).finish();
    EXPECT_EQ(results.summary_json(), read("r/summary.json"));
    EXPECT_EQ(results.table_names().size(), tables);
    for (const std::string& name : results.table_names()) {
      const std::string file = "r/" + name + ".csv";
      std::string header;
      for (const api::Column& typed : results.table(name).columns) {
        header += (header.empty() ? "" : ",") + typed.name;
        expect_like_csv(typed, file);
      }
      EXPECT_THAT(read(file), ::testing::StartsWith(header + '\n'));
    }
  }
}

TEST_F(Library, StepsThroughARun) {
  std::vector<std::string> heard;
  api::Simulator simulator = api::Simulator::from_yaml(
      yaml, {.on_warning = [&](const std::string& line) { heard.push_back(line); }});
  const auto status = [&] {
    const api::Status now = simulator.status();
    return std::tuple(now.time, now.jobs, now.waiting, now.running);
  };
  ASSERT_TRUE(simulator.step());
  simulator.run_until(1.0009);
  EXPECT_EQ(status(), std::tuple(0.0, 3, 0, 1));
  simulator.run_until(1.001);
  EXPECT_EQ(status(), std::tuple(1.001, 3, 1, 1));
  simulator.run_until(HUGE_VAL);
  EXPECT_EQ(status(), std::tuple(15.25, 3, 0, 0));
  EXPECT_FALSE(simulator.step());

  const api::Results results = simulator.finish();
  EXPECT_EQ(results.summary_json(), api::Simulator::from_yaml(yaml).finish().summary_json());
  EXPECT_THAT(results.warnings(), ::testing::Contains(HasSubstr("unschedulable")));
  EXPECT_EQ(heard, results.warnings());
  const api::Table jobs = results.table("jobs");
  EXPECT_THAT(std::get<api::Column::Reals>(jobs["wait"].values), ElementsAre(0, 8.999, 0));
  EXPECT_THAT(jobs["wait"].is_valid, ElementsAre(1, 1, 0));
  EXPECT_THAT(std::get<api::Column::Integers>(jobs["attempts"].values), ElementsAre(1, 1, 0));
  EXPECT_THAT(std::get<api::Column::Flags>(jobs["preexisting"].values), ElementsAre(0, 0, 0));
  EXPECT_THROW(simulator.step(), std::logic_error);
}

TEST_F(Library, BadInputThrowsTheProgramsMessage) {
  const std::string printed = berth("run demo --set scheduler.queue=fifi").err;
  ASSERT_THAT(printed, HasSubstr("did you mean"));
  EXPECT_THAT(
      [] { api::Simulator::load("demo", {.set = {"scheduler.queue=fifi"}}); },
      ThrowsMessage<api::InputError>(::testing::StrEq(printed.substr(7, printed.size() - 8))));
  EXPECT_THAT([] { api::Simulator::from_yaml("clutser: {}"); },
              ThrowsMessage<api::InputError>(HasSubstr("scenario:1: clutser")));
  api::Simulator simulator = api::Simulator::from_yaml(yaml);
  EXPECT_THROW(simulator.run_until(std::nan("")), api::InputError);
  const api::Results results = simulator.finish();
  EXPECT_THAT([&] { results.table("job"); },
              ThrowsMessage<api::InputError>(HasSubstr("did you mean 'jobs'?")));
  EXPECT_THROW(results.table("jobs")["wiat"], api::InputError);
}

}  // namespace
}  // namespace berth::testing
