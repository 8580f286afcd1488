#include "io/tables/table.hpp"

#include <gmock/gmock.h>

#include "tests/io/archives.hpp"
#include "tests/support/input_error.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::HasSubstr;

// The name and the milli-cores of each row, or the error.
std::string rows_of(const std::string& text, TableLayout layout = {}) {
  const Member member{.name = "t.csv", .head = text, .open = [&] { return stream_of(text); }};
  layout.columns = {"job_name", "cpu"};
  std::string rows;
  const std::string error = input_error_of([&] {
    Table table(member, layout);
    const Column name = table.column("job_name");
    const Column cpu = table.column("cpu");
    const Column absent = table.optional_column("absent");
    while (table.next()) {
      EXPECT_TRUE(table[absent].missing());
      rows +=
          std::string(table[name].text()) + '=' + std::to_string(table[cpu].amount(kInCores)) + ' ';
    }
  });
  return error == "no error" ? rows : error;
}

TEST(Table, ReadsFilesAsPeopleSaveThem) {
  const NamedFiles cases{{"clean", "job_name,cpu\na,1.5\nb,1200\n"},
                         {"fenced", "```csv\njob_name,cpu\na,1.5\nb,1200\n```\n"},
                         {"no final newline", "job_name,cpu\na,1.5\nb,1200"},
                         {"semicolons", "job_name;cpu\na;1,5\nb;1.200\n"},
                         {"semicolons with points", "job_name;cpu\na;1.5\nb;1,200\n"},
                         {"tabs", "job_name\tcpu\na\t1.5\nb\t1200\n"},
                         {"pipes", "job_name|cpu\na|1.5\nb|1200\n"},
                         {"sep line", "sep=:\njob_name:cpu\na:1.5\nb:1200\n"},
                         {"quotes", "\"job_name\",\"cpu\"\n\"a\", \"1.5\" \nb,\"1,200\"\n"},
                         {"spaces and case", " Job Name , CPU\n a ,1.5 \nb, 1.2e3\n"},
                         {"other columns", "x,cpu,,job_name,x\n1,1.5,,a,2\n3,1200,4,b,5\n"},
                         {"equal twins", "job_name,cpu,cpu\na,1.5,1.5\nb,1200,1200\n"},
                         {"blank rows", "\njob_name,cpu\n,\na,1.5\n \n,,,\nb,1200\n\n"},
                         {"titles", "Report, cpu, \"draft\n,\njob_name,cpu\na,1.5\nb,1200\n"},
                         {"joined files", "job_name,cpu\na,1.5\nJOB_NAME,CPU\nb,1200\n"},
                         {"pandas index", ",job_name,cpu\n0,a,1.5\n,job_name,cpu\n1,b,1200\n"},
                         {"rows end in a delimiter", "job_name,cpu\na,1.5,\nb,1200,\n"},
                         {"header ends in a delimiter", "job_name,cpu,\na,1.5\nb,1200\n"},
                         {"long rows", "x,job_name,cpu\n" + std::string(63, 'x') + ",a,1.5\n" +
                                           std::string(126, 'x') + ",b,1200\n"}};
  for (const auto& [name, text] : cases) EXPECT_EQ(rows_of(text), "a=1500 b=1200000 ") << name;
}

TEST(Table, RowsOfEveryLength) {
  for (std::size_t length = 1; length < 50; ++length) {
    const std::string name(length, 'a');
    for (const char* cpu : {"2", " 2", "2\t", "\"2\""})
      EXPECT_EQ(rows_of("job_name,cpu\n" + name + ',' + cpu), name + "=2000 ") << cpu;
  }
}

TEST(Table, Quoting) {
  EXPECT_EQ(rows_of("job_name,cpu\n\"a,\"\"b\"\"\n\nc\",1\n5\" disk,2\n"),
            "a,\"b\"\n\nc=1000 5\" disk=2000 ");
  EXPECT_EQ(rows_of("job_name|cpu\n\"a|1\n", {.quoting = false}), "\"a=1000 ");
}

TEST(Table, HeaderMayBeSupplied) {
  const TableLayout layout{.headerless = {"job_name", "note", "cpu"}};
  for (const char* text :
       {"a,,1\n", "a;x;1\n", "job_name,note,cpu\na,,1\n", "cpu,job_name\n1,a\n"}) {
    EXPECT_EQ(rows_of(text, layout), "a=1000 ") << text;
  }
  EXPECT_THAT(rows_of("a,1\n", layout), HasSubstr("t.csv:1: found 2 cells"));
}

TEST(Table, ErrorsNameTheLine) {
  const NamedFiles cases{
      {"job_name,cpu\n\"a\nb\",1\n\nc,abc\n",
       "t.csv:5: column 'cpu': found 'abc', expected a number of cores, 0 or more"},
      {"job_name,cpu\na,1\nb\n", "t.csv:3: found 1 cell beginning with 'b', expected 2"},
      {"job_name,cpu,x\na,1,\nb,1,5,\nc,1,\n",
       "t.csv:3: found 4 cells beginning with 'b', expected 3"},
      {"job_name,cpu\n\"a,1\nb,2\n", "t.csv:2: a quote opens here and is never closed"},
      {"job_name,cpus\na,1\n", "t.csv:1: no column 'cpu' in the header; did you mean 'cpus'?"},
      {"job_name,cpu,cpu\na,1,2\n", "t.csv:2: column 'cpu' stands twice"},
      {"job_name;cpu\na;1.200\n", "could be a decimal mark or a thousands separator"},
      {"job_name\tcpu\na\t1,200\n", "could be a decimal mark or a thousands separator"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(rows_of(text), HasSubstr(message));
}

}  // namespace
}  // namespace berth
