#include <algorithm>
#include <utility>

#include "base/version.hpp"
#include "experiments/sweep/grid.hpp"
#include "scenario/override.hpp"
#include "scenario/yaml.hpp"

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

Setting stored_base(const Grid& grid) {
  Problems left_to_the_axes;
  Setting root = grid.scenario_with({}, left_to_the_axes).settings;
  for (const std::string& key : renamed_maps(grid)) {
    const Setting* written = find_value(grid.base.root, key);
    Setting map = written != nullptr && written->kind == Kind::map ? *written : Setting{Kind::map};
    std::erase_if(map.children,
                  [](const Setting& member) { return member.key.empty() || !member; });
    if (const Setting* name = find_value(root, key + ".name"); name != nullptr && !map["name"])
      map.children.push_back(*name);
    map.origin = root.origin;
    set_value(root, key, std::move(map), left_to_the_axes);
  }
  // A policy of a swept plugin is unknown to the base alone.
  for (const char* key : {"scheduler.placement", "scheduler.queue"}) {
    const Setting* written = find_value(grid.base.root, key);
    if (written == nullptr || !*written || find_value(root, key) != nullptr) continue;
    Setting policy = *written;
    if (Setting* name = policy.find("")) name->key = "name";
    set_value(root, key, std::move(policy), left_to_the_axes);
  }
  std::erase_if(root.children, [](const Setting& section) { return section.key == "provenance"; });
  return root;
}

// With absolute paths and every default, and under its label if that now reads otherwise.
Setting stored_value(const Grid& grid, const Value& value) {
  const std::string& key = value.setting.key;
  Problems left_to_other_axes;
  const Setting filled = grid.scenario_with({&value}, left_to_other_axes).settings;
  const Setting* found = value.setting ? find_value(filled, key) : nullptr;
  Setting stored =
      found != nullptr && std::ranges::count(renamed_maps(grid), key) == 0 ? *found : value.setting;
  if (as_written(stored) != value.label) {
    stored.key = "value";
    stored = {.kind = Kind::map, .children = {{Kind::scalar, "label", value.label}, stored}};
  }
  stored.key = key;
  return stored;
}

Setting stored_axis(const Grid& grid, const Axis& axis) {
  if (axis.range) return *axis.range;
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

std::string stored_scenario(const Grid& grid) {
  Setting sweep{Kind::map, "sweep"};
  sweep.children.reserve(grid.axes.size());
  for (const Axis& axis : grid.axes) sweep.children.push_back(stored_axis(grid, axis));
  Setting root = stored_base(grid);
  root.children.push_back(std::move(sweep));
  root.children.push_back(
      {Kind::map, "provenance", "", {{Kind::scalar, "berth", std::string(version())}}});
  return to_yaml(root);
}

}  // namespace berth::sweep
