#include "experiments/sweep/sweep.hpp"

#include <algorithm>
#include <future>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "experiments/sweep/folder.hpp"
#include "experiments/sweep/ranks.hpp"
#include "experiments/sweep/workers.hpp"
#include "io/files/sha256.hpp"

namespace berth::sweep {
namespace {

namespace fs = std::filesystem;

// The first few, a line each.
std::vector<std::string> lines_of(const std::vector<Notice>& notices, const Grid& grid) {
  constexpr std::size_t kMaxShown = 10;
  std::vector<std::string> lines(std::min(notices.size(), kMaxShown));
  for (std::size_t at = 0; at < lines.size(); ++at) lines[at] = notices[at].line(grid);
  if (notices.size() > kMaxShown)
    lines.push_back(fmt::format("and {} more, which the report lists", notices.size() - kMaxShown));
  return lines;
}

// The same for sweeps whose shards have the same runs.
std::string hash_of_runs(const Tasks& tasks) {
  return sha256(*stream_of(fmt::format("{:.16}", fmt::join(tasks.fingerprints, ""))));
}

class Sweep {
 public:
  Sweep(const Request& request, const Listener& listener, int threads)
      : request_(request),
        listener_(listener),
        threads_(threads),
        grid_(read_grid(request.scenario, request.overrides)),
        folder_(request.out),
        fingerprints_(request.out),
        tasks_(list_tasks(grid_, fingerprints_, threads)),
        records_(grid_.size()),
        hash_(hash_of_runs(tasks_)),
        shard_(request.array_task ? shard_of(*request.array_task, latest_shard(request.out, hash_))
                                  : request.shard),
        journal_(request.out, hash_, shard_) {
    for (const Task& task : tasks_.all)
      runs_by_fingerprint_.emplace(tasks_.fingerprints[task.run], task.run);
    folder_.spare(fingerprints_.inputs());
  }

  std::unique_ptr<Outcome> run(Ranks* ranks) {
    open_folder();
    // A retry must find how the sweep was divided, also if no run came to an end.
    if (shard_.count > 1) journal_.open();
    recall(request_.out);
    Dispatcher dispatcher(pending_tasks(), [&](Finished&& finished) { keep(std::move(finished)); });
    listener_.progress(progress_);
    const Exchange exchange = std::bind_front(&Dispatcher::exchange, &dispatcher);
    const auto own_work = [&] {
      const auto needed = std::clamp<std::size_t>(progress_.total - progress_.reused, 1, threads_);
      work([&](std::size_t run) { return grid_.scenario(run); }, fingerprints_, request_.backend,
           static_cast<int>(needed), exchange);
    };
    ranks != nullptr ? ranks->serve(exchange, own_work) : own_work();
    dispatcher.check();
    journal_.close();

    // The last shard to end in a folder that they share finds the work of all.
    if (shard_.count > 1) recall(request_.out);
    return missing_runs().empty() ? publish() : shard_outcome();
  }

  std::unique_ptr<Outcome> merge(std::vector<fs::path> folders) {
    if (folders.empty()) folders.push_back(request_.out);
    for (const fs::path& folder : folders) {
      if (is_sweep_folder(folder)) continue;
      throw InputError(fmt::format("--merge: found no sweep in {}, expected the --out of a shard",
                                   in_quotes(folder.string())));
    }
    open_folder();
    recall(request_.out);
    for (const fs::path& folder : folders) {
      if (!fs::equivalent(folder, request_.out)) recall(folder, &journal_);
    }
    journal_.close();
    if (const auto missing = missing_runs(); !missing.empty()) refuse_merge(missing);
    progress_ = {.total = grid_.size(), .reused = grid_.size()};
    return publish();
  }

 private:
  void open_folder() {
    folder_.open(shard_.count > 1 ? FileLock::Mode::shared : FileLock::Mode::exclusive, [&] {
      listener_.warn("waiting for another sweep that is using " + printable(request_.out.string()));
    });
  }

  // Takes what the journals in `folder` have for these runs, and copies it to `copy` if given.
  void recall(const fs::path& folder, Journal* copy = nullptr) {
    has_other_builds_ |= read_journals(folder, [&](Record&& record, const Shard& shard) {
      auto [match, end] = runs_by_fingerprint_.equal_range(record.fingerprint);
      if (match != end && shard.count > 1) recalled_shard_ = shard;
      bool is_news = false;
      for (; match != end; ++match) {
        std::optional<Record>& known = records_[match->second];
        if (known && !known->failed()) continue;
        known = record;
        is_news = true;
      }
      if (is_news && copy != nullptr) copy->append(record);
    });
  }

  std::vector<Task> pending_tasks() {
    std::vector<Task> pending;
    for (const Task& task : tasks_.all) {
      if (!shard_.has(task.run)) continue;
      ++progress_.total;
      if (const auto& known = records_[task.run]; !known || known->failed())
        pending.push_back(task);
    }
    progress_.reused = progress_.total - pending.size();
    if (has_other_builds_ && progress_.reused == 0)
      listener_.warn("the folder has runs of another build of berth, which are not reused");
    return pending;
  }

  void keep(Finished&& finished) {
    Record& record = finished.record;
    const std::string& expected = tasks_.fingerprints[finished.task.run];
    if (!record.failed() && record.fingerprint != expected)
      record = {.error = "the process that ran it has other inputs, or another build of berth"};
    record.fingerprint = expected;
    journal_.append(record);
    ++progress_.done;
    progress_.failed += record.failed() ? 1 : 0;
    records_[finished.task.run] = std::move(record);
    listener_.progress(progress_);
  }

  std::vector<std::size_t> missing_runs() const {
    std::vector<std::size_t> missing;
    for (std::size_t run = 0; run < records_.size(); ++run) {
      if (!records_[run]) missing.push_back(run);
    }
    return missing;
  }

  static std::set<std::size_t> owners_of(const std::vector<std::size_t>& runs, const Shard& shard) {
    std::set<std::size_t> numbers;
    for (const std::size_t run : runs) numbers.insert(Shard::owner_of(run, shard.count));
    return numbers;
  }

  [[noreturn]] void refuse_merge(const std::vector<std::size_t>& missing) const {
    constexpr std::size_t kMaxNamed = 5;
    std::string text = fmt::format("--merge: found {} of {}",
                                   format_count(std::ssize(records_) - std::ssize(missing)),
                                   counted(std::ssize(records_), "run"));
    if (recalled_shard_.count > 1) {
      const std::set<std::size_t> numbers = owners_of(missing, recalled_shard_);
      text += numbers.size() == 1 ? "; the rest belong to shard" : "; the rest belong to shards";
      for (const std::size_t number : numbers)
        text += ' ' + Shard{number, recalled_shard_.count}.name();
      if (const auto& array = recalled_shard_.array)
        text += fmt::format(" ({})", array_option(*array, numbers));
    }
    for (std::size_t at = 0; at < std::min(missing.size(), kMaxNamed); ++at)
      text += "\n  missing: " + grid_.describe(missing[at]);
    if (missing.size() > kMaxNamed)
      text += fmt::format("\n  and {} more", missing.size() - kMaxNamed);
    text += has_other_builds_
                ? "\n  runs of another build of berth were passed over"
                : "\n  a merge needs the scenario, the --set and the inputs that the shards had";
    throw InputError(text + "\n  without --merge, the missing runs are done here");
  }

  // Reports on the runs that have records, and gives up the grid and the records.
  std::unique_ptr<Outcome> outcome() {
    for (const std::string& line : lines_of(warnings_of(records_), grid_)) listener_.warn(line);
    auto result = std::make_unique<Outcome>();
    if (const std::vector<Notice> errors = errors_of(records_); !errors.empty()) {
      result->failures = fmt::format("{}\n{} failed, and will be tried again by the same command",
                                     fmt::join(lines_of(errors, grid_), "\n"),
                                     counted(failed_runs(records_), "run"));
    }
    result->grid = std::move(grid_);
    result->shard = shard_;
    result->records = std::move(records_);
    result->progress = progress_;
    return result;
  }

  std::unique_ptr<Outcome> shard_outcome() {
    const std::vector<std::size_t> missing = missing_runs();
    for (std::size_t run = 0; run < records_.size(); ++run) {
      if (!shard_.has(run)) records_[run].reset();
    }
    std::unique_ptr<Outcome> result = outcome();
    result->missing = missing.size();
    if (const auto& array = shard_.array)
      result->missing_tasks = array_option(*array, owners_of(missing, shard_));
    Summary summary;
    summary["format"].set(kResultFormat);
    summary["shard"]["number"].set(static_cast<std::int64_t>(shard_.number));
    summary["shard"]["count"].set(static_cast<std::int64_t>(shard_.count));
    summary["runs"]["total"].set(static_cast<std::int64_t>(progress_.total));
    summary["runs"]["finished"].set(static_cast<std::int64_t>(progress_.total - progress_.failed));
    summary["runs"]["failed"].set(static_cast<std::int64_t>(progress_.failed));
    result->json = summary.to_json();
    return result;
  }

  std::unique_ptr<Outcome> publish() {
    std::unique_ptr<Outcome> result = outcome();
    const Comparison& comparison = result->comparison.emplace(result->grid, result->records);
    result->json = summarize(comparison).to_json();
    Files files = request_.report ? request_.report(comparison) : Files();
    files.emplace_back("scenario.yaml", stored_scenario(result->grid));
    files.emplace_back("summary.json", result->json);
    files.emplace_back("runs.csv", runs_csv(result->grid, result->records));
    folder_.commit(files);
    return result;
  }

  const Request& request_;
  const Listener& listener_;
  int threads_;
  Grid grid_;
  SweepFolder folder_;
  Fingerprints fingerprints_;
  Tasks tasks_;
  Records records_;
  std::string hash_;
  Shard shard_;
  Journal journal_;
  std::unordered_multimap<std::string_view, std::size_t> runs_by_fingerprint_;
  Progress progress_;
  Shard recalled_shard_;  // the latest that did any of these runs
  bool has_other_builds_ = false;
};

// Says nothing by itself: a mistake that it meets is met by rank 0 too, or comes back as a run's.
void work_for_first_rank(const Request& request, const Ranks& ranks, int threads) {
  const std::shared_future<Grid> grid = std::async(
      std::launch::deferred, [&] { return read_grid(request.scenario, request.overrides); });
  grid.wait();
  Fingerprints fingerprints(request.out);
  work([&](std::size_t run) { return grid.get().scenario(run); }, fingerprints, request.backend,
       threads, [&](std::optional<Finished> last) { return ranks.ask(std::move(last)); });
}

}  // namespace

std::unique_ptr<Outcome> run_sweep(const Request& request, const Listener& listener) {
  const std::unique_ptr<Ranks> ranks = Ranks::join();
  const int threads = request.threads > 0 ? request.threads : ranks ? 1 : available_cores();
  if (ranks && !ranks->is_first()) {
    work_for_first_rank(request, *ranks, threads);
    return nullptr;
  }
  Sweep sweep(request, listener, threads);
  return request.merge ? sweep.merge(*request.merge) : sweep.run(ranks.get());
}

}  // namespace berth::sweep
