#include "sim/engine/wait_ledger.hpp"

namespace berth {

WaitLedger::WaitLedger(std::size_t jobs, std::size_t accounts, bool single_file, Period counted)
    : single_file_(single_file), counted_(counted), slot_of_(accounts), ticket_of_(jobs) {}

void WaitLedger::join(JobId job, Account account, Time now) {
  std::optional<std::uint32_t>& slot = slot_of_[account];
  if (!slot) {
    slot = static_cast<std::uint32_t>(open_.size());
    ++just_opened_;
    open_.push_back({.account = account, .settled = now});
  }
  OpenAccount& open = open_[*slot];
  settle(open, now);
  ++open.jobs;
  if (spare_tickets_.empty()) {
    spare_tickets_.push_back(static_cast<std::uint32_t>(tickets_.size()));
    tickets_.reserve(ticket_of_.size() + 1);
    tickets_.emplace_back();
  }
  const std::optional<std::uint32_t> earlier = ticket_of_[job];
  Ticket& ticket = tickets_[ticket_of_[job].emplace(earlier.value_or(spare_tickets_.back()))];
  if (!earlier) spare_tickets_.pop_back();
  ticket.account = account;
  for (const Reason reason : kReasons)
    ticket.clocks[reason] = open.clocks[reason] - (earlier ? ticket.clocks[reason] : 0);
}

std::optional<Reason> WaitLedger::leave(JobId job, Time now) {
  if (open_.empty() || !contains(job)) return std::nullopt;
  Ticket& ticket = tickets_[ticket_of_[job].value_or(0)];
  const Account account = std::exchange(ticket.account, kNoAccount);
  const std::uint32_t slot = slot_of_[account].value_or(0);
  OpenAccount& open = open_[slot];
  settle(open, now);
  Reason longest = open.cause.reason;
  for (Time most = 0; const Reason reason : kReasons) {
    const Time waited = ticket.clocks[reason] = open.clocks[reason] - ticket.clocks[reason];
    if (waited > most) longest = reason;
    most = std::max(most, waited);
  }
  if (--open.jobs == 0) {
    open = open_.back();
    slot_of_[open.account] = slot;
    slot_of_[account].reset();
    open_.pop_back();
  }
  return longest;
}

void WaitLedger::settle(OpenAccount& open, Time now) {
  const Time span = counted_.overlap(open.settled, now);
  open.clocks[open.cause.reason] += now - std::exchange(open.settled, now);
  const std::int64_t behind =
      single_file_ && open.jobs > 1 && open.cause.reason != Reason::quota ? open.jobs - 1 : 0;
  PerWaitKind<double>& totals = totals_[open.cause.reason];
  totals[open.cause.kind] += static_cast<double>(span) * static_cast<double>(open.jobs - behind);
  totals[WaitKind::queue_order] += static_cast<double>(span) * static_cast<double>(behind);
}

}  // namespace berth
