// Reads `sweep:`, and settles what --set does to it.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "scenario/sweep/grid.hpp"
#include "scenario/sweep/range.hpp"
#include "scenario/tree/draft.hpp"
#include "scenario/tree/setting.hpp"

namespace berth::sweep {
namespace {

using Kind = Setting::Kind;

constexpr std::string_view kSweep = "sweep";
constexpr std::string_view kCases = "cases";

bool is_inside(std::string_view key, std::string_view outer) {
  return key.size() > outer.size() && key.starts_with(outer) && key[outer.size()] == '.';
}

// Makes a value replace its rivals, as --set does. It keeps its file, line and folder.
void mark_as_override(Setting& setting, std::shared_ptr<const SettingSource> marked = {}) {
  if (const SettingSource& source = *setting.origin.source; !source.is_override) {
    if (!marked)
      marked = std::make_shared<SettingSource>(SettingSource{source.name, source.folders, true});
    setting.origin.source = marked;
  }
  for (Setting& child : setting.children) mark_as_override(child, marked);
}

Value value_of(const std::string& key, const Setting& written) {
  const bool has_label = written.children.size() == 2 && written.find("value") != nullptr &&
                         written["label"].kind == Kind::scalar;
  Setting value = has_label ? written["value"] : written;
  value.key = key;
  return {key, Document(std::move(value)), has_label ? written["label"].text : as_written(written)};
}

// Equal for steps that results could not tell apart.
std::string identity_of(const Step& step) {
  std::set<std::string> parts;
  for (const Value& value : step) parts.insert(value.key + ": " + value.label);
  return fmt::format("{}", fmt::join(parts, ", "));
}

class GridReader {
 public:
  explicit GridReader(const std::string& name)
      : base_(read_draft(name)), sweep_(base_.root[kSweep]) {
    for (const Setting& section : base_.root.children) {
      if (section.key == kSweep && &section != base_.root.find(kSweep))
        problems_.add_repeat(section.origin, kSweep, sweep_.origin.line);
    }
    base_.root.erase(kSweep);
  }

  Grid read(const std::string& name, std::span<const std::string> overrides) && {
    std::vector<Setting> settings;
    for (const std::string& assignment : overrides) {
      auto value = parse_override(assignment, base_.folder, problems_);
      if (value && (value->key == kSweep || is_inside(value->key, kSweep))) {
        set_axis(std::move(*value));
      } else if (value) {
        settings.push_back(std::move(*value));
      }
    }
    if (sweep_.kind != Kind::map || sweep_.children.empty()) refuse_empty(name);
    mark_as_override(sweep_);
    for (const Setting& member : sweep_.children) read_axis(member);
    for (const Setting& setting : settings) set(setting);
    write_out_ranges();
    return {result_name(name), Document(std::move(base_.root)), problems_, std::move(axes_)};
  }

 private:
  void refuse(const Setting& found, std::string_view path, std::string_view what) {
    problems_.add(found.origin, path, expected({.text = as_written(found)}, what));
  }

  [[noreturn]] void refuse_empty(const std::string& name) {
    constexpr std::string_view kAxes = "keys with their values, such as `sweep: {seed: [1, 2, 3]}`";
    if (sweep_.origin.source) refuse(sweep_, kSweep, kAxes);
    settle(base_.root, problems_);  // which points out a misspelt `sweep`
    problems_.throw_if_any();
    throw InputError(fmt::format("{}: sweep: missing; expected {}, or --set 'sweep.seed=[1, 2, 3]'",
                                 printable(name), kAxes));
  }

  // --set sweep=..., sweep.KEY=... or, for a range, sweep.KEY.to=...
  void set_axis(Setting value) {
    if (value.key == kSweep) {
      sweep_ = std::move(value);
      return;
    }
    value.key.erase(0, kSweep.size() + 1);
    if (!sweep_) sweep_ = {.kind = Kind::map, .origin = value.origin};
    const std::size_t dot = std::min(value.key.rfind('.'), value.key.size());
    Setting* range = sweep_.find(value.key.substr(0, dot));
    if (range != nullptr && range->key != value.key && looks_like_range(*range)) {
      set_value(*range, value.key.substr(dot + 1), value, problems_);
    } else if (Setting* axis = sweep_.find(value.key); !value) {
      if (axis == nullptr) problems_.add(value.origin, path_of(value), "no such key is swept");
      sweep_.erase(value.key);
    } else if (axis != nullptr) {
      *axis = std::move(value);
    } else {
      sweep_.children.push_back(std::move(value));
    }
  }

  static std::string path_of(const Setting& member) { return join_keys(kSweep, member.key); }

  // A pool may go by its name in one and by its position in the other.
  bool is_same_key(const std::string& one, const std::string& other) const {
    const auto [one_end, other_end] = std::pair(one.rfind('.') + 1, other.rfind('.') + 1);
    if (one == other || one_end == 0 || other_end == 0) return one == other;
    const Setting* parent = find_value(base_.root, one.substr(0, one_end - 1));
    return parent != nullptr && one.substr(one_end) == other.substr(other_end) &&
           parent == find_value(base_.root, other.substr(0, other_end - 1));
  }

  bool claim_key(const Setting& member, const std::string& path) {
    const std::string& key = member.key;
    if (!is_key_path(key) || key == kSweep || is_inside(key, kSweep)) {
      problems_.add(member.origin, path,
                    "expected a key of the scenario, such as scheduler.placement");
      return false;
    }
    for (const auto& [other, line] : claimed_) {
      if (!is_same_key(key, other)) continue;
      problems_.add_repeat(member.origin, path, line);
      return false;
    }
    claimed_.emplace(key, member.origin.line);
    return true;
  }

  void read_axis(const Setting& member) {
    if (!claim_key(member, path_of(member))) return;
    Axis axis{.name = member.key};
    if (member.key == kCases) {
      read_cases(member, axis);
    } else {
      axis.keys = {member.key};
      read_values(member, axis);
    }
    if (!axis.steps.empty()) axes_.push_back(std::move(axis));
  }

  void read_values(const Setting& member, Axis& axis) {
    const std::string path = path_of(member);
    if (member.kind == Kind::scalar) {
      axis.steps = {{value_of(member.key, member)}};
    } else if (member.kind == Kind::list && !member.children.empty()) {
      std::set<std::string> seen;
      for (const Setting& item : member.children)
        add_step(axis, {value_of(member.key, item)}, item.origin, seen);
    } else if (member.kind != Kind::map || !looks_like_range(member)) {
      std::string what = "a list of values or a range {from, to, step}";
      if (member.kind == Kind::map && !member.children.empty())
        what += "; keys are joined by dots here, as in " +
                in_quotes(join_keys(member.key, member.children[0].key));
      refuse(member, path, what);
    } else if (const auto range = read_range(member, path, problems_)) {
      axis.range = Document(member);
      axis.steps = {step_in(axis, *range, 0)};
      ranges_.emplace(axis.name, *range);
    }
  }

  void read_cases(const Setting& member, Axis& axis) {
    constexpr std::string_view kMaps = "a list of maps from keys to values";
    if (member.kind != Kind::list || member.children.empty())
      return refuse(member, path_of(member), kMaps);
    std::set<std::string> seen;
    for (const Setting& item : member.children) {
      if (item.kind != Kind::map) {
        refuse(item, path_of(member), kMaps);
        continue;
      }
      Step step;
      for (const Setting& entry : item.children) {
        const std::string path = join_keys(path_of(member), entry.key);
        if (item.find(entry.key) != &entry) problems_.add(entry.origin, path, "repeated key");
        if (std::ranges::count(axis.keys, entry.key) == 0) {
          if (!claim_key(entry, path)) continue;
          axis.keys.push_back(entry.key);
        }
        step.push_back(value_of(entry.key, entry));
      }
      if (step.size() == item.children.size()) add_step(axis, std::move(step), item.origin, seen);
    }
  }

  void add_step(Axis& axis, Step step, const Origin& origin, std::set<std::string>& seen) {
    if (seen.insert(identity_of(step)).second) return axis.steps.push_back(std::move(step));
    problems_.add(origin, join_keys(kSweep, axis.name),
                  fmt::format("found {} again, expected each once",
                              in_quotes(axis.name == kCases ? identity_of(step) : step[0].label)));
  }

  // A --set outside `sweep:`. It always shows in the runs, whatever is swept.
  void set(const Setting& setting) {
    bool is_in_axis = false;
    for (Axis& axis : axes_) {
      for (const std::string& key : axis.keys) {
        if (is_same_key(key, setting.key)) return pin(axis, value_of(key, setting));
        is_in_axis = is_in_axis || is_inside(setting.key, key);
      }
    }
    if (is_in_axis) {
      axes_.push_back({setting.key, {setting.key}, {{value_of(setting.key, setting)}}});
    } else {
      set_value(base_.root, setting.key, setting, problems_);
    }
  }

  static void pin(Axis& axis, const Value& pinned) {
    axis.range.reset();
    std::set<std::string> seen;
    for (Step& step : std::exchange(axis.steps, {})) {
      std::erase_if(step, [&](const Value& value) { return value.key == pinned.key; });
      step.push_back(pinned);
      if (seen.insert(identity_of(step)).second) axis.steps.push_back(std::move(step));
    }
  }

  static Step step_in(const Axis& axis, const Range& range, std::size_t position) {
    const Origin origin = axis.range ? axis.range->tree().origin : Origin{};
    return {value_of(axis.name, {Kind::scalar, "", range[position], {}, origin})};
  }

  void write_out_ranges() {
    double runs = 1;
    for (const Axis& axis : axes_) {
      runs *= axis.range ? static_cast<double>(ranges_.at(axis.name).count)
                         : static_cast<double>(axis.steps.size());
    }
    if (runs > static_cast<double>(kMaxRuns)) {
      problems_.add(sweep_.origin, kSweep,
                    fmt::format("found {} runs, expected at most the limit of {}",
                                std::isfinite(runs) ? format_number(runs) : "over 1e308",
                                format_count(kMaxRuns)));
      return;
    }
    for (Axis& axis : axes_) {
      if (!axis.range) continue;
      const Range& range = ranges_.at(axis.name);
      axis.steps.reserve(static_cast<std::size_t>(range.count));
      while (axis.steps.size() < static_cast<std::size_t>(range.count))
        axis.steps.push_back(step_in(axis, range, axis.steps.size()));
    }
  }

  Draft base_;
  Problems& problems_ = base_.problems;
  std::vector<Axis> axes_;
  Setting sweep_;
  std::map<std::string, int> claimed_;  // swept keys, with their lines
  std::map<std::string, Range> ranges_;
};

}  // namespace

Grid read_grid(const std::string& name, std::span<const std::string> overrides) {
  return GridReader(name).read(name, overrides);
}

}  // namespace berth::sweep
