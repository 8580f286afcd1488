#include <cmath>
#include <stdexcept>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "experiments/sweep/folder.hpp"
#include "experiments/sweep/workers.hpp"
#include "io/results/manifest.hpp"
#include "report/experiments/sweep.hpp"
#include "tests/support/files.hpp"

namespace berth::sweep {
namespace {

namespace fs = std::filesystem;
using berth::testing::ScratchFolder;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Record record_with(const std::vector<std::pair<std::string, Summary::Value>>& values) {
  Summary summary;
  for (const auto& [key, value] : values) summary[key].set(value);
  Record record;
  record.set_summary(summary);
  return record;
}

TEST(SweepJournal, ATornOrDamagedLineCostsOnlyItsRun) {
  const ScratchFolder folder;
  fs::create_directory(folder.path() / kJournalFolder);
  Journal journal(folder.path(), "hash", {2, 3});
  Record record = record_with({{"a\tb", 0.1 + 0.2}, {"c", std::string("x\n\\n")}, {"d", {}}});
  for (const char* name : {"one", "two"}) {
    record.fingerprint = name;
    journal.append(record);
  }
  journal.close();
  const fs::path file = *fs::directory_iterator(folder.path() / kJournalFolder);
  const std::string whole = berth::testing::read_file(file);
  const auto read = [&](const std::string& content) {
    folder.write(file, content);
    std::string names;
    read_journals(folder.path(), [&](Record&& found, const Shard& shard) {
      EXPECT_EQ(found.values, record.values);
      EXPECT_EQ(std::get<double>(found.summary_values()[0]), 0.1 + 0.2);
      EXPECT_EQ(unpack(*found.keys)[0], "a\tb");
      EXPECT_EQ(shard.name(), "2/3");
      names += found.fingerprint;
    });
    return names;
  };
  EXPECT_THAT(whole, HasSubstr(R"("values":[0.30000000000000004,"x\n\\n",null]})"));
  EXPECT_EQ(read(whole), "onetwo");
  for (std::size_t size = whole.rfind('\n', whole.size() - 2); size + 1 < whole.size(); ++size)
    EXPECT_EQ(read(whole.substr(0, size)), "one") << size;
  EXPECT_EQ(read(std::string(whole).replace(whole.find("0.3"), 3, "0.4")), "two");
}

TEST(SweepDispatcher, WorkersKeepToTheirTracesAndThenHelp) {
  std::vector<std::size_t> kept;
  Dispatcher dispatcher({{0, 0, 0}, {1, 1, 1}, {2, 0, 0}, {3, 1, 1}, {4, 4, 4}, {5, 0, 0}},
                        [&](Finished&& finished) { kept.push_back(finished.task.run); });
  const Task slow = dispatcher.exchange({}).value_or(Task{9});
  for (auto task = dispatcher.exchange({}); task;) task = dispatcher.exchange(Finished{*task, {}});
  EXPECT_FALSE(dispatcher.exchange(Finished{slow, {}}));
  EXPECT_THAT(kept, ElementsAre(1, 3, 4, 2, 5, 0));
}

TEST(SweepTraces, OneIsMadeOnceAndGoesWithItsLastHolder) {
  SharedTraces traces;
  int made = 0;
  const auto make = [&] { return ++made, std::make_shared<const Trace>(); };
  auto first = traces.hold(7);
  const std::weak_ptr<const Trace> trace = first->get(make);
  EXPECT_EQ(traces.hold(7)->get(make), trace.lock());
  EXPECT_EQ(made, 1);
  first.reset();
  EXPECT_TRUE(trace.expired());

  const auto broken = traces.hold(8);
  EXPECT_THROW(broken->get([]() -> SharedTrace::Pointer { throw std::runtime_error("bad"); }),
               std::runtime_error);
  EXPECT_THROW(broken->get(make), std::runtime_error);
}

TEST(SweepShards, AreEvenAndDoNotFollowTheLastAxis) {
  std::string owners;
  for (std::size_t run = 0; run < 9; ++run) owners += std::to_string(Shard::owner_of(run, 3));
  EXPECT_EQ(owners, "123231312");
}

TEST(SweepShards, AnArrayWithinTheEarlierOneRepeatsItsShards) {
  const Shard from_zero{1, 8, Shard::Tasks{0, 1}};
  const Shard stepped{1, 8, Shard::Tasks{10, 2}};
  const auto name = [](const ArrayTask& task, const Shard& earlier) {
    return shard_of(task, earlier).name();
  };
  EXPECT_EQ(name({.id = 3, .first = 3, .last = 3}, from_zero), "4/8");
  EXPECT_EQ(name({.id = 3, .first = 3, .last = 3}, {2, 8}), "3/8");
  EXPECT_EQ(name({.id = 5, .first = 1, .last = 5, .step = 2, .count = 3}, from_zero), "6/8");
  EXPECT_EQ(name({.id = 14, .first = 12, .last = 20, .count = 3}, stepped), "3/8");
  // These have tasks that the earlier one lacks.
  EXPECT_EQ(name({.id = 3, .first = 1, .last = 8, .count = 8}, from_zero), "3/8");
  EXPECT_EQ(name({.id = 12, .first = 10, .last = 14, .count = 5}, stepped), "3/5");
}

TEST(SweepShards, AreNamedAsSlurmTakesThem) {
  EXPECT_EQ(array_option({0, 1}, {1, 3, 4, 6, 7, 8, 10}), "--array=0,2-3,5-7,9");
  EXPECT_EQ(array_option({10, 2}, {1, 2, 3}), "--array=10,12,14");
}

class SweepResults : public ::testing::Test {
 protected:
  Grid grid_of(const std::string& sweep) const {
    return read_grid(folder_.write("s.yaml", "sweep: " + sweep), {});
  }

  // NaN stands for a run that failed.
  static Records waits(const std::vector<double>& means) {
    Records records;
    for (const double mean : means) {
      records.emplace_back(
          std::isnan(mean) ? Record{.error = "broken"}
                           : record_with({{"wait.mean", mean}, {"jobs.never_started", mean * 2}}));
    }
    return records;
  }

 private:
  ScratchFolder folder_;
};

// With 2 degrees of freedom, Student's t at 97.5% is 4.302653.
TEST_F(SweepResults, PairingBySeedSeesADifferenceThatTheIntervalsHide) {
  const Grid grid = grid_of("{scheduler.queue: [fifo, sjf], seed: [1, 2, 3]}");
  const Records records = waits({14, 25, 36, 10, 20, 30});
  const Comparison comparison(grid, records);
  const std::vector<Standing>& standings = comparison.rankings().at(0).standings;
  EXPECT_EQ(standings[0].contender, 1);
  EXPECT_EQ(standings[0].value.mean, 20);
  EXPECT_NEAR(standings[0].value.margin.value_or(0), 4.302653 * 10 / std::sqrt(3), 1e-5);
  EXPECT_EQ(standings[1].from_best.mean, 5);
  EXPECT_NEAR(standings[1].from_best.margin.value_or(0), 4.302653 / std::sqrt(3), 1e-5);
  EXPECT_THAT(ranking_table(comparison, comparison.rankings()[0], 9).rows[1],
              ElementsAre("fifo", "2", "25 s ± 27.3 s", "+5 s ± 2.5 s", "50", "n/a"));
}

TEST_F(SweepResults, APolicyGainsNothingByFailingOnTheHardSetting) {
  const Grid grid = grid_of("{scheduler.queue: [fifo, sjf, drf], workload.load: [1, 2]}");
  const double failed = std::nan("");
  const Records records = waits({1, 50, 2, failed, failed, failed});
  const Comparison comparison(grid, records);
  const report::Table table = ranking_table(comparison, comparison.rankings().at(0), 9);
  EXPECT_THAT(table.rows, ElementsAre(ElementsAre("fifo", "1", "1 s", "-", "2", "n/a"),
                                      ElementsAre("sjf", "2", "2 s", "+1 s", "4", "n/a"),
                                      ElementsAre("drf", "n/a", "n/a", "n/a", "n/a", "n/a")));
  EXPECT_THAT(table.caption, HasSubstr("Leaves out 1 run"));
  EXPECT_THAT(describe_method(comparison), HasSubstr("There is one seed"));
}

TEST_F(SweepResults, InflatedRunsAreRankedByAllocationAndDrawnAgainstLoad) {
  const Grid grid = grid_of("{workload.trace: [in/a.csv, in/b.csv], scheduler.placement: [x, y]}");
  Records records;
  for (const double top : {90.0, 95.0, 92.0, 97.0}) {
    records.emplace_back(record_with({{"wait.mean", top},
                                      {"inflation.alloc_80", 80.0},
                                      {"inflation.alloc_90", top},
                                      {"inflation.frag_ratio_80", 10.0},
                                      {"inflation.frag_ratio_90", 20.0}}));
  }
  const Comparison comparison(grid, records);
  EXPECT_EQ(comparison.rankings().at(0).metric.key, "inflation.alloc_90");
  EXPECT_EQ(comparison.rankings().at(0).standings[0].contender, 1);
  std::map<std::string, std::string> files;
  for (const auto& [path, content] : report::render(sweep_report(comparison)))
    files[path] = content;
  EXPECT_THAT(files["figures/allocation_by_load.csv"],
              HasSubstr("x,80,80,\nx,90,91,\ny,80,80,\ny,90,96,\n"));
  EXPECT_THAT(files["figures/unallocated_by_load.csv"], HasSubstr("y,90,4,\n"));
  EXPECT_THAT(files["figures/fragmentation_by_load.csv"], HasSubstr("y,90,20,\n"));
  EXPECT_THAT(files["figures/allocation_by_workload.csv"],
              HasSubstr("a,x,90,\na,y,95,\nb,x,92,\n"));
}

TEST_F(SweepResults, TheTableHasEveryKeyOnce) {
  const Grid grid = grid_of("{cases: [{cluster.nodes: n.csv}, {seed: 2}, {seed: 3}]}");
  const Records records{
      record_with({{"seed", std::int64_t{1}}, {"cluster.nodes", std::int64_t{40}}, {"z", true}}),
      record_with(
          {{"seed", std::int64_t{2}}, {"cluster.nodes", std::int64_t{8}}, {"y", 0.5}, {"z", {}}}),
      Record{.error = "t.csv:2: bad,\n  very"}};
  EXPECT_EQ(runs_csv(grid, records),
            "cluster.nodes,seed,summary.cluster.nodes,y,z,error\n"
            "n.csv,1,40,,true,\n"
            ",2,8,0.5,,\n"
            ",3,,,,\"t.csv:2: bad,   very\"\n");
}

}  // namespace
}  // namespace berth::sweep
