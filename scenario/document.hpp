// A scenario, or a part of one, as it is written. Only scenario/ can look inside.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace berth {

struct Scenario;
struct Setting;

// The version of the files in a result folder.
inline constexpr std::int64_t kResultFormat = 2;

// What a stored scenario was run with. Each is empty if it is not known.
struct Provenance {
  std::string version{};
  std::string trace_sha256{};
  std::string nodes_sha256{};
  std::string others_sha256{};
  std::string format{};  // format 1 did not state it

  // The keys of those hashes that are known, and are no longer the same.
  std::vector<std::string> changed_in(const Provenance& now) const;
};

// Immutable, and cheap to copy. Keys are joined by dots, as for --set.
class Document {
 public:
  Document();
  explicit Document(Setting root);

  // A copy with one value replaced. The keys that lead to it must be sound.
  Document with(std::string_view key, std::string text) const;

  // Likewise for `key` in each item of a list, with one text for each. A map counts as one item.
  Document with_each(std::string_view list, std::string_view key,
                     std::span<const std::string> texts) const;

  // Throws an InputError that lists every problem.
  Scenario scenario() const;

  // A value as it is spelt, to be shown; empty if there is none.
  std::string spelling(std::string_view key) const;

  // Equal only for equal values; without a key, for equal documents, their provenance aside.
  std::string identity(std::string_view key = "") const;

  // The text of a scenario file.
  std::string stored(const Provenance& provenance) const;

  const Setting& tree() const { return *root_; }

 private:
  std::shared_ptr<const Setting> root_;
};

}  // namespace berth
