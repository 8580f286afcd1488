#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "base/format.hpp"
#include "io/tables/csv_writer.hpp"

namespace berth::report {
namespace {

constexpr std::int64_t kLowest = std::numeric_limits<std::int64_t>::min();

using Cases = std::vector<std::pair<std::string, const char*>>;

std::string row_of(const auto&... cells) {
  std::string text;
  CsvWriter csv([&](std::string_view chunk) { text += chunk; });
  csv.row(cells...);
  csv.finish();
  return text;
}

TEST(Format, ReadsAsAPersonWouldWriteIt) {
  const Cases cases = {
      {format_count(999), "999"},
      {format_count(-123'456), "-123,456"},
      {format_count(kLowest), "-9,223,372,036,854,775,808"},
      {format_number(-0.0), "0"},
      {format_number(0.012345), "0.0123"},
      {format_number(2.5), "2.5"},
      {format_number(999.7), "1,000"},
      {format_number(12'345.6), "12,346"},
      {format_number(1234.5678, 6), "1,234.57"},
      {format_number(1.234e18), "1.23e18"},
      {format_number(-2e-7), "-2e-7"},
      {format_number(HUGE_VAL), "n/a"},
      {format_percent(0), "0%"},
      {format_percent(0.6524), "65.2%"},
      {format_percent(1), "100%"},
      {format_percent(0.99999), ">99.9%"},
      {format_percent(1e-9), "<0.1%"},
      {format_percent(-0.25), "-25%"},
      {format_percent(12.5), "1,250%"},
      {format_span(0), "0 s"},
      {format_span(0.001), "0.001 s"},
      {format_span(59), "59 s"},
      {format_span(59.99), "1 min"},
      {format_span(750), "12.5 min"},
      {format_span(11'520), "3.2 h"},
      {format_span(86'399), "1 d"},
      {format_span(181'440), "2.1 d"},
      {format_span(-90), "-1.5 min"},
      {format_span(8.64e304), "1e300 d"},
      {format_span(HUGE_VAL), "n/a"},
  };
  for (const auto& [found, expected] : cases) EXPECT_EQ(found, expected);
}

TEST(Csv, WritesEachKindOfCell) {
  const Cases cases = {
      {row_of("plain", "", "a,b", "say \"hi\"", "a\nb", "a;=b"),
       "plain,,\"a,b\",\"say \"\"hi\"\"\",\"a\nb\",\"a;=b\"\n"},
      {row_of("=1+1", "+x", "-2+3", "@a", "-", "-inf", "\tx", "\rx"),
       "'=1+1,'+x,'-2+3,'@a,'-,'-inf,\"'\tx\",\"'\rx\"\n"},
      {row_of("-5", "+1.5", "-.5e3"), "-5,+1.5,-.5e3\n"},
      {row_of(0, true, std::uint8_t{65}, kLowest), "0,1,65,-9223372036854775808\n"},
      {row_of(Thousandths{0}, Thousandths{1}, Thousandths{1050}, Thousandths{-500},
              Thousandths{20'000}),
       "0,0.001,1.05,-0.5,20\n"},
      {row_of(Thousandths{kLowest}), "-9223372036854775.808\n"},
      {row_of(0.1 + 0.2, 1e5, -0.0, 1.5e300, HUGE_VAL), "0.30000000000000004,100000,0,1.5e+300,\n"},
      {row_of(std::nullopt, std::optional<int>{}, std::optional(Thousandths{1500})), ",,1.5\n"},
  };
  for (const auto& [found, expected] : cases) EXPECT_EQ(found, expected);
}

TEST(Csv, HandsOverChunksAsItGoesAndLosesNothing) {
  std::string text;
  std::string expected;
  CsvWriter csv([&](std::string_view chunk) { text += chunk; });
  for (int row = 0; row < 30'000; ++row) {
    csv.row(row, "x");
    expected += std::to_string(row) + ",x\n";
  }
  EXPECT_FALSE(text.empty());
  csv.row(1, std::string(100'000, '"'));
  csv.finish();
  EXPECT_TRUE(text == expected + "1," + std::string(200'002, '"') + '\n');
}

}  // namespace
}  // namespace berth::report
