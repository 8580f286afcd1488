// Runs sorted into groups by their steps along some of the axes.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "scenario/sweep/grid.hpp"

namespace berth::sweep {

class Grouping {
 public:
  // With no axes, all runs are one group. The last axis changes fastest.
  Grouping(const Grid& grid, std::vector<std::size_t> axes);

  const std::vector<std::size_t>& axes() const { return axes_; }
  std::size_t size() const { return size_; }
  std::size_t of(std::size_t run) const;

  // By the axes of this and then those of `inner`.
  Grouping and_then(const Grouping& inner) const;

  std::vector<const Value*> values(std::size_t group) const;
  // "best-fit", "sjf, gpu=4"; empty if there are no axes.
  std::string name(std::size_t group) const;
  // "scheduler.queue, scheduler.placement.gpu"
  std::string title() const;

  // The mean of each group's values that are not NaN, or NaN. `values` are by run.
  std::vector<double> means(std::span<const double> values) const;

 private:
  const Grid* grid_;
  std::vector<std::size_t> axes_;
  std::size_t size_ = 1;
  bool files_differ_in_name_ = true;
};

}  // namespace berth::sweep
