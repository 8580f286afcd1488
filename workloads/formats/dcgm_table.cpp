#include "workloads/formats/dcgm_table.hpp"

#include <algorithm>
#include <string>

namespace berth {
namespace {

TableLayout dcgm_layout() { return {.columns = {"id_job", "avgsmutilization_pct"}}; }

}  // namespace

const Member* find_dcgm(const Input& input) {
  if (const Member* named = input.find("dcgm.csv")) return named;
  const auto found = std::ranges::find_if(input.members(), [](const Member& member) {
    return find_header(member, dcgm_layout()).lacking.empty();
  });
  return found != input.members().end() ? &*found : nullptr;
}

DcgmTable::DcgmTable(const Member& member, const Workload& log) : Table(member, dcgm_layout()) {
  for (JobId id = 0; const Job& job : log.jobs()) {
    // The runs of a requeued job are named ID, ID#2 and so on.
    JobId& owner = jobs_.emplace(std::stoll(job.name), id).first->second;
    if (log.statuses[job.recorded.status] == "COMPLETED") owner = id;
    ++id;
  }
}

std::optional<JobId> DcgmTable::job() const {
  const auto found = jobs_.find((*this)[id_].integer());
  return found != jobs_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<double> DcgmTable::peak_memory_gib() const {
  const std::optional<double> bytes = (*this)[bytes_].optional_measurement();
  return bytes ? std::optional(*bytes * kInBytes.scale / kGiB) : std::nullopt;
}

}  // namespace berth
