// Tells which of some formats an input has, for traces and node lists alike.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/files/input.hpp"
#include "io/tables/layout.hpp"

namespace berth {

// A member is recognised if its header has all of the layout's columns, or if `recognises` says so.
struct Signature {
  std::string_view name;
  const TableLayout* layout;
  bool (*recognises)(const Member&);  // may be null
};

constexpr Signature signature_of(const auto& format) {
  return {format.name, &format.layout, format.recognises};
}

struct Detection {
  std::size_t format;                  // its position among those that were tried
  std::vector<const Member*> members;  // never empty
};

// In all that follow, `kind` is what is being read, such as "trace". They throw InputError.

// Of several formats that recognise a member, that with the most columns wins, and then the first.
Detection detect_format(const Input& input, std::span<const Signature> formats,
                        std::string_view kind);

// Where nothing is recognised, the likeliest member, so that the reader can say what is wrong.
std::vector<const Member*> members_for(const Input& input, const Signature& format);

// Lists them in its error if there are several.
const Member& only_one_of(std::span<const Member* const> members, const Input& input,
                          std::string_view kind);

// A warning for each damaged member of an input that was read without it.
std::vector<std::string> damage_warnings(const Input& input);

}  // namespace berth
