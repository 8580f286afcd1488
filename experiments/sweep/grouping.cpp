#include "experiments/sweep/grouping.hpp"

#include <cmath>
#include <filesystem>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "scenario/quantity.hpp"

namespace berth::sweep {
namespace {

bool names_a_file(const Value& value) {
  const std::string& key = value.key;
  return (key.starts_with("workload.") && key.ends_with(".trace")) || key == "cluster.nodes" ||
         key == "cluster.topology.file";
}

std::string file_name(const Value& value) {
  const std::string name = std::filesystem::path(value.label).filename();
  if (name.empty()) return value.label;
  return name.ends_with(".csv") ? name.substr(0, name.size() - 4) : name;
}

// Unlike a policy's name, a number or a flag says nothing without its key.
bool needs_key(const std::string& label) {
  return label.empty() || is_digit(label.front()) || quantity::number(label) || label == "null" ||
         quantity::flag(label);
}

}  // namespace

Grouping::Grouping(const Grid& grid, std::vector<std::size_t> axes)
    : grid_(&grid), axes_(std::move(axes)) {
  std::map<std::string, std::string> paths;
  for (const std::size_t axis : axes_) {
    size_ *= grid.axes[axis].steps.size();
    for (const Step& step : grid.axes[axis].steps) {
      for (const Value& value : step) {
        if (names_a_file(value) &&
            paths.try_emplace(file_name(value), value.label).first->second != value.label)
          files_differ_in_name_ = false;
      }
    }
  }
}

std::size_t Grouping::of(std::size_t run) const {
  std::size_t group = 0;
  for (const std::size_t axis : axes_)
    group = group * grid_->axes[axis].steps.size() + grid_->position(run, axis);
  return group;
}

Grouping Grouping::and_then(const Grouping& inner) const {
  std::vector<std::size_t> both = axes_;
  both.insert(both.end(), inner.axes_.begin(), inner.axes_.end());
  return {*grid_, std::move(both)};
}

std::vector<const Value*> Grouping::values(std::size_t group) const {
  std::vector<const Value*> all;
  std::size_t stride = size_;
  for (const std::size_t axis : axes_) {
    const std::vector<Step>& steps = grid_->axes[axis].steps;
    stride /= steps.size();
    for (const Value& value : steps[group / stride % steps.size()]) all.push_back(&value);
  }
  return all;
}

std::string Grouping::name(std::size_t group) const {
  const bool has_one_key = axes_.size() == 1 && grid_->axes[axes_[0]].name != "cases";
  std::string text;
  for (const Value* value : values(group)) {
    const std::string& key = value->key;
    if (!text.empty()) text += ", ";
    if (!has_one_key && needs_key(value->label)) {
      const std::size_t section =
          key.starts_with("cluster.pools.") ? key.find("s.") + 1 : key.find('.');
      text += key.substr(section + 1) + '=';
    }
    text += names_a_file(*value) && files_differ_in_name_ ? file_name(*value) : value->label;
  }
  return text.empty() && !axes_.empty() ? "as in the base" : text;
}

std::string Grouping::title() const {
  std::string text;
  for (const std::size_t axis : axes_) {
    for (const std::string& key : grid_->axes[axis].keys) text += (text.empty() ? "" : ", ") + key;
  }
  return text;
}

std::vector<double> Grouping::means(std::span<const double> values) const {
  std::vector<double> sums(size_);
  std::vector<double> counts(size_);
  for (std::size_t run = 0; run < values.size(); ++run) {
    if (std::isnan(values[run])) continue;
    sums[of(run)] += values[run];
    ++counts[of(run)];
  }
  for (std::size_t group = 0; group < size_; ++group)
    sums[group] = counts[group] > 0 ? sums[group] / counts[group] : std::nan("");
  return sums;
}

}  // namespace berth::sweep
