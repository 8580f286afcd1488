#include "experiments/sweep/grid.hpp"

#include <algorithm>
#include <utility>

#include "scenario/override.hpp"

namespace berth::sweep {

std::size_t Grid::size() const { return axes.empty() ? 1 : stride(0) * axes[0].steps.size(); }

std::size_t Grid::stride(std::size_t axis) const {
  std::size_t runs = 1;
  for (std::size_t later = axis + 1; later < axes.size(); ++later) runs *= axes[later].steps.size();
  return runs;
}

std::size_t Grid::position(std::size_t run, std::size_t axis) const {
  return run / stride(axis) % axes[axis].steps.size();
}

std::vector<std::string> Grid::keys() const {
  std::vector<std::string> all;
  for (const Axis& axis : axes) all.insert(all.end(), axis.keys.begin(), axis.keys.end());
  return all;
}

std::vector<const Value*> Grid::values(std::size_t run) const {
  std::vector<const Value*> all;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    for (const Value& value : axes[axis].steps[position(run, axis)]) all.push_back(&value);
  }
  return all;
}

std::string Grid::describe(std::size_t run) const {
  std::string text;
  for (const Value* value : values(run))
    text += (text.empty() ? "" : " ") + value->setting.key + '=' + value->label;
  return text;
}

Scenario Grid::scenario_with(std::vector<const Value*> values, Problems& problems) const {
  // A map is set before any key inside it, which it would otherwise wipe out.
  std::ranges::stable_sort(
      values, {}, [](const Value* value) { return std::ranges::count(value->setting.key, '.'); });
  Draft draft{base.root, base.folder};
  for (const Value* value : values)
    set_value(draft.root, value->setting.key, value->setting, draft.problems);
  Scenario scenario = settle(draft);
  scenario.name = name;
  problems = std::move(draft.problems);
  return scenario;
}

Scenario Grid::scenario(std::size_t run) const {
  Problems problems;
  Scenario result = scenario_with(values(run), problems);
  problems.throw_if_any();
  return result;
}

std::string as_written(const Setting& value) {
  if (!value) return "null";
  if (value.kind == Setting::Kind::scalar) return value.text;
  const bool is_map = value.kind == Setting::Kind::map;
  std::string text;
  for (const Setting& child : value.children)
    text += (text.empty() ? "" : ", ") + (is_map ? child.key + ": " : "") + as_written(child);
  return is_map ? '{' + text + '}' : '[' + text + ']';
}

}  // namespace berth::sweep
