// The bias phase: racks or pods that already hold an app come before the rest.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/cluster/cluster.hpp"
#include "sim/model/settings.hpp"

namespace berth {

class Locality {
 public:
  struct Presence {
    std::uint32_t domain;
    std::int64_t instances;
  };

  // A node with no location is in no rack and no pod.
  Locality(const Layout& layout, Domain level);

  // `instances` is negative when they leave.
  void count(NameId app, NodeId node, std::int32_t instances);

  // In no particular order; none for a job without an app.
  std::span<const Presence> favoured(NameId app) const { return presence_[app]; }
  std::span<const Slot> members(std::uint32_t domain) const { return members_[domain]; }

  std::optional<std::uint32_t> domain_at(NodeId node) const {
    const auto& location = fleet_.nodes[node].location;
    return location ? std::optional(domain_of(*location)) : std::nullopt;
  }

  // The domains to try for a job that is to stay within one, in order.
  std::vector<std::uint32_t> homes_for(const JobClass& job, const Cluster& cluster) const;

 private:
  std::uint32_t domain_of(const Location& location) const {
    return level_ == Domain::rack ? location.rack : location.pod;
  }

  const Fleet& fleet_;
  Domain level_;
  std::vector<std::vector<Slot>> members_;       // by domain
  std::vector<std::vector<Presence>> presence_;  // by app
};

}  // namespace berth
