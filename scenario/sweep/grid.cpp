#include "scenario/sweep/grid.hpp"

#include <algorithm>
#include <utility>

#include "scenario/tree/draft.hpp"
#include "scenario/tree/override.hpp"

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
    text += (text.empty() ? "" : " ") + value->key + '=' + value->label;
  return text;
}

Scenario Grid::scenario_with(std::vector<const Value*> values, Problems& found) const {
  // A map is set before any key inside it, which it would otherwise wipe out.
  std::ranges::stable_sort(values, {},
                           [](const Value* value) { return std::ranges::count(value->key, '.'); });
  Setting root = base.tree();
  for (const Value* value : values) set_value(root, value->key, value->written.tree(), found);
  Scenario scenario = settle(std::move(root), found);
  scenario.name = name;
  return scenario;
}

Scenario Grid::scenario(std::size_t run) const {
  Problems found;
  Scenario result = scenario_with(values(run), found);
  found.throw_if_any();
  return result;
}

}  // namespace berth::sweep
