#include "io/files/input.hpp"

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "io/files/lines.hpp"
#include "io/files/sha256.hpp"
#include "tests/io/archives.hpp"
#include "tests/support/files.hpp"
#include "tests/support/input_error.hpp"

namespace berth {
namespace {

using namespace std::string_literals;
using namespace testing;
using ::testing::HasSubstr;

std::string content_of(const Member& member) {
  return read_at_least(*member.open(), std::string::npos);
}

// Spans many blocks, even when it is compressed.
std::string long_text() {
  std::string text;
  for (std::int64_t line = 0; line < 40'000; ++line)
    text += std::to_string(line * line * 7919 % 1'000'000'007) + '\n';
  return text;
}

std::string error_on_reading(const std::string& bytes) {
  const ScratchFolder folder;
  return input_error_of([&] {
    const Input input(folder.write("t", bytes));
    for (const Member& member : input.members()) {
      for (LineReader lines(member); lines.next();) {
      }
    }
  });
}

TEST(Input, EveryPackingGivesTheSameText) {
  const std::string text = long_text();
  const std::string tar = archived("pax", {{"./._t.csv", "junk"}, {"./t.csv", text}});
  const NamedFiles cases{
      {"plain", text},
      {"gzip", compressed("gzip", text)},
      {"joined gzips", compressed("gzip", text.substr(0, 5)) + compressed("gzip", text.substr(5))},
      {"padded gzip", compressed("gzip", text) + std::string(100, '\0')},
      {"zstd", compressed("zstd", text)},
      {"xz", compressed("xz", text)},
      {"bzip2", compressed("bzip2", text)},
      {"zip", archived("zip", {{"data/t.csv", text}, {"__MACOSX/data/t.csv", "junk"}})},
      {"tar", tar},
      {"tar.zst", compressed("zstd", tar)},
      {"tar.gz in a zip", archived("zip", {{"t.tar.gz", compressed("gzip", tar)}})}};
  const ScratchFolder folder;
  for (const auto& [name, bytes] : cases) {
    const Input input(folder.write(name, bytes));
    ASSERT_EQ(input.members().size(), 1) << name;
    EXPECT_TRUE(content_of(input.members()[0]) == text) << name;
    EXPECT_TRUE(text.starts_with(input.members()[0].head)) << name;
    EXPECT_EQ(input.sha256(), sha256(*stream_of(bytes))) << name;
  }
}

TEST(Input, MembersOpenInAnyOrderAndAtOnce) {
  const ScratchFolder folder;
  const auto file = folder.write(
      "t.tgz", compressed("gzip", archived("pax", {{"a/x.csv", "1"},
                                                   {"a/y.header", "2"},
                                                   {"b/y.csv.gz", compressed("gzip", "3")}})));
  const Input input(file);
  const StreamPtr held = input.find("y.header")->open();
  EXPECT_EQ(content_of(*input.find("y")), "3");
  EXPECT_EQ(content_of(*input.find("x")), "1");
  EXPECT_EQ(content_of(*input.find("y.csv")), "3");
  EXPECT_EQ(held->next(), "2");
  EXPECT_EQ(input.find("z"), nullptr);

  EXPECT_EQ(Input(file / "a").members().size(), 2);
  EXPECT_EQ(Input(file / "a/x.csv").members().size(), 1);
  EXPECT_THAT(input_error_of([&] { const Input none(file / "c"); }),
              HasSubstr("no such file or folder in the archive"));
}

TEST(Input, ZipKeepsNamesBeyondAscii) {
  std::string zip = archived("zip", {{"größe/t.csv", "1"}});
  zip[7] |= 0x08;  // the flag that says that the name is UTF-8
  const ScratchFolder folder;
  EXPECT_THAT(Input(folder.write("t.zip", zip)).members()[0].name, HasSubstr("t.zip/größe/t.csv"));
}

TEST(Input, LargeTableInItsOwnArchiveIsVerifiedWhenRead) {
  const ScratchFolder folder;
  const std::string whole =
      compressed("gzip", archived("pax", {{"big.csv", std::string(33 << 20, 'x')}}));
  folder.write("big.tar.gz", whole.substr(0, whole.size() - 4));
  const Input input(folder.path());
  EXPECT_THAT(input_error_of([&] { content_of(*input.find("big")); }), HasSubstr("truncated"));
}

TEST(Input, FolderHashCoversOnlyTheFilesRead) {
  const std::string abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  const ScratchFolder folder;
  EXPECT_EQ(Input(folder.write("sub/read.csv", "abc")).sha256(), abc);
  folder.write("other.csv", "def");
  const Input input(folder.path());
  content_of(*input.find("read"));
  EXPECT_EQ(input.sha256(), sha256(*stream_of(abc + "  sub/read.csv\n")));
}

TEST(Input, SaysWhatIsWrongWithAFile) {
  const std::string text = long_text();
  const auto halved = [](const std::string& bytes) { return bytes.substr(0, bytes.size() / 2); };
  const auto flipped = [](std::string bytes, std::size_t from_end) {
    bytes[bytes.size() - from_end] ^= 1;
    return bytes;
  };
  const std::string tar = archived("pax", {{"t.csv", text}});
  std::string nested = "a,b\n";
  for (int layer = 0; layer < 7; ++layer) nested = compressed("gzip", nested);
  std::string bomb;
  const std::string mebibyte = compressed("zstd", std::string((1 << 20) - 1, 'x') + '\n');
  for (int copy = 0; copy < 300; ++copy) bomb += mebibyte;

  const NamedFiles cases{
      {"is empty", ""},
      {"is empty", "\xef\xbb\xbf \r\n"},
      {"holds no files", archived("zip", {})},
      {"Git LFS pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"},
      {"Excel", archived("zip", {{"xl/workbook.xml", "<a/>"}, {"[Content_Types].xml", "<a/>"}})},
      {"Excel", "\xd0\xcf\x11\xe0\xa1\xb1"},
      {"Parquet", "PAR1\x15\x04"},
      {"binary file", "\177ELF\2\1\1\0\0\0"s},
      {"is neither Unicode nor Windows-1252, but perhaps GBK or a mixture, at "
       "'a,\\xd5\\xc5\\xc8\\xfd'",
       "job,user\na,\xd5\xc5\xc8\xfd\n"},
      {"or a mixture", "Jos\xe9\n" + text + "José\n"},
      {"perhaps GBK", text + "a,\xc1\xf5,1\n"},
      {"perhaps GBK", "job,team\na,GPU\xd7\xe9\nb,AI\xb2\xbf\n"},
      {"perhaps GBK", "job,user\na,\xd6\xec\xe9\x46\xbb\xf9\n"},
      {"perhaps GBK", "job,user\na,\xcd\xf5x\n"},
      {"perhaps GBK", "job,user\na,\xc0\xee\n"},
      {"begins as UTF-8, but goes on in another encoding, at 'Jos\\xe9'",
       "José\n" + text + "Jos\xe9\n"},
      {"UTF-16LE text but is cut short", "\xff\xfex\0y"s},
      {"truncated or corrupt", halved(compressed("gzip", text))},
      {"truncated or corrupt", halved(compressed("zstd", text))},
      {"truncated or corrupt", halved(tar)},
      {"truncated or corrupt", halved(compressed("gzip", tar))},
      {"truncated or corrupt", halved(archived("zip", {{"t.csv", text}}))},
      {"truncated or corrupt", flipped(archived("zip", {{"t.csv", text}}), 5000)},
      {"incorrect data check", flipped(compressed("gzip", text), 6)},
      {"incorrect data check", flipped(compressed("gzip", tar), 6)},
      {"limit of 6 layers", nested},
      {"limit of 256 MiB", bomb},
      {":2: the line is longer than the limit of 16 MiB",
       "a\n" + std::string(kMaxLineLength + 1, 'x')}};
  for (const auto& [message, bytes] : cases)
    EXPECT_THAT(error_on_reading(bytes), HasSubstr(message));
}

TEST(Input, MissingFileGetsASuggestion) {
  const ScratchFolder folder;
  folder.write("trace.csv", "a");
  EXPECT_THAT(input_error_of([&] { const Input input(folder.path() / "trcae.csv"); }),
              HasSubstr("trcae.csv: no such file or folder; did you mean 'trace.csv'?"));
}

TEST(Input, TheFirstAccentMayComeLate) {
  const std::string text = long_text();
  for (const char* name : {"Jos\xe9", "José"})
    EXPECT_TRUE(read_at_least(*as_text(stream_of(text, stream_of(name)), "t"), std::string::npos) ==
                text + "José");
}

TEST(Input, AFileInAnotherEncodingSpoilsOnlyItself) {
  const ScratchFolder folder;
  const Input input(folder.write(
      "t.tar", archived("pax", {{"README", "\xcb\xb5\xc3\xf7\n"}, {"t.csv", "a,b\n"}})));
  EXPECT_EQ(content_of(*input.find("t")), "a,b\n");
  EXPECT_THAT(input.find("README")->problem, HasSubstr("save it as UTF-8"));
}

TEST(Input, WesternWordsAreNotTakenForGbk) {
  for (const char* words : {"Jos\xe9\nb,\xc5\xc4\xd6", "\xc4\xd6\xdc", "\xe7\xe0",
                            "CONCEI\xc7\xc3O", "\xab\xe9t\xe9\xbb\nb,n\xb0 \xb1\xbd"}) {
    const ScratchFolder folder;
    const Input input(folder.write("t.csv", "job,user\na,"s + words + "\n"));
    EXPECT_NO_THROW(content_of(input.members()[0])) << words;
  }
}

TEST(Input, TextIsTheSameWhereverBlocksEnd) {
  const NamedFiles cases{{"\xef\xbb\xbfx\r\ny\rz\r\n\x1a", "x\ny\nz\n"},
                         {"name é任😀\r", "name é任😀\n"},
                         {"a\u00a0b\u202fc\u200b", "a b c"},
                         {"Gr\xf6\xdf"
                          "e\xa0\xe0 5\xa0\x80",
                          "Größe à 5 €"},
                         {"name \xe9\x80\xff", "name é€ÿ"},
                         {"\xff\xfex\0\x3d\xd8\0\xde\r\0\n\0"s, "x😀\n"},
                         {"\xfe\xff\0x\0\xe9"s, "xé"},
                         {"x\0y\0"s, "xy"},
                         {"\0\0\0x\0\0\0\xe9"s, "xé"},
                         {"\xff\xfe\xfb\x4e\xa1\x52", "任务"},
                         {"\xff\xe9t\xe9, \xc3 ", "ÿété, Ã "},
                         {"a stray\0 in a log"s, "a stray\0 in a log"s},
                         {"\xff\xfe\0\0x\0\0\0"s, "x"}};
  const auto repeated = [](const std::string& part) {
    std::string all;
    for (int copy = 0; copy < 8; ++copy) all += part;
    return all;
  };
  for (const auto& [bytes, text] : cases) {
    EXPECT_EQ(read_at_least(*as_text(stream_of(bytes), "t"), 100), text);
    for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
      // The first bytes are read as one block, so a cut has to come after them.
      const StreamPtr stream = as_text(
          stream_of(repeated(bytes) + bytes.substr(0, cut), stream_of(bytes.substr(cut))), "t");
      EXPECT_EQ(read_at_least(*stream, 1000), repeated(text) + text) << cut;
    }
  }
}

}  // namespace
}  // namespace berth
