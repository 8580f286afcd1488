#include "scenario/sweep/grid.hpp"

#include <algorithm>
#include <utility>

#include "base/version.hpp"
#include "scenario/tree/draft.hpp"
#include "scenario/tree/setting.hpp"

namespace berth::sweep {
namespace {

using Kind = Setting::Kind;

// The maps whose `name` is swept. The defaults of one name would be unknown keys to another, so
// these are stored as they were written.
std::vector<std::string> renamed_maps(const Grid& grid) {
  constexpr std::string_view kName = ".name";
  std::vector<std::string> maps;
  for (const std::string& key : grid.keys()) {
    if (key.ends_with(kName)) maps.push_back(key.substr(0, key.size() - kName.size()));
  }
  return maps;
}

bool sweeps_kind(const Grid& grid) { return std::ranges::count(grid.keys(), "scheduler.kind") > 0; }

// The base alone does not know the policies of a swept plugin, nor the keys of a swept kind, and
// the defaults of one kind are not those of another. All these are stored as they were written.
void keep_as_written(const Grid& grid, Setting& scheduler) {
  const Setting& written = grid.base.tree()["scheduler"];
  const std::string kind = scheduler["kind"].text;
  const bool is_kind_open = kind.empty() || sweeps_kind(grid);
  std::erase_if(scheduler.children, [&](const Setting& member) {
    const Setting& own = written[member.key];
    const bool took_a_name = member["name"] && own.kind == Kind::map && !own["name"];
    return is_kind_open && (!own || took_a_name);
  });
  for (Setting member : written.children) {
    const bool is_policy =
        member.key == "placement" || (member.key == "queue" && kind == kQueueKind);
    if (!member || scheduler[member.key] || !(is_kind_open || is_policy)) continue;
    if (Setting* name = member.find("")) name->key = "name";
    scheduler.children.push_back(std::move(member));
  }
}

Setting stored_base(const Grid& grid) {
  Problems left_to_the_axes;
  Setting root = grid.scenario_with({}, left_to_the_axes).document.tree();
  if (Setting* scheduler = root.find("scheduler")) keep_as_written(grid, *scheduler);
  for (const std::string& key : renamed_maps(grid)) {
    const Setting* written = find_value(grid.base.tree(), key);
    Setting map = written != nullptr && written->kind == Kind::map ? *written : Setting{Kind::map};
    std::erase_if(map.children,
                  [](const Setting& member) { return member.key.empty() || !member; });
    if (const Setting* name = find_value(root, key + ".name"); name != nullptr && !map["name"])
      map.children.push_back(*name);
    map.origin = root.origin;
    set_value(root, key, std::move(map), left_to_the_axes);
  }
  return root;
}

// With absolute paths and every default, and under its label if that now reads otherwise.
Setting stored_value(const Grid& grid, const Value& value) {
  const std::string& key = value.key;
  Problems left_to_other_axes;
  const Setting filled = grid.scenario_with({&value}, left_to_other_axes).document.tree();
  const Setting* found = value.written.tree() ? find_value(filled, key) : nullptr;
  const bool is_open = std::ranges::count(renamed_maps(grid), key) > 0 ||
                       (key == "scheduler" && (sweeps_kind(grid) || !filled[key]["kind"]));
  Setting stored = found != nullptr && !is_open ? *found : value.written.tree();
  if (as_written(stored) != value.label) {
    stored.key = "value";
    stored = {.kind = Kind::map, .children = {{Kind::scalar, "label", value.label}, stored}};
  }
  stored.key = key;
  return stored;
}

Setting stored_axis(const Grid& grid, const Axis& axis) {
  if (axis.range) return axis.range->tree();
  Setting list{Kind::list, axis.name};
  for (const Step& step : axis.steps) {
    Setting map{Kind::map};
    for (const Value& value : step) map.children.push_back(stored_value(grid, value));
    // The first case to have a key decides its column.
    std::ranges::sort(map.children, {}, [&](const Setting& member) {
      return std::ranges::find(axis.keys, member.key);
    });
    list.children.push_back(std::move(axis.name == "cases" ? map : map.children[0]));
  }
  return list;
}

}  // namespace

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

std::string stored_scenario(const Grid& grid) {
  Setting sweep{Kind::map, "sweep"};
  sweep.children.reserve(grid.axes.size());
  for (const Axis& axis : grid.axes) sweep.children.push_back(stored_axis(grid, axis));
  Setting root = stored_base(grid);
  root.children.push_back(std::move(sweep));
  // Defaults that are left to the swept kinds stay those of the format that it was first stored in.
  const Setting& earlier = grid.base.tree()["provenance"];
  const bool keeps_format = sweeps_kind(grid) && earlier["berth"];
  return Document(std::move(root))
      .stored({.version = std::string(version()),
               .format = keeps_format ? earlier["format"].text : std::to_string(kResultFormat)});
}

}  // namespace berth::sweep
