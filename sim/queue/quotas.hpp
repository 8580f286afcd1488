// The GPUs that each user or team holds, against its quota.
#pragma once

#include <vector>

#include "sim/engine/observer.hpp"

namespace berth {

class Quotas {
 public:
  // Keeps a reference to the rules.
  explicit Quotas(const QuotaSettings& rules) : rules_(rules), held_(rules.gpus.size()) {}

  void hold(const JobClass& job, Amount sign) { held_[job.holder] += sign * job.total.gpu; }

  bool is_within(const JobClass& job) const {
    return job.total.gpu == 0 || excess(job.holder) + job.total.gpu <= 0;
  }
  bool forbids(const JobClass& job) const { return !rules_.borrow && !is_within(job); }
  bool forbids_for_ever(const JobClass& job) const {
    return !rules_.borrow && job.total.gpu > rules_.gpus[job.holder];
  }

  std::optional<QuotaState> state_of(const JobClass& job) const {
    if (job.total.gpu == 0 || rules_.gpus[job.holder] == kUnlimited) return std::nullopt;
    return QuotaState{rules_.gpus[job.holder], held_[job.holder]};
  }

  // Negative while the holder is below its quota.
  Amount excess(NameId holder) const { return held_[holder] - rules_.gpus[holder]; }

 private:
  const QuotaSettings& rules_;
  std::vector<Amount> held_;
};

}  // namespace berth
