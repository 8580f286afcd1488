#include "workloads/fields/bindings.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/pieces.hpp"

namespace berth {
namespace {

Unit assumed_unit(Units units) { return units.empty() ? Unit{} : units.front().unit; }

}  // namespace

std::vector<PlainField> FieldSet::described() const {
  std::vector<PlainField> all;
  for (const FieldSpec& spec : specs) {
    all.push_back({spec.name, spec.help, {}});
    for (const UnitNames& names : spec.units) all.back().units.push_back(names.unit.name);
  }
  return all;
}

std::optional<Unit> unit_named(std::string_view name, Units units) {
  for (const UnitNames& names : units) {
    bool found = equal_ignoring_case(name, names.unit.name);
    for_each_piece(names.others, ' ', [&](std::string_view other) {
      found = found || equal_ignoring_case(name, other);
    });
    if (found) return names.unit;
  }
  return std::nullopt;
}

std::optional<FieldBinding> binding_if_named(const std::string& column, std::string_view name,
                                             Units units) {
  // A column that is named `cores` says as much as one named `cpu_cores`.
  if (same_column_name(column, name))
    return FieldBinding{column, assumed_unit(units), name.ends_with("cores")};
  std::string_view text = column;
  if (text.ends_with(')') || text.ends_with(']')) text.remove_suffix(1);
  for (std::size_t at = 1; at < text.size() && !units.empty(); ++at) {
    if (!same_column_name(text.substr(0, at), name)) continue;
    const std::size_t suffix = text.find_first_not_of(" _-([", at);
    const auto unit = unit_named(text.substr(std::min(suffix, text.size())), units);
    // cpu_percent is far more often a measurement than a request.
    if (!unit || (unit->name == "percent" && units.data() != kPercentUnits.data())) break;
    return FieldBinding{column, *unit, true};
  }
  return std::nullopt;
}

Bindings::Bindings(const FieldSet& set, std::span<const std::string> header,
                   std::span<const ColumnMapping> mappings)
    : fields_(set.specs.size()) {
  for (const ColumnMapping& mapping : mappings) bind(set, mapping);
  for (std::size_t field = 0; field < fields_.size(); ++field) {
    for_each_piece(set.specs[field].names, ' ', [&](std::string_view name) {
      for (const std::string& column : header) {
        if (!fields_[field].column.empty()) return;
        const auto binding = binding_if_named(column, name, set.specs[field].units);
        if (binding && !uses(column)) fields_[field] = *binding;
      }
    });
  }
}

void Bindings::bind(const FieldSet& set, const ColumnMapping& mapping) {
  const auto spec = std::ranges::find(set.specs, mapping.field, &FieldSpec::name);
  if (spec == set.specs.end()) {
    std::vector<std::string_view> names(set.specs.size());
    std::ranges::transform(set.specs, names.begin(), &FieldSpec::name);
    throw InputError(fmt::format("{}: found {}, expected one of {}{}", set.key,
                                 in_quotes(mapping.field), list_of(names, names.size()),
                                 did_you_mean(mapping.field, names)));
  }
  const std::size_t field = spec - set.specs.begin();
  std::optional<Unit> unit = unit_named(mapping.unit, spec->units);
  if (!unit && !mapping.unit.empty()) {
    throw InputError(fmt::format(
        "{}.{}.unit: found {}, expected {}", set.key, spec->name, in_quotes(mapping.unit),
        spec->units.empty() ? "none" : "one of " + list_of(set.described()[field].units)));
  }
  // Without a unit in the mapping, the last word of the column's name may give one.
  const std::string_view column =
      std::string_view(mapping.column).substr(0, mapping.column.find_last_not_of(")]") + 1);
  if (const std::size_t last = column.find_last_of(" _-(["); !unit && last != std::string::npos)
    unit = unit_named(column.substr(last + 1), spec->units);
  fields_[field] = unit ? FieldBinding{mapping.column, *unit, true}
                        : binding_if_named(mapping.column, spec->name, spec->units)
                              .value_or(FieldBinding{mapping.column, assumed_unit(spec->units)});
}

bool Bindings::uses(std::string_view column) const {
  return std::ranges::any_of(
      fields_, [&](const FieldBinding& field) { return same_column_name(field.column, column); });
}

std::ptrdiff_t Bindings::count() const {
  return std::ranges::count_if(fields_,
                               [](const FieldBinding& field) { return !field.column.empty(); });
}

TableLayout layout_of(const FieldSet& set, const Member& member,
                      std::span<const ColumnMapping> mappings) {
  TableLayout by_names;
  for (const ColumnMapping& mapping : mappings) by_names.columns.push_back(mapping.column);
  if (!mappings.empty()) return by_names;
  for (const FieldSpec& spec : set.specs) {
    for_each_piece(spec.names, ' ',
                   [&](std::string_view name) { by_names.columns.emplace_back(name); });
  }
  // Names with units are not among those, so the fullest row may be the better guess.
  const auto fields_found = [&](const TableLayout& layout) {
    return Bindings(set, find_header(member, layout).names).count();
  };
  return fields_found({}) > fields_found(by_names) ? TableLayout() : by_names;
}

}  // namespace berth
