// Single values: numbers, dates and sizes.
#include "io/tables/cell.hpp"

#include <map>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "io/values/number.hpp"
#include "tests/io/archives.hpp"
#include "tests/support/input_error.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::HasSubstr;

constexpr Place kPlace{"t.csv", 2};

Cell cell(std::string_view text) { return {text, "c", kPlace}; }

TEST(Cell, Numbers) {
  EXPECT_EQ(cell("1.0").integer(), 1);
  EXPECT_EQ(cell("+1e3").integer(), 1000);
  EXPECT_EQ(cell("1 234 567").integer(), 1'234'567);
  EXPECT_EQ(cell("9007199254740993").integer(), 9'007'199'254'740'993);
  EXPECT_EQ(cell("\u22121").integer(-1), -1);
  EXPECT_EQ(cell("1.234,5").number(), 1234.5);
  EXPECT_EQ(cell("29.296875").amount(kInGiB), 30'000);
  EXPECT_EQ(cell("1e-9").amount(kInCores), 1);
  EXPECT_EQ(cell("-0.0").amount(kInCores), 0);
  EXPECT_EQ(cell("3000").amount({"KiB", 1.0 / 1024}), 3);
  EXPECT_EQ(cell("100000000").amount(kInCores), kMaxInputAmount);
  EXPECT_EQ(cell("475.00000000000006").time(), 475'000);
  EXPECT_EQ(cell("474.99999999999994").time(), 475'000);
  EXPECT_EQ(cell("0.0001").time(), 0);
  for (const char* text : {"", "NaN", "NA", "n/a", "NULL", "None", "\\N"}) {
    EXPECT_EQ(cell(text).optional_time(), std::nullopt) << text;
  }
  for (const char* text : {"", "nan", "inf", "-1", "1e999", "0x10", "1.2.3", "1,2,3", "--1", ".",
                           "1 2", "4GB", "100000001"}) {
    EXPECT_THAT(input_error_of([&] { cell(text).amount(kInCores); }),
                HasSubstr("expected a number of cores"))
        << text;
  }
  for (const char* text : {"1.5", "-1", "1e30", "9223372036854775808", "x"}) {
    EXPECT_THAT(input_error_of([&] { cell(text).integer(); }),
                HasSubstr("a whole number, 0 or more"))
        << text;
  }
  EXPECT_THAT(input_error_of([] { cell("1e11").time(); }), HasSubstr("at most 10000000000"));
}

TEST(Cell, Dates) {
  constexpr Time kInstant = 1'689'411'900 * kSecond;  // 2023-07-15 09:05 UTC
  for (const char* text :
       {"2023-07-15 09:05:00", "2023-07-15T09:05:00Z", "2023-07-15 17:05:00+08:00",
        "2023-07-15T03:35-0530", "2023-07-15 02:05:00 PDT", "2023/7/15 9:05", "15/07/2023 09:05",
        "7/15/2023 9:05 AM", "15.07.2023 09:05", "15-Jul-2023 09:05", "July 15th, 2023 9:05am",
        "Sat Jul 15 09:05:00 UTC 2023", "20230715T090500", "2023年7月15日 9:05"}) {
    EXPECT_EQ(cell(text).date(), kInstant) << text;
  }
  EXPECT_EQ(cell("2023-07-15 09:05:00.123456789").date(), kInstant + 123);
  EXPECT_EQ(cell("1970-01-02").date(), kDay);
  EXPECT_EQ(cell("1/1/1970 12:30 AM").date(), 30 * kMinute);
  EXPECT_EQ(cell("1/1/1970 12:30 PM").date(), 12 * kHour + 30 * kMinute);
  EXPECT_EQ(cell("20230715170500+08").date(), kInstant);
  EXPECT_EQ(cell("Tues, 5 Sept 2023").date(), cell("2023-09-05").date());
  // Days are remembered, but neither for ever nor with their times.
  for (int year = 1970; year < 2010; ++year) {
    for (int day = 0; day < 12 * 28; ++day) {
      const std::string text = fmt::format("{}/{}/{}", year, day / 28 + 1, day % 28 + 1);
      ASSERT_EQ(cell(text + " 1:00 PM").date() - cell(text).date(), 13 * kHour) << text;
    }
  }
  const NamedFiles faults{
      {"2023-07-15 13:05 PM", "such as"},    {"2023-07-15T", "such as"},
      {"2023-07-15 09:05+01:75", "such as"}, {"01/02/2024", "cannot be mistaken"},
      {"15/07/23", "cannot be mistaken"},    {"2023-02-29", "such as"},
      {"2023-07-15 25:00", "such as"},       {"2023-07-15 09:05 CST", "such as"},
      {"2023-07-15 09:", "such as"},         {"1689411900", "such as"},
      {"9999-01-01", "from 1970 to 2286"}};
  for (const auto& fault : faults) {
    EXPECT_THAT(input_error_of([&] { cell(fault.first).date(); }), HasSubstr(fault.second))
        << fault.first;
  }
}

TEST(Quantity, KnowsItsUnits) {
  using Values = std::map<std::string, std::optional<double>>;
  for (const auto& [text, mib] : Values{{"2 gib", 2048},
                                        {"1Ti", 0x1p20},
                                        {"512KiB", 0.5},
                                        {"1MB", 1e6 / 0x1p20},
                                        {"0", 0},
                                        {"1", {}},
                                        {"1G", {}},
                                        {"-1GiB", {}},
                                        {"GiB", {}},
                                        {"1XB", {}},
                                        {"1.5 ti", 1536 * 1024},
                                        {"1,500GiB", {}},
                                        {"nanGiB", {}},
                                        {"1e999GiB", {}},
                                        {"", {}}}) {
    EXPECT_EQ(parse_size(text), mib) << text;
  }
  for (const auto& [text, value] : Values{{"250m", 0.25},
                                          {"1k", 1000},
                                          {"2M", 2e6},
                                          {"1.5Ki", 1536},
                                          {"1E", 1e18},
                                          {"1E3", 1000},
                                          {"-1", {}},
                                          {"1KiB", {}},
                                          {"1e308Ei", {}}}) {
    EXPECT_EQ(parse_kubernetes_quantity(text), value) << text;
  }
}

}  // namespace
}  // namespace berth
