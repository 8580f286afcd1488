#include "experiments/studies/waste.hpp"

#include <algorithm>
#include <utility>

#include <gmock/gmock.h>

#include "base/random.hpp"
#include "report/experiments/studies.hpp"

namespace berth {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(WasteMeter, TheMedianIsThatOfTheSortedInstances) {
  Random random(1, Stream::sample);
  for (int round = 0; round < 200; ++round) {
    WasteMeter meter;
    std::vector<double> all;
    for (std::uint64_t rows = random.below(12) + 1; rows > 0; --rows) {
      const auto percent = static_cast<double>(random.below(8));
      const auto count = static_cast<std::int64_t>(random.below(3) + 1);
      meter.add({.percent = percent, .count = count});
      all.insert(all.end(), count, percent);
    }
    std::ranges::sort(all);
    EXPECT_EQ(std::move(meter).finish({.owners = {{}}}).median_util,
              (all[(all.size() - 1) / 2] + all[all.size() / 2]) / 2);
  }
}

WasteStudy study_of(std::int64_t rows, bool is_sensor_table) {
  WasteStudy study{.source = {.is_sensor_table = is_sensor_table, .owners = {{}}}};
  WasteMeter meter;
  meter.add({.percent = 20, .memory_gib = 2, .requested = 50, .seconds = 60, .count = rows});
  study.waste = std::move(meter).finish(study.source);
  return study;
}

TEST(WasteStudy, ShowsThePublishedFiguresOnlyForTheRealRowCount) {
  const WasteStudy study = study_of(3'033'232, true);
  EXPECT_THAT(terminal_summary(study), ContainsRegex("memory-time wasted +80% +54.4%"));
  EXPECT_THAT(summarize(study).to_json(), HasSubstr("\"published\": 10.5"));
  EXPECT_THAT(report::render(waste_report(study)).front().content, HasSubstr("246.8%"));
  EXPECT_THAT(terminal_summary(study_of(3'033'231, true)), Not(HasSubstr("published")));
  EXPECT_TRUE(published_figures(study_of(3'033'232, false)).empty());
}

}  // namespace
}  // namespace berth
