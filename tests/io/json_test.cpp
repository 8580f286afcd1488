#include "io/tables/json.hpp"

#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "io/files/input.hpp"
#include "tests/support/files.hpp"
#include "tests/support/input_error.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::HasSubstr;

// "LINE:VALUE " for the key "a" of each element.
std::string values_of(const std::string& text) {
  const ScratchFolder folder;
  const Input input(folder.write("t.json", text));
  std::string values;
  for_each_json(input.members()[0], "items", [&](const Json& element) {
    values += fmt::format("{}:{} ", element.place().line, element.cell("a").text());
  });
  return values;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t done = 0; done < times; ++done) all += text;
  return all;
}

struct JsonCase {
  const char* name;
  std::string text;
  std::string expected;
};

TEST(Json, ListsComeInThreeForms) {
  const std::vector<JsonCase> cases{
      {"array", "[\n{\"a\": 1\n},\n\n{\"a\": \"x\\u00e9\"}]", "2:1 5:xé "},
      {"under a key", "{\"b\": [{\"a\": 0}],\n\"items\": [{\"a\": -2.50}], \"c\": [1]}",
       "2:-2.50 "},
      {"lines", "{\"a\": true}\r\n\r\n{\"a\": null}\r\n{}\r\n", "1:true 3: 4: "},
      {"the key deeper down", R"({"a": 1, "b": {"items": [{"a": 2}]}})", "1:1 "},
      {"the key in an element", R"({"items": [{"a": 1, "items": [{"a": 2}]}]})", "1:1 "},
      {"empty list", R"({"items": []})", ""},
      {"64 bits", R"([{"a": 18446744073709551615}])", "1:18446744073709551615 "},
      {"longer than the limits of an element",
       "[" + repeated("{\"b\":[" + repeated("0,", 1000) + "0]},", 1001) + "{}]",
       repeated("1: ", 1002)},
  };
  for (const JsonCase& one : cases) EXPECT_EQ(values_of(one.text), one.expected) << one.name;
}

TEST(Json, FaultsHaveAPlace) {
  const std::vector<JsonCase> cases{
      {"cut short", "[{\"a\": 1},\n{\"a\":", "t.json:2: not valid JSON: unexpected end of input"},
      {"bad word", "[\n\n{\"a\": nope}]", "t.json:3: not valid JSON: invalid literal, at "},
      {"text after it", "[]\nx", "t.json:2: not valid JSON"},
      {"huge number", "[1e999]", "t.json:1: not valid JSON: number overflow"},
      {"wrong kind", "[{\n\"a\": []}]", "t.json:2: key 'a': found an array, expected a text or"},
      {"no object", "[7]", "t.json:1: found '7', expected an object"},
      {"key twice", R"([{"a": 1, "a": 2}])", "found the key 'a' twice"},
      {"deep", repeated("[", 1000), "nested deeper than the limit of 100 levels"},
      {"wide", "[[" + repeated("0,", kMaxJsonValues) + "0]]", "more parts than the limit"},
      {"long", "[\"" + std::string(kMaxLineLength, 'x') + "\"]", "longer than the limit of 16 MiB"},
  };
  for (const JsonCase& one : cases)
    EXPECT_THAT(input_error_of([&] { values_of(one.text); }), HasSubstr(one.expected)) << one.name;
}

TEST(Json, InACell) {
  const Place place{"t.csv", 7};
  const auto parsed = [&](std::string_view text) {
    return parse_json(Cell(text, "RES", place), place);
  };
  const Json value = parsed("{\"a\": {\"b\":\n[1, 2]}}");
  EXPECT_EQ(value.object("a").array("b")[1].cell().integer(), 2);
  EXPECT_TRUE(parsed("NaN").children().empty());
  EXPECT_EQ(input_error_of([&] { value.object("x").object("y").cell("z").name(); }),
            "t.csv:7: column 'z': found nothing, expected a name");
  EXPECT_THAT(input_error_of([&] { parsed("{} x"); }),
              HasSubstr("t.csv:7: column 'RES': found '{} x', expected JSON ("));
}

}  // namespace
}  // namespace berth
