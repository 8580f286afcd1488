#include "io/tables/detect.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace berth {
namespace {

// How an input compares with one format.
struct Match {
  const Signature* format = nullptr;
  std::vector<const Member*> recognised{};

  // Of the other members, the one that has most of the format's columns.
  const Member* nearest = nullptr;
  Header nearest_header{};
  std::size_t nearest_columns = 0;
};

Match match(const Signature& format, const Input& input) {
  Match result{.format = &format};
  for (const Member& member : input.members()) {
    if (format.recognises != nullptr && format.recognises(member)) {
      result.recognised.push_back(&member);
    } else if (!format.layout->columns.empty()) {
      Header header = find_header(member, *format.layout);
      const std::size_t columns = format.layout->columns.size() - header.lacking.size();
      if (header.lacking.empty()) {
        result.recognised.push_back(&member);
      } else if (columns > result.nearest_columns) {
        result.nearest = &member;
        result.nearest_header = std::move(header);
        result.nearest_columns = columns;
      }
    }
  }
  return result;
}

// A line for each of the first few members that cannot be read.
std::string problems_of(const Input& input) {
  constexpr int kMaxShown = 5;
  std::string lines;
  int shown = 0;
  for (const Member& member : input.members()) {
    if (!member.problem.empty() && shown++ < kMaxShown) lines += "\n  " + member.problem;
  }
  return lines;
}

std::string what_it_lacks(const Match& near) {
  const Header& header = near.nearest_header;
  std::vector<std::string_view> spare;
  for (const std::string& name : header.names) {
    if (!is_among(name, near.format->layout->columns)) spare.emplace_back(name);
  }
  const std::vector<std::string_view> lacking(header.lacking.begin(), header.lacking.end());
  return fmt::format("{}: the nearest format is {}, but the header lacks {}{}",
                     Place{near.nearest->name, header.line}.text(), in_quotes(near.format->name),
                     list_of(lacking), lacking.size() == 1 ? did_you_mean(lacking[0], spare) : "");
}

}  // namespace

Detection detect_format(const Input& input, std::span<const Signature> formats,
                        std::string_view kind) {
  std::vector<const Signature*> by_rank;
  for (const Signature& format : formats) by_rank.push_back(&format);
  std::ranges::stable_sort(by_rank, std::greater(),
                           [](const Signature* format) { return format->layout->columns.size(); });
  Match best;
  for (const Signature* format : by_rank) {
    Match tried = match(*format, input);
    if (!tried.recognised.empty())
      return {static_cast<std::size_t>(format - formats.data()), std::move(tried.recognised)};
    // A column or two in common, such as 'user', do not make a format near.
    const bool is_near = 2 * tried.nearest_columns >= format->layout->columns.size();
    if (is_near && tried.nearest_columns > best.nearest_columns) best = std::move(tried);
  }

  std::string message = fmt::format("{}: not a {} of a known format (", input.name(), kind);
  for (const Signature& format : formats) message.append(format.name).append(", ");
  message.replace(message.size() - 2, 2, ")");
  if (best.nearest != nullptr) {
    message += "\n  " + what_it_lacks(best);
  } else if (input.members().size() == 1) {
    const std::string_view head = trimmed(input.members()[0].head);
    message += "; it begins with " + in_quotes(head.substr(0, head.find('\n')));
  }
  throw InputError(message + problems_of(input));
}

std::vector<const Member*> members_for(const Input& input, const Signature& format) {
  const Match result = match(format, input);
  if (!result.recognised.empty()) return result.recognised;
  if (input.members().size() == 1) return {input.members().data()};
  if (result.nearest != nullptr) return {result.nearest};
  throw InputError(fmt::format("{}: holds no file of the format {}{}", input.name(),
                               in_quotes(format.name), problems_of(input)));
}

const Member& only_one_of(std::span<const Member* const> members, const Input& input,
                          std::string_view kind) {
  if (members.size() == 1) return *members.front();
  std::string message =
      fmt::format("{}: holds {} {}s; name one of them:", input.name(), members.size(), kind);
  constexpr std::size_t kMaxShown = 20;
  for (const Member* member : members.first(std::min(members.size(), kMaxShown))) {
    message += "\n  " + member->name;
  }
  throw InputError(message);
}

std::vector<std::string> damage_warnings(const Input& input) {
  std::vector<std::string> warnings;
  for (const Member& member : input.members()) {
    if (member.damaged) warnings.push_back(member.problem + " (the file was not used)");
  }
  return warnings;
}

}  // namespace berth
