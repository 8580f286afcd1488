#include "workloads/formats/logs/sacct_table.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "io/values/date.hpp"
#include "workloads/formats/notation.hpp"

namespace berth::sacct {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr char kUnitSeparator = '\x1f';

// What Open XDMoD asks of sacct, with --noheader.
constexpr std::string_view kXdmodHeader =
    "JobID|JobIDRaw|Cluster|Partition|QOS|Account|Group|GID|User|UID|Submit|Eligible|Start|End|"
    "Elapsed|ExitCode|State|NNodes|NCPUS|ReqCPUS|ReqMem|ReqTRES|AllocTRES|Timelimit|NodeList|"
    "JobName";

constexpr std::array kIds{"JobID"sv, "JobIDRaw"sv};
constexpr std::array kOnlyInSacct{"AllocTRES"sv, "ReqTRES"sv, "AllocGRES"sv, "ReqGRES"sv};
constexpr std::array kNeverInSacct{"cpu"sv, "cpus"sv,   "num_cpus"sv, "cores"sv,
                                   "mem"sv, "memory"sv, "duration"sv, "runtime"sv};
constexpr std::array kFreeText{"JobName"sv,       "Comment"sv,     "AdminComment"sv, "Extra"sv,
                               "SystemComment"sv, "Constraints"sv, "SubmitLine"sv,   "WorkDir"sv};

bool has_any(std::span<const std::string> names, std::span<const std::string_view> wanted) {
  return std::ranges::any_of(names, [&](const auto& name) { return is_among(name, wanted); });
}

std::vector<std::string> split(std::string_view line, std::string_view delimiter) {
  std::vector<std::string> cells;
  for (std::size_t end = line.find(delimiter); end != kNowhere; end = line.find(delimiter)) {
    cells.emplace_back(line.substr(0, end));
    line.remove_prefix(end + delimiter.size());
  }
  cells.emplace_back(line);
  return cells;
}

// The first lines of output as sacct itself prints it.
struct Printed {
  std::string delimiter;
  std::vector<std::string> names;
  std::int64_t header_line = 0;  // 0 if there is none
  bool is_fixed_width = false;
};

// Column names are letters alone, so whatever follows the first is the delimiter.
std::optional<Printed> as_header(std::string_view line, std::int64_t number) {
  const auto begin = std::ranges::find_if_not(line, is_letter_or_digit);
  const std::string delimiter(begin, std::find_if(begin, line.end(), is_letter_or_digit));
  if (delimiter.empty()) return std::nullopt;
  const bool is_padded = delimiter.find_first_not_of(' ') == kNowhere;
  std::vector<std::string> names = split(line, is_padded ? " " : delimiter);
  const auto is_word = [](const std::string& name) {
    return std::ranges::all_of(name, is_letter_or_digit);
  };
  if (!std::ranges::all_of(names, is_word) || !has_any(names, kIds)) return std::nullopt;
  return Printed{delimiter, std::move(names), number, is_padded};
}

bool is_xdmod_row(std::string_view line, std::size_t width) {
  constexpr std::size_t kSubmitAt = 10;
  const std::vector<std::string> cells = split(line, "|");
  return cells.size() >= width && is_digit(line.front()) &&
         std::holds_alternative<Time>(parse_date(cells[kSubmitAt]));
}

std::optional<Printed> as_printed(const Member& member) {
  constexpr std::int64_t kMaxLinesAbove = 100;
  const std::vector<std::string> xdmod = split(kXdmodHeader, "|");
  LineReader lines(stream_of(member.head), member.name);
  for (auto line = lines.next(); line && lines.place().line <= kMaxLinesAbove;
       line = lines.next()) {
    if (is_xdmod_row(*line, xdmod.size())) return Printed{"|", xdmod};
    auto printed = as_header(*line, lines.place().line);
    if (printed && (!printed->is_fixed_width || lines.next().value_or("").starts_with("---")))
      return printed;
  }
  return std::nullopt;
}

// For output that a spreadsheet or a script has saved again.
TableLayout saved_layout() { return {.columns = {kIds.begin(), kIds.end()}}; }

// Gives each row on one line, with kUnitSeparator between its cells.
class MendedRows final : public ByteStream {
 public:
  MendedRows(const Member& member, Printed printed) : lines_(member), printed_(std::move(printed)) {
    for (const std::string& name : printed_.names) is_free_.push_back(is_among(name, kFreeText));
  }

  std::string_view next() override {
    for (block_.clear(); block_.size() < kBlockSize;) {
      const std::optional<std::string_view> line = lines_.next();
      if (!line) break;
      if (lines_.place().line >= printed_.header_line && !is_passed_over(*line)) add_row(*line);
      block_ += '\n';
    }
    return block_;
  }

 private:
  // A blank row, or the rest of a last cell that has line breaks.
  bool is_passed_over(std::string_view line) const {
    return line.find_first_not_of(printed_.delimiter + " \t") == kNowhere ||
           (is_free_.back() && line.find(printed_.delimiter) == kNowhere);
  }

  void add_row(std::string_view line) {
    const Place place = lines_.place();
    const std::size_t begin = block_.size();
    std::size_t cells = 1 + add_cells(line);
    while (cells < is_free_.size() && is_free_[cells - 1] &&
           block_.size() - begin < kMaxLineLength) {
      const std::optional<std::string_view> more = lines_.next();
      if (!more) break;
      block_ += ' ';
      cells += add_cells(*more);
    }
    if (cells > is_free_.size()) join_surplus(begin, cells - is_free_.size(), place);
    block_.append(lines_.place().line - place.line, '\n');
  }

  // Returns how many delimiters `text` has.
  std::size_t add_cells(std::string_view text) {
    for (std::size_t count = 0;; ++count) {
      const std::size_t end = text.find(printed_.delimiter);
      block_ += text.substr(0, end);
      if (end == kNowhere) return count;
      block_ += kUnitSeparator;
      text.remove_prefix(end + printed_.delimiter.size());
    }
  }

  // Extra delimiters belong to the free text, if all of it stands together.
  void join_surplus(std::size_t at, std::size_t surplus, const Place& place) {
    const auto first = std::ranges::find(is_free_, true);
    const auto after = std::find(first, is_free_.end(), false);
    if (first == after || std::find(after, is_free_.end(), true) != is_free_.end()) {
      place.fail(fmt::format(
          "found {} cells, expected {}; if a cell holds {}, run sacct with another --delimiter",
          is_free_.size() + surplus, is_free_.size(), in_quotes(printed_.delimiter)));
    }
    for (auto cell = is_free_.begin(); cell != first; ++cell)
      at = block_.find(kUnitSeparator, at) + 1;
    for (; surplus > 0; --surplus) {
      at = block_.find(kUnitSeparator, at);
      block_[at] = printed_.delimiter.front();
    }
  }

  LineReader lines_;
  Printed printed_;
  std::vector<bool> is_free_;  // by column
  std::string block_;
};

// Whether only a plain table would have this column.
bool is_foreign(const std::string& name) {
  return is_among(name, kNeverInSacct) ||
         !std::ranges::search(name, "gpu"sv, {}, lower_case).empty();
}

}  // namespace

bool recognises(const Member& member) {
  const std::optional<Printed> printed = as_printed(member);
  const std::vector<std::string> names =
      printed ? printed->names : find_header(member, saved_layout()).names;
  const auto is_job_id = [](const std::string& name) { return name.starts_with("JobID"); };
  if (!has_any(names, kIds)) return false;
  return has_any(names, kOnlyInSacct) ||
         (std::ranges::any_of(names, is_job_id) && std::ranges::none_of(names, is_foreign));
}

Text as_table(const Member& member) {
  const std::optional<Printed> printed = as_printed(member);
  if (!printed || printed->delimiter == ",") return {member, saved_layout()};
  if (printed->is_fixed_width) {
    Place{member.name, printed->header_line}.fail(
        "found sacct's fixed-width output, which cuts long values short; add -P to the sacct "
        "command");
  }
  Text text{member, {.quoting = false, .delimiters = {kUnitSeparator}}};
  if (printed->header_line == 0) {
    text.layout.headerless = printed->names;
  } else {
    text.layout.columns = saved_layout().columns;
  }
  text.member.open = [&member, printed] { return std::make_unique<MendedRows>(member, *printed); };
  text.member.head = read_at_least(*text.member.open(), kHeadSize);
  return text;
}

}  // namespace berth::sacct
