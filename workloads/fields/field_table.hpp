// A user's table of jobs or nodes, whose cells are asked for by field and come in berth's units.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "workloads/fields/bindings.hpp"

namespace berth {

// The most that is believable of a machine, or of a job, with these devices and cores.
struct Believable {
  double nodes = 1;
  Amount gpu = 0;
  Amount cpu = 0;

  // In MiB, if a node has at most `per_node` however few GPUs and cores it has.
  double memory(Amount per_node) const;
  double disk(Amount memory_per_node) const { return 16 * memory(memory_per_node); }

  static constexpr double kGpuMemory = 1024 * kGiB;
};

// Throws InputError. The set and the member must outlive it.
class FieldTable : public Table {
 public:
  FieldTable(const FieldSet& set, const Member& member, std::span<const ColumnMapping> mappings);

  const Bindings& bindings() const { return bindings_; }
  bool has(FieldId field) const { return columns_[field.at].position.has_value(); }
  std::vector<std::string_view> unused_columns() const;

  using Table::operator[];
  [[gnu::always_inline]] Cell operator[](FieldId field) const {
    return (*this)[columns_[field.at]];
  }

  // Most fields are absent from most tables, so that case is quick.
  [[gnu::always_inline]] bool is_given(FieldId field) const {
    return has(field) && !(*this)[field].missing();
  }
  std::optional<Amount> amount(FieldId field) const {
    return is_given(field) ? std::optional(given_amount(field)) : std::nullopt;
  }
  std::optional<double> measured(FieldId field) const {
    return is_given(field) ? std::optional(given_measure(field)) : std::nullopt;
  }
  std::optional<Time> span(FieldId field) const {
    return is_given(field) ? std::optional(given_span(field)) : std::nullopt;
  }
  bool flag(FieldId field) const { return is_given(field) && given_flag(field); }

  // The number in a cell that is given, and the unit that is written after it or else the column's.
  std::pair<Cell, Unit> quantity(FieldId field) const;

  // Notes whether the row's `value` is at most what is believable, if its unit was only assumed.
  void weigh(FieldId field, std::int64_t value, double most) {
    if (value == 0) return;
    const auto size = static_cast<double>(value);
    ++doubts_[field.at].amounts;
    if (16 * size <= most) ++doubts_[field.at].modest;
    if (size > most) doubt(field, size / most);
  }
  // Asks for the unit if more than a tenth of the field's amounts, and at least `least_rows`, were
  // beyond belief. A few such rows are outliers, and say nothing of the column.
  void check_unit(FieldId field, std::int64_t least_rows = 1) const;
  // Whether the amounts beyond belief are better explained by large jobs than by another unit.
  bool has_only_large_jobs(FieldId field) const;

  // "state its unit ...", with `unit` as the example.
  std::string how_to_state_unit(FieldId field, std::string_view unit) const;

 protected:
  // For a column whose unit is known from the kind of file, unless it states another.
  void know_unit(FieldId field, const Unit& unit);
  // Reads the field from another column from now on, and returns the one that it had.
  std::pair<FieldBinding, Column> rebind(FieldId field, FieldBinding binding, Column column);

  Time given_span(FieldId field) const;

 private:
  struct Doubt {
    std::int64_t amounts = 0;
    std::int64_t absurd = 0;
    std::int64_t modest = 0;  // too small for a unit a thousand times smaller
    double worst = 0;         // in multiples of what is believable
    std::string first{};
    Place place{};
  };

  Amount given_amount(FieldId field) const;
  double given_measure(FieldId field) const;
  bool given_flag(FieldId field) const;
  void doubt(FieldId field, double excess);
  // Throws the error that is being handled again. If a number is too large, it asks for the unit.
  [[noreturn]] void fail_again(FieldId field) const;
  std::string_view likely_unit(FieldId field) const;

  const FieldSet* set_;
  Bindings bindings_;
  std::vector<Column> columns_;
  std::vector<Doubt> doubts_;
};

}  // namespace berth
