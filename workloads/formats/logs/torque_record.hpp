// One record of Torque or PBS, and what it says that its job asked for.
#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "io/tables/cell.hpp"
#include "sim/model/workload.hpp"

namespace berth::torque {

// A view of "key=value key="a value" ...".
class Record {
 public:
  Record(std::string_view pairs, const Place& place);

  // Missing if the record lacks it.
  Cell operator[](std::string_view key) const;
  Cell first_of(std::initializer_list<std::string_view> keys) const;

 private:
  using Pair = std::pair<std::string_view, std::string_view>;

  const Place* place_;
  std::vector<Pair> pairs_;
};

// 0 if it is missing.
Amount size_in(const Cell& cell);

// Also sets how the job holds its nodes. Nothing if the record names no resource.
std::vector<Task> tasks_of(const Record& record, Job& job, Workload& workload);

}  // namespace berth::torque
