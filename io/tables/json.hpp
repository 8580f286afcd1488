// The one reader of JSON. A long list is never in memory as a whole.
//
//   for_each_json(member, "items", [&](const Json& node) {
//     cores += node.object("status").object("capacity").cell("cpu").amount(kInCores);
//   });
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/cell.hpp"

namespace berth {

inline constexpr std::size_t kMaxJsonDepth = 100;
inline constexpr std::size_t kMaxJsonValues = 1'000'000;  // in one element of a list

// A value and all that is in it. An accessor that meets the wrong kind of value, or its key twice,
// throws an InputError. To each of them an absent key and null are the same.
class Json {
 public:
  // The text, number or boolean under `key` in this object. `key` must outlive the cell.
  Cell cell(std::string_view key) const;
  // The object under `key`; an empty one if it is absent.
  const Json& object(std::string_view key) const;
  // The elements of the array under `key`; none if it is absent.
  std::span<const Json> array(std::string_view key) const;
  bool has(std::string_view key) const { return find(key) != nullptr; }

  // An object's members or an array's elements, in the order of the text.
  std::span<const Json> children() const { return children_; }
  // The key that it stands under; for an element, that of its array.
  std::string_view key() const { return key_; }
  // This value as a cell.
  Cell cell() const;

  // Where it begins.
  const Place& place() const { return place_; }

 private:
  friend class JsonParser;

  enum class Kind : std::uint8_t { null, scalar, array, object };

  const Json* find(std::string_view key) const;
  void expect(Kind kind) const;

  Kind kind_ = Kind::null;
  Place place_;
  std::string key_;
  std::string text_;
  std::vector<Json> children_;
  mutable std::vector<Json> absent_;  // at most one: what `object` gives for an absent key
};

// Visits each element of the list that `member` holds: an array, an object with an array under
// `list_key` (if that is not empty), or objects one after another, as in JSON Lines. An element
// lasts as long as its visit, and may take kMaxLineLength bytes of text. Throws InputError.
void for_each_json(const Member& member, std::string_view list_key,
                   const std::function<void(const Json&)>& visit);

// The one JSON value in a cell that stands at `place`; null if the cell is missing.
Json parse_json(const Cell& cell, const Place& place);

}  // namespace berth
