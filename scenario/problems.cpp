#include "scenario/problems.hpp"

#include <algorithm>
#include <climits>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace berth {

void Problems::add(const Origin& origin, std::string_view key, std::string_view message) {
  std::string place = printable(origin.source->name);
  if (origin.line > 0) place += fmt::format(":{}", origin.line);
  problems_.push_back({origin.line > 0 ? origin.line : INT_MAX, std::move(place),
                       (key.empty() ? "" : printable(key) + ": ") + std::string(message)});
}

void Problems::add_repeat(const Origin& origin, std::string_view key, int first_line) {
  const std::string also = first_line > 0 ? fmt::format("; it is also on line {}", first_line) : "";
  add(origin, key, "repeated key" + also);
}

void Problems::merge(const Problems& other) {
  problems_.insert(problems_.end(), other.problems_.begin(), other.problems_.end());
  std::ranges::sort(problems_, {},
                    [](const Problem& problem) { return std::tie(problem.text, problem.line); });
  problems_.erase(std::ranges::unique(problems_, {}, &Problem::text).begin(), problems_.end());
}

void Problems::throw_if_any() const {
  constexpr std::size_t kMaxShown = 50;
  if (problems_.empty()) return;
  std::vector<Problem> sorted = problems_;
  std::ranges::stable_sort(sorted, {}, &Problem::line);
  sorted.resize(std::min(sorted.size(), kMaxShown));
  std::string message;
  for (const Problem& problem : sorted)
    message += (message.empty() ? "" : "\n") + problem.place + ": " + problem.text;
  if (problems_.size() > kMaxShown)
    message += fmt::format("\nand {} more", problems_.size() - kMaxShown);
  throw InputError(message);
}

std::string expected(const Written& found, std::string_view what) {
  return fmt::format("found {}, expected {}", in_quotes(found.text), what);
}

std::string join_keys(std::string_view path, std::string_view key) {
  return std::string(path).append(path.empty() ? "" : ".").append(key);
}

}  // namespace berth
