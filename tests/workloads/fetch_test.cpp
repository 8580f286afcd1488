#include "workloads/datasets/fetch.hpp"

#include <set>
#include <stdexcept>

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "io/files/sha256.hpp"
#include "tests/io/archives.hpp"
#include "tests/support/files.hpp"
#include "tests/support/http_server.hpp"
#include "tests/support/input_error.hpp"
#include "tests/support/scoped_variable.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;
using namespace testing;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ::testing::StartsWith;
using Need = DatasetFile::Need;
using Texts = std::vector<std::string>;

constexpr const char* kContent = "job,gpus\na,1\nb,2\nc,4\n";  // 21 bytes

std::string hash_of(const std::string& text) { return sha256(*stream_of(text)); }

WebReply honest(const WebRequest& request) { return file_reply(request, kContent); }

WebReply cut(WebReply reply, std::size_t bytes) {
  reply.cut_after = bytes;
  return reply;
}

WebReply redirect(const std::string& to) { return {302, "moved", "Location: " + to + "\r\n"}; }

Dataset one_file(const HttpServer& server, bool has_checksum = true) {
  return {.name = "set",
          .files = {{"t.csv", server.url() + "/t", has_checksum ? hash_of(kContent) : ""}},
          .trace = "t.csv"};
}

class Fetch : public ::testing::Test {
 protected:
  // The message of a failure that is not the user's fault, or nothing.
  std::string failure_of(const Dataset& dataset) const {
    try {
      fetch(dataset, options);
    } catch (const InputError& error) {
      ADD_FAILURE() << error.what();
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "";
  }

  std::string refusal_of(const Dataset& dataset) const {
    return input_error_of([&] { fetch(dataset, options); });
  }

  ScratchFolder scratch;
  fs::path folder = scratch.path() / "cache/set";
  ScopedVariable cache{"BERTH_CACHE", scratch.path() / "cache"};
  ScopedVariable data{"BERTH_DATA", scratch.path() / "data"};
  ScopedVariable mirror{"BERTH_MIRROR", std::nullopt};
  FetchOptions options{.retry_pause = {}};
};

TEST_F(Fetch, DownloadsOnceAndOptionalFilesOnlyWithAll) {
  const HttpServer server({{"/t", kContent}, {"/n", "node,gpus\n"}, {"/big", "big"}});
  Dataset dataset = one_file(server);
  dataset.files.push_back({"big.csv", server.url() + "/big", "", Need::optional});
  dataset.files.push_back({"n.csv", server.url() + "/n", "", Need::companion});
  dataset.nodes = "n.csv";
  EXPECT_FALSE(locate_dataset(dataset) || locate_nodes(dataset));

  const Fetched first = fetch(dataset, options);
  EXPECT_EQ(first.folder, folder);
  EXPECT_EQ(first.trace, folder / "t.csv");
  EXPECT_EQ(read_file(first.trace), kContent);
  EXPECT_THAT(first.files, ElementsAre(::testing::FieldsAre("n.csv", 10, false, false),
                                       ::testing::FieldsAre("t.csv", 21, false, true)));
  EXPECT_EQ(locate_dataset(dataset), first.trace);
  EXPECT_EQ(locate_nodes(dataset), folder / "n.csv");

  options.all = true;
  const Fetched second = fetch(dataset, options);
  ASSERT_EQ(second.files.size(), 3);
  EXPECT_TRUE(second.files[1].was_cached && second.files[1].verified &&
              !second.files[2].was_cached);
  EXPECT_EQ(server.requests(), (Texts{"/n", "/t", "/big"}));
}

struct Transfer {
  const char* name;
  std::string part;  // left by an earlier fetch
  bool has_checksum;
  HttpServer::Handler server;
  Texts requests;
  std::string failure{};
};

std::vector<Transfer> transfers() {
  const auto always = [](const WebReply& reply) {
    return [reply](const WebRequest&) { return reply; };
  };
  const auto at_first = [](const WebReply& reply) {
    return [reply](const WebRequest& request) {
      return request.number == 0 ? reply : honest(request);
    };
  };
  const auto drops = [](const WebRequest& request) { return cut(honest(request), 4); };
  const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
  const std::string too_long = kContent + std::string("more");
  return {
      {"resumes", "job,g", true, honest, {"/t from 5"}},
      {"range ignored", "job,g", false, always({.body = kContent}), {"/t from 5", "/t"}},
      {"wrong range",
       "job,g",
       false,
       at_first({206, kContent, "Content-Range: bytes 0-20/21\r\n"}),
       {"/t from 5", "/t"}},
      {"part is whole", kContent, true, honest, {"/t from 21"}},
      {"part may be whole", kContent, false, honest, {"/t from 21", "/t"}},
      {"part is too long", too_long, true, honest, {"/t from 25", "/t"}},
      {"part is of another file", "other", true, honest, {"/t from 5", "/t"}},
      {"drops often",
       "",
       true,
       drops,
       {"/t", "/t from 4", "/t from 8", "/t from 12", "/t from 16", "/t from 20"}},
      {"busy at first", "", true, at_first({503, "busy"}), {"/t", "/t"}},
      {"stalls at first",
       "",
       true,
       at_first({.body = kContent, .cut_after = 0, .then_stall = true}),
       {"/t", "/t"}},
      {"no length", "", true, always({.body = kContent, .has_length = false}), {"/t"}},
      {"redirect", "job,g", true, at_first(redirect("/new")), {"/t from 5", "/new from 5"}},
      {"not found", "", false, always({404, "gone"}), {"/t"}, "status 404"},
      {"redirect to nowhere", "", false, always({302, "moved"}), {"/t"}, "status 302"},
      {"redirect loop", "", false, always(redirect("/t")), Texts(11, "/t"), "redirects"},
      {"always busy", "", false, always({503, "busy"}), Texts(4, "/t"), "status 503"},
      {"drops and ignores range",
       "",
       false,
       always(cut({.body = kContent}, 4)),
       {"/t", "/t from 4", "/t", "/t from 4", "/t", "/t from 4", "/t", "/t from 4", "/t"},
       "go on from byte 4"},
      {"wrong content",
       "",
       true,
       always({.body = "x"}),
       {"/t"},
       "removed, because it has the SHA-256 " + hash_of("x") + ", expected " + hash_of(kContent)},
      {"LFS pointer", "", false, always({.body = pointer}), {"/t"}, "is a Git LFS pointer"},
      {"web page", "", false, always({.body = "\n<!DOCTYPE html>"}), {"/t"}, "is a web page"},
      {"nothing", "", false, always({}), {"/t"}, "is empty"},
  };
}

TEST_F(Fetch, CopesWithEachServerOrSaysWhyNot) {
  for (const Transfer& transfer : transfers()) {
    SCOPED_TRACE(transfer.name);
    options.stall_limit =
        std::chrono::seconds(transfer.name == std::string("stalls at first") ? 2 : 60);
    fs::remove_all(folder);
    if (!transfer.part.empty()) scratch.write(folder / ".t.csv.part", transfer.part);
    const HttpServer server(transfer.server);
    const Dataset dataset = one_file(server, transfer.has_checksum);
    const std::string failure = failure_of(dataset);
    EXPECT_EQ(server.requests(), transfer.requests);
    EXPECT_EQ(fs::exists(folder / ".t.csv.part"), transfer.failure.starts_with("go on"));
    if (transfer.failure.empty()) {
      ASSERT_EQ(failure, "");
      EXPECT_EQ(read_file(folder / "t.csv"), kContent);
    } else {
      EXPECT_THAT(failure, AllOf(HasSubstr(transfer.failure), HasSubstr(server.url() + "/t: "),
                                 HasSubstr("save it as " + (folder / "t.csv").string())));
      EXPECT_FALSE(locate_dataset(dataset));
    }
  }
}

TEST_F(Fetch, DoesNotFollowARedirectToALocalFile) {
  const std::string local = "file://" + scratch.write("local.csv", kContent).string();
  const HttpServer server([&](const WebRequest&) { return redirect(local); });
  EXPECT_THAT(failure_of(one_file(server)), HasSubstr("\"file\""));
  EXPECT_FALSE(fs::exists(folder / "t.csv"));
}

TEST_F(Fetch, ProgressCountsEarlierBytesAndMayStopTheFetch) {
  const HttpServer server([](const WebRequest& request) {
    return request.number == 0 ? cut(honest(request), 8) : honest(request);
  });
  options.progress = [](const FetchProgress&) { throw std::runtime_error("stopped"); };
  EXPECT_EQ(failure_of(one_file(server)), "stopped");
  EXPECT_FALSE(locate_dataset(one_file(server)));

  std::string last;
  options.progress = [&](const FetchProgress& now) {
    last = std::string(now.file) + ' ' + std::to_string(now.done) + '/' +
           std::to_string(now.total.value_or(0));
  };
  fetch(one_file(server), options);
  EXPECT_EQ(last, "t.csv 21/21");
  EXPECT_EQ(server.requests(), (Texts{"/t", "/t from 8"}));
}

TEST_F(Fetch, RefusesToRunTwiceAtOnce) {
  const HttpServer server(honest);
  std::string second;
  const FetchOptions first{
      .progress = [&](const FetchProgress&) { second = failure_of(one_file(server)); }};
  fetch(one_file(server), first);
  EXPECT_THAT(second, HasSubstr("another fetch is at work"));
  EXPECT_EQ(failure_of(one_file(server)), "");
}

TEST_F(Fetch, ReportsAFullDiskAtOnce) {
  const HttpServer server(honest);
  fs::create_directories(folder);
  fs::create_symlink("/dev/full", folder / ".t.csv.part");
  EXPECT_THAT(failure_of(one_file(server)),
              HasSubstr(".t.csv.part: cannot be written: No space left"));
  EXPECT_EQ(server.requests(), Texts{"/t"});
}

TEST_F(Fetch, ReplacesADamagedFileOnlyInTheCache) {
  const HttpServer server(honest);
  scratch.write(folder / "t.csv", "damaged");
  EXPECT_THAT(fetch(one_file(server), options).warnings,
              ElementsAre(HasSubstr("t.csv: has the SHA-256")));
  EXPECT_EQ(read_file(folder / "t.csv"), kContent);

  const fs::path own = scratch.write("own/t.csv", "edited");
  options.folder = own.parent_path();
  EXPECT_THAT(refusal_of(one_file(server)), HasSubstr("move it away"));
  EXPECT_EQ(read_file(own), "edited");
  fs::remove(own);
  EXPECT_EQ(fetch(one_file(server), options).trace, own);
}

TEST_F(Fetch, MirrorReplacesTheSource) {
  const HttpServer server(honest);
  const ScopedVariable from_environment("BERTH_MIRROR", server.url() + "/a");
  fetch(one_file(server), options);
  fs::remove_all(folder);
  options.mirror = server.url() + "/b/";
  fetch(one_file(server), options);
  EXPECT_EQ(server.requests(), (Texts{"/a/set/t.csv", "/b/set/t.csv"}));
  options.mirror = scratch.path();
  EXPECT_THAT(refusal_of(one_file(server)), HasSubstr("expected an address that begins with http"));
}

TEST_F(Fetch, SaysHowToGetWhatNeedsASignUp) {
  const HttpServer server(honest);
  Dataset dataset = one_file(server);
  dataset.home = "the portal";
  dataset.by_hand = "sign up";
  Dataset unlisted = dataset;
  unlisted.files.clear();
  unlisted.trace.clear();
  const std::string how = "set has to be downloaded by hand: at the portal, sign up. Then save ";
  EXPECT_EQ(refusal_of(dataset),
            how + "these files in " + folder.string() + "\n  " + server.url() + "/t");
  EXPECT_EQ(refusal_of(unlisted), how + "the files in " + folder.string());
  EXPECT_THAT(how_to_get(dataset), HasSubstr("`berth fetch set` says how"));

  scratch.write(folder / "t.csv", kContent);
  EXPECT_EQ(fetch(dataset, options).trace, folder / "t.csv");
  EXPECT_EQ(fetch(unlisted, options).trace, folder);
  EXPECT_EQ(server.requests(), Texts{});
}

TEST_F(Fetch, CacheFollowsTheEnvironment) {
  const Dataset dataset{.name = "set"};
  const ScopedVariable xdg("XDG_CACHE_HOME", scratch.path() / "xdg");
  const ScopedVariable home("HOME", scratch.path());
  EXPECT_EQ(cache_folder(dataset), folder);
  const ScopedVariable no_cache("BERTH_CACHE", "");
  EXPECT_EQ(cache_folder(dataset), scratch.path() / "xdg/berth/set");
  const ScopedVariable no_xdg("XDG_CACHE_HOME", std::nullopt);
  EXPECT_EQ(cache_folder(dataset), scratch.path() / ".cache/berth/set");
  const ScopedVariable no_home("HOME", std::nullopt);
  EXPECT_THAT(refusal_of(dataset), HasSubstr("set $BERTH_CACHE"));
}

TEST_F(Fetch, LocatesOnlyWholeDatasets) {
  struct Case {
    const char* dataset;
    const char* added;
    std::string found;
  };
  for (const auto& [name, added, found] : std::vector<Case>{
           {"pai-v2020", "cache/pai-v2020/pai_job_table.tar.gz", ""},
           {"pai-v2020", "cache/pai-v2020/.pai_task_table.tar.gz.part", ""},
           {"pai-v2020", "cache/pai-v2020/pai_task_table.tar.gz", "cache/pai-v2020"},
           {"pai-v2020", "data/pai-v2020/pai_job_table.csv", "cache/pai-v2020"},
           {"pai-v2020", "data/pai-v2020/pai_task_table.csv", "data/pai-v2020"},
           {"helios-venus", "cache/helios/data.zip", "cache/helios/data.zip/data/Venus"},
           {"helios-earth", "data/helios/data/Earth/cluster_log.csv", "data/helios/data/Earth"},
           {"bluewaters", "cache/bluewaters/.lock", ""},
           {"bluewaters", "data/bluewaters/notes/example.log", ""},
           {"bluewaters", "cache/bluewaters/2019/20190101", "cache/bluewaters"},
           {"bluewaters", "data/bluewaters/2017.tar.gz", "data/bluewaters"}}) {
    scratch.write(added, "x");
    EXPECT_EQ(locate_dataset(*find_dataset(name)).value_or(""),
              found.empty() ? "" : scratch.path() / found)
        << added;
  }
}

TEST(Catalogue, IsWellFormed) {
  for (const Dataset& dataset : datasets()) {
    SCOPED_TRACE(dataset.name);
    EXPECT_EQ(find_dataset(dataset.name), &dataset);
    EXPECT_TRUE(!dataset.files.empty() || !dataset.by_hand.empty());
    std::set<std::string> usual{""};
    for (const DatasetFile& file : dataset.files) {
      EXPECT_THAT(file.url, StartsWith("https://"));
      EXPECT_THAT(file.sha256, MatchesRegex("([0-9a-f]{64})?"));
      if (file.url.find("github") != std::string::npos) {
        EXPECT_THAT(file.url, MatchesRegex(".*/[0-9a-f]{40}/.*"));
      }
      if (file.need != Need::optional) usual.insert(file.name);
    }
    EXPECT_TRUE(usual.contains(dataset.trace.substr(0, dataset.trace.find('/'))));
    EXPECT_TRUE(usual.contains(dataset.nodes));
  }
  EXPECT_EQ(find_dataset("dlrm"), nullptr);
}

TEST(Catalogue, FindsTheRealFilesAndAgreesOnTheirChecksums) {
  SKIP_WITHOUT_REAL_DATA();
  const auto expect_listed = [](const Dataset& dataset, const std::optional<fs::path>& path,
                                const std::string& name) {
    const auto file = std::ranges::find(dataset.files, name, &DatasetFile::name);
    EXPECT_EQ(path ? sha256(*open_file(*path)) : "not found", file->sha256) << name;
  };
  for (const char* name : {"dlrm-v2025", "openb-v2023", "philly-pollux", "ricc"}) {
    const Dataset& dataset = *find_dataset(name);
    expect_listed(dataset, locate_dataset(dataset), dataset.trace);
  }
  for (const char* name : {"pai-v2020", "openb-v2023", "philly", "lingjun"}) {
    const Dataset& dataset = *find_dataset(name);
    expect_listed(dataset, locate_nodes(dataset), dataset.nodes);
  }
}

}  // namespace
}  // namespace berth
