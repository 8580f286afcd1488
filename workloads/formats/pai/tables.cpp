#include "workloads/formats/pai/tables.hpp"

#include <algorithm>
#include <span>
#include <string>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace berth::pai {
namespace {

namespace fs = std::filesystem;

constexpr std::array kJobTables{Kind::job, Kind::task, Kind::group_tag, Kind::instance,
                                Kind::sensor};

std::vector<std::string> cells_of(std::string_view text) {
  return find_header({.head = std::string(text)}, {}).names;
}

bool is_header_of(Kind kind, std::span<const std::string> cells) {
  return std::ranges::all_of(columns_of(kind),
                             [&](const auto& column) { return is_among(column, cells); });
}

// Goes by the number of cells, the lengths of the ids and the place of the status.
bool is_row_of(Kind kind, std::span<const std::string> cells) {
  constexpr std::array kStatuses{kTerminated, kFailed, kRunning, kWaiting, kInterrupted, kReady};
  const std::vector<std::string> columns = columns_of(kind);
  return std::ranges::equal(columns, cells, [&](std::string_view column, std::string_view cell) {
    if (column == "job_name") return cell.size() == kJobNameLength;
    if (column == "inst_id") return cell.size() == kJobIdLength;
    return column != "status" || std::ranges::count(kStatuses, cell) > 0;
  });
}

std::optional<Kind> kind_of(const Member& member) {
  if (member.file_name().ends_with(".header")) return std::nullopt;
  const std::vector<std::string> fullest = find_header(member, {}).names;
  for (const Kind kind : kJobTables) {
    if (is_header_of(kind, fullest) || is_row_of(kind, fullest)) return kind;
  }
  for (const Kind kind : kJobTables) {
    if (member.stem() == schema_of(kind).name) return kind;
  }
  return std::nullopt;
}

// An archive or a folder that is named after the table does not count.
std::ptrdiff_t depth_of(const Member& member) {
  return std::ranges::count_if(fs::path(member.name).parent_path(), [&](const fs::path& part) {
    return !part.string().starts_with(member.stem());
  });
}

// A mirror of the trace cuts its archives into pai_NAME.tar.gz.partaa, .partab and so on.
bool is_piece(const Member& member) {
  return member.file.extension().string().starts_with(".part");
}

// Of an archive and what was unpacked from it, the file that is quicker to read.
const Member& either(const Member& one, const Member& other) {
  if (one.head != other.head || (one.size != other.size && one.size > 0 && other.size > 0)) {
    throw InputError(fmt::format(
        "{} and {} are different versions of one table; put one trace's tables in a folder of "
        "their own",
        one.name, other.name));
  }
  return other.name.size() < one.name.size() ? other : one;
}

}  // namespace

std::vector<std::string> columns_of(Kind kind) { return cells_of(schema_of(kind).header); }

bool is_part_of_trace(const Member& member) {
  const auto names_it = [&](const Schema& schema) { return member.stem() == schema.name; };
  return std::ranges::any_of(kSchemas, names_it) || member.stem() == "pai_machine_metric" ||
         kind_of(member).has_value();
}

std::optional<fs::path> folder_of(const fs::path& file, std::initializer_list<Kind> kinds) {
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  bool is_named = false;
  for (const Kind kind : kinds) {
    bool is_there = false;
    for (const char* extension : {".csv", ".csv.gz", ".tar.gz"}) {
      const std::string name = std::string(schema_of(kind).name) + extension;
      std::error_code absent;
      is_there |= fs::is_regular_file(folder / name, absent);
      is_named |= file.filename() == name;
    }
    if (!is_there) return std::nullopt;
  }
  return is_named ? std::optional(folder) : std::nullopt;
}

Tables::Tables(const Input& input) : input_(&input) {
  struct Found {
    const Member* member;
    Kind kind;
    std::ptrdiff_t depth;
  };
  std::vector<Found> found;
  std::vector<Found> pieces;
  for (const Member& member : input.members()) {
    const std::optional<Kind> kind = kind_of(member);
    if (kind && (is_piece(member) || member.problem.empty()))
      (is_piece(member) ? pieces : found).push_back({&member, *kind, depth_of(member)});
  }
  std::ranges::stable_sort(found, {}, &Found::depth);
  for (const auto& [member, kind, depth] : found) {
    const Member*& chosen = members_[static_cast<std::size_t>(kind)];
    if (depth == found.front().depth) {
      chosen = chosen == nullptr ? member : &either(*chosen, *member);
    } else {
      passed_over_.emplace_back(member->name);
    }
  }
  for (const Found& piece : pieces) {
    if ((*this)[piece.kind] != nullptr) continue;
    throw InputError(fmt::format(
        "{0}: is a piece of an archive; join the pieces with 'cat {1}.tar.gz.part* > {1}.tar.gz'",
        printable(piece.member->file.string()), schema_of(piece.kind).name));
  }
}

std::optional<std::string> Tables::warning() const {
  if (passed_over_.empty()) return std::nullopt;
  return fmt::format(
      "{}: was not used{}, since it lies deeper than the tables that were", passed_over_.front(),
      passed_over_.size() > 1 ? fmt::format(", like {} more", passed_over_.size() - 1) : "");
}

TableLayout Tables::layout(Kind kind) const {
  const Member* header = input_->find(fmt::format("{}.header", schema_of(kind).name));
  const bool is_given = header != nullptr && header->problem.empty();
  return {.headerless = cells_of(is_given ? header->head : schema_of(kind).header)};
}

std::string Tables::problem(Kind kind) const {
  const Member* member = input_->find(schema_of(kind).name);
  return member == nullptr || member->problem.empty() ? "" : "\n  " + member->problem;
}

}  // namespace berth::pai
