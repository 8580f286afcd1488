// Joins Philly's utilisation files, which are by machine and minute, to its jobs.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "io/files/input.hpp"
#include "workloads/formats/builder.hpp"

namespace berth::philly {

// A job's time on one GPU, in milliseconds since 1970. The end is not part of it.
struct Hold {
  JobId job = 0;
  Time start = 0;
  Time end = 0;
};

// For each GPU of a machine, by its number.
using MachineHolds = std::vector<std::vector<Hold>>;
using Holds = std::map<std::string, MachineHolds, std::less<>>;

// Streams those of the three utilisation files that `input` has into the jobs' usage.
void join_usage(const Input& input, Holds holds, TraceBuilder& trace);

}  // namespace berth::philly
