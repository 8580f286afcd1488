// Charges every moment of waiting to a cause, at a cost that does not grow with the queue.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "sim/model/period.hpp"
#include "sim/model/reason.hpp"
#include "sim/model/workload.hpp"

namespace berth {

// Jobs that wait for the same cause share an account, which runs one clock for each reason. A job's
// own waiting is the difference between the clocks when it joins and when it leaves.
class WaitLedger {
 public:
  using Account = std::uint32_t;

  // With more accounts open than this, each instant reviews only this many, in turn.
  static constexpr std::size_t kReviewsPerInstant = 32;

  // In a `single_file`, only one job of an account waits for its cause; the rest are behind it,
  // unless that is a quota. The totals are those within `counted`.
  WaitLedger(std::size_t jobs, std::size_t accounts, bool single_file, Period counted);

  void join(JobId job, Account account, Time now);
  bool contains(JobId job) const {
    const std::optional<std::uint32_t> ticket = ticket_of_[job];
    return ticket && tickets_[*ticket].account != kNoAccount;
  }
  [[gnu::always_inline]] void prefetch(JobId job) const {
    if (const auto ticket = open_.empty() ? std::nullopt : ticket_of_[job]) {
      __builtin_prefetch(&tickets_[*ticket].account);
      __builtin_prefetch(&tickets_[*ticket].clocks[Reason::density]);
      __builtin_prefetch(&tickets_[*ticket].clocks[Reason::scheduler]);
    }
  }

  // Returns what the job has waited on longest, in all its waits; nothing if it is not here.
  std::optional<Reason> leave(JobId job, Time now);

  // For a job that has left, and will not join again.
  void forget(JobId job) {
    if (const auto ticket = std::exchange(ticket_of_[job], std::nullopt))
      spare_tickets_.push_back(*ticket);
  }

  // Calls diagnose(account) for the cause that holds from now on. Must follow join() before time
  // passes or any job leaves. Unless `anything_changed`, only new accounts are looked at.
  template <class Diagnose>
  void review(Time now, bool anything_changed, Diagnose diagnose) {
    const std::size_t older = open_.size() - std::exchange(just_opened_, 0);
    for (std::size_t slot = older; slot < open_.size(); ++slot)
      set_cause(open_[slot], diagnose(open_[slot].account), now);
    if (!anything_changed) return;
    for (std::size_t left = std::min(older, kReviewsPerInstant); left > 0; --left) {
      turn_ = turn_ + 1 < older ? turn_ + 1 : 0;
      set_cause(open_[turn_], diagnose(open_[turn_].account), now);
    }
  }

  // Job-milliseconds; complete once every job has left.
  const PerReason<PerWaitKind<double>>& totals() const { return totals_; }

 private:
  using Clocks = PerReason<Time>;

  static constexpr Account kNoAccount = UINT32_MAX;

  struct Ticket {
    Account account = kNoAccount;
    Clocks
        clocks{};  // the job's waiting so far or, while it is here, the account's clocks less that
  };

  struct OpenAccount {
    Account account = 0;
    WaitCause cause{};
    std::int64_t jobs = 0;
    Time settled = 0;
    Clocks clocks{};
  };

  void settle(OpenAccount& open, Time now);
  void set_cause(OpenAccount& open, WaitCause cause, Time now) {
    if (cause == open.cause) return;
    settle(open, now);
    open.cause = cause;
  }

  bool single_file_;
  Period counted_;
  std::vector<OpenAccount> open_;
  std::vector<std::optional<std::uint32_t>> slot_of_;  // by account: its position in open_
  std::size_t just_opened_ = 0;  // since the last review; they are last in open_
  std::size_t turn_ = 0;
  std::vector<std::optional<std::uint32_t>> ticket_of_;  // by job, once it has joined
  std::vector<Ticket> tickets_;
  std::vector<std::uint32_t> spare_tickets_;
  PerReason<PerWaitKind<double>> totals_;
};

}  // namespace berth
