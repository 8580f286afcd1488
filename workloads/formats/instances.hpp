// Turns what a log says of a job in all into what it held and used on each of its nodes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "workloads/trace.hpp"

namespace berth {

// Appends the tasks of `nodes` instances, which add up to `total` exactly. They are as alike as
// whole cores and GPUs allow: the first ones get what does not divide. With `gpu_grain` at 1, GPUs
// are shares, and divide too.
void spread_over(std::int64_t nodes, const Shape& total, Workload& workload,
                 std::vector<Task>& tasks, Amount gpu_grain = kWholeGpu);

// The use of each instance, from that of the whole job. Unlike instances share it as they share the
// request.
Usage usage_by_instance(const Usage& total, const Workload& workload, JobId id);

// Slurm does not record --exclusive, but gives such a job all cores and GPUs of its nodes.
class WholeNodes {
 public:
  struct Size {
    Resources total{};
    std::int64_t nodes = 0;
  };

  void note(JobId job, const Size& given, const Size& asked);
  // Once all jobs are there.
  void mark_exclusive(Workload& workload) const;

 private:
  std::vector<JobId> with_more_gpus_;
  std::vector<JobId> with_more_cores_;
};

}  // namespace berth
