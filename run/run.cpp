#include "run/run.hpp"

#include <algorithm>

#include "base/version.hpp"

namespace berth {

std::vector<std::string> Run::caveats() const {
  std::vector<std::string> all;
  if (trace->synthetic) all.emplace_back("Synthetic data");
  if (trace->format == "dlrm" || std::ranges::count(trace->parts, "dlrm", &TracePart::format) > 0)
    all.emplace_back("Assumed fleet: the DLRM trace has no node list");
  if (scenario.scheduler.recorded_latency) all.emplace_back("Start latency is calibrated");
  return all;
}

Provenance Run::provenance() const {
  return {std::string(version()), trace->sha256, nodes_sha256, others_sha256};
}

}  // namespace berth
