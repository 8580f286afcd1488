#include "workloads/fields/field_table.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "workloads/formats/notation.hpp"

namespace berth {

double Believable::memory(Amount per_node) const {
  constexpr double kPerGpu = 512.0 * kGiB / kWholeGpu;
  constexpr double kPerCore = 64.0 * kGiB / kCore;
  return std::max({nodes * static_cast<double>(per_node), kPerGpu * static_cast<double>(gpu),
                   kPerCore * static_cast<double>(cpu)});
}

FieldTable::FieldTable(const FieldSet& set, const Member& member,
                       std::span<const ColumnMapping> mappings)
    : Table(member, layout_of(set, member, mappings)),
      set_(&set),
      bindings_(set, column_names(), mappings),
      doubts_(set.specs.size()) {
  for (const FieldBinding& binding : bindings_.all()) {
    const std::string_view name = set.specs[columns_.size()].name;
    columns_.push_back(binding.column.empty() ? Column{.name = std::string(name)}
                                              : column(binding.column));
  }
}

std::vector<std::string_view> FieldTable::unused_columns() const {
  std::vector<std::string_view> unused;
  for (const std::string& name : column_names()) {
    if (!name.empty() && !bindings_.uses(name)) unused.emplace_back(name);
  }
  return unused;
}

std::pair<Cell, Unit> FieldTable::quantity(FieldId field) const {
  const Cell cell = (*this)[field];
  const Unit& bare = bindings_[field].unit;
  if (is_digit(cell.as_written().back())) return {cell, bare};
  const auto [number, suffix] = cut_unit(cell.as_written());
  if (number.empty() || suffix.empty()) return {cell, bare};
  if (const auto unit = unit_named(suffix, set_->specs[field.at].units))
    return {cell.part(number), *unit};
  cell.fail(fmt::format("a number, alone or with one of the units {}",
                        list_of(set_->described()[field.at].units)));
}

Amount FieldTable::given_amount(FieldId field) const try {
  const auto [number, unit] = quantity(field);
  return number.amount(unit);
} catch (const InputError&) {
  fail_again(field);
}

double FieldTable::given_measure(FieldId field) const {
  given_amount(field);  // for its checks of the range
  const auto [number, unit] = quantity(field);
  return number.number() * unit.scale;
}

Time FieldTable::given_span(FieldId field) const try {
  const Cell cell = (*this)[field];
  if (const std::size_t colon = cell.as_written().find(':'); colon != std::string_view::npos) {
    if (colon == cell.as_written().rfind(':'))
      cell.fail("hours, minutes and seconds, such as 01:30:00 or 00:01:30");
    return clock_span(cell);
  }
  const auto [number, unit] = quantity(field);
  return number.time(unit);
} catch (const InputError&) {
  fail_again(field);
}

bool FieldTable::given_flag(FieldId field) const {
  const Cell cell = (*this)[field];
  const auto is = [&](std::string_view word) { return equal_ignoring_case(cell.text(), word); };
  if (is("0") || is("0.0") || is("false") || is("no")) return false;
  if (is("1") || is("1.0") || is("true") || is("yes")) return true;
  cell.fail("1, 0, true, false, yes or no");
}

void FieldTable::doubt(FieldId field, double excess) {
  const std::string_view text = (*this)[field].as_written();
  const bool is_bare = is_digit(text.back()) && text.find(':') == std::string_view::npos;
  auto& [amounts, absurd, modest, worst, first, at] = doubts_[field.at];
  if (!is_bare || bindings_[field].states_unit) return;
  worst = std::max(worst, excess);
  if (absurd++ > 0) return;
  first = text;
  at = place();
}

bool FieldTable::has_only_large_jobs(FieldId field) const {
  const Doubt& seen = doubts_[field.at];
  return seen.modest >= seen.absurd ? seen.worst <= 6 : seen.absurd == 1 && seen.worst <= 3;
}

void FieldTable::check_unit(FieldId field, std::int64_t least_rows) const {
  const auto& [amounts, absurd, modest, worst, first, at] = doubts_[field.at];
  if (absurd < least_rows || 10 * absurd <= amounts) return;
  at.fail(fmt::format(
      "column {} states no unit, and {} of its {} amounts, such as {}, are beyond belief in {}; {}",
      in_quotes(bindings_[field].column), absurd, amounts, in_quotes(first),
      bindings_[field].unit.name, how_to_state_unit(field, likely_unit(field))));
}

std::string FieldTable::how_to_state_unit(FieldId field, std::string_view unit) const {
  const std::string_view name = set_->specs[field.at].name;
  return fmt::format(
      "state the unit: name the column {0}_{1}, or give {2} the entry {0}: {{column: {3}, unit: "
      "{4}}}",
      name, lowered(unit), set_->key, in_quotes(bindings_[field].column), unit);
}

std::string_view FieldTable::likely_unit(FieldId field) const {
  const Units units = set_->specs[field.at].units;
  return units.data() == kSizeUnits.data() ? kInMiB.name : units[1].unit.name;
}

void FieldTable::fail_again(FieldId field) const try { throw; } catch (const InputError& error) {
  const Cell cell = (*this)[field];
  if (bindings_[field].states_unit || !(parse_number(cell.text(), cell.number_style()) > 0)) throw;
  throw InputError(fmt::format("{}; if the column is not in {}, {}", error.what(),
                               bindings_[field].unit.name,
                               how_to_state_unit(field, likely_unit(field))));
}

void FieldTable::know_unit(FieldId field, const Unit& unit) {
  FieldBinding& binding = bindings_[field];
  if (!std::exchange(binding.states_unit, true)) binding.unit = unit;
}

std::pair<FieldBinding, Column> FieldTable::rebind(FieldId field, FieldBinding binding,
                                                   Column column) {
  return {std::exchange(bindings_[field], std::move(binding)),
          std::exchange(columns_[field.at], std::move(column))};
}

}  // namespace berth
