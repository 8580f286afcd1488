// Results for programs to read: values under nested keys, in the order in which they were added.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "analysis/distribution.hpp"
#include "scenario/document.hpp"
#include "workloads/trace.hpp"

namespace berth {

class Summary {
 public:
  struct Group {};  // a key that is there even with nothing under it
  struct List {};   // likewise, for positions
  using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string, Group, List>;

  // Keys, and positions in lists.
  using Path = std::vector<std::variant<std::string, std::size_t>>;

  struct Entry {
    Path path;
    Value value;

    // "wait.p99"
    std::string key() const;
  };

  // A place among the keys: summary["wait"]["mean"].set(1.5).
  class Key {
   public:
    Key operator[](std::string_view name) const;
    Key operator[](std::size_t position) const;

    void set(Value value) const { summary_->entries_.push_back({path_, std::move(value)}); }
    void set(std::string_view text) const { set(Value(std::string(text))); }
    void set(const std::string& text) const { set(Value(text)); }
    template <class Inner>
    void set(const std::optional<Inner>& value) const {
      value ? set(*value) : set(Value());
    }
    // A member of `whole`, or null.
    template <class Whole>
    void set(const std::optional<Whole>& whole, auto Whole::* part) const {
      whole ? set(*whole.*part) : set(Value());
    }

    // count, mean, p50, p90, p99, max and zero_share; all but the count are null if it is 0.
    void set(const TimeStats& stats) const;
    // rows_read, and repaired and left_out by cause.
    void set(const Audit& audit) const;

   private:
    friend Summary;
    explicit Key(Summary* summary) : summary_(summary) {}

    Summary* summary_;
    Path path_;
  };

  Key operator[](std::string_view name) { return Key(this)[name]; }

  const std::vector<Entry>& entries() const { return entries_; }

  // Indented, and ending with a new line.
  std::string to_json() const;

 private:
  std::vector<Entry> entries_;
};

}  // namespace berth
