#include "sim/engine/wait_ledger.hpp"

namespace berth {

WaitLedger::WaitLedger(std::size_t jobs, std::size_t accounts, bool single_file, Period counted)
    : single_file_(single_file), counted_(counted), slot_of_(accounts), ticket_of_(jobs) {}

void WaitLedger::join(JobId job, Account account, Time now, const Clocks& so_far) {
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
    tickets_.reserve(ticket_of_.size());
    tickets_.emplace_back();
  }
  ticket_of_[job] = spare_tickets_.back();
  Ticket& ticket = tickets_[spare_tickets_.back()];
  ticket.account = account;
  for (const Reason reason : kReasons) ticket.clocks[reason] = open.clocks[reason] - so_far[reason];
  spare_tickets_.pop_back();
}

WaitLedger::Clocks WaitLedger::withdraw(JobId job, Time now) {
  spare_tickets_.push_back(std::exchange(ticket_of_[job], std::nullopt).value_or(0));
  const Ticket& ticket = tickets_[spare_tickets_.back()];
  const std::uint32_t slot = slot_of_[ticket.account].value_or(0);
  OpenAccount& open = open_[slot];
  settle(open, now);
  Clocks waited;
  for (const Reason reason : kReasons) waited[reason] = open.clocks[reason] - ticket.clocks[reason];

  if (--open.jobs == 0) {
    open = open_.back();
    slot_of_[open.account] = slot;
    slot_of_[ticket.account].reset();
    open_.pop_back();
  }
  return waited;
}

std::optional<Reason> WaitLedger::leave(JobId job, Time now) {
  if (open_.empty()) return std::nullopt;
  const std::optional<std::uint32_t> ticket = ticket_of_[job];
  if (!ticket) return std::nullopt;
  const Reason latest = open_[slot_of_[tickets_[*ticket].account].value_or(0)].cause.reason;
  const Clocks waited = withdraw(job, now);
  const Reason longest =
      std::ranges::max(kReasons, {}, [&](Reason reason) { return waited[reason]; });
  return waited[longest] > 0 ? longest : latest;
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
