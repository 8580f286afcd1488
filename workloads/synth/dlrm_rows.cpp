// The instances of a synthetic DLRM trace: when they come and go, and what they ask for.
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <queue>
#include <utility>

#include "workloads/synth/dlrm.hpp"

namespace berth::synth {
namespace {

constexpr Seconds kHourSeconds = kHour / kSecond;
constexpr Seconds kDaySeconds = kDay / kSecond;
constexpr Seconds kLastSecond = static_cast<Seconds>(kDlrmDays) * kDaySeconds - 1;

// How far a burst may take demand over the peak, as a share of the peak at scale 1. It does not
// scale, because bursts do not.
constexpr double kBurstAllowance = 0.005;

// The odds of an arrival over the trace: a weight for each day times one for each hour of the day.
class Calendar {
 public:
  Calendar(std::span<const double> by_day, std::span<const double> by_hour) {
    for (const double day : by_day) {
      for (const double hour : by_hour) before_hour_.push_back(before_hour_.back() + day * hour);
    }
  }

  // A time from 0 to `latest`.
  Seconds draw(Seconds latest, Random& random) const {
    const auto last = before_hour_.begin() + latest / kHourSeconds;
    const double target = random.unit() * *(last + 1);
    const auto hour = std::upper_bound(before_hour_.begin(), last + 1, target) - 1;
    const auto start = static_cast<Seconds>(hour - before_hour_.begin()) * kHourSeconds;
    return start + static_cast<Seconds>(random.below(std::min(kHourSeconds, latest - start + 1)));
  }

 private:
  std::vector<double> before_hour_{0};
};

// Creation times in bursts, for instances that are asked for app by app.
class Bursts {
 public:
  Bursts(const RoleModel& role, std::span<const double> by_day)
      : role_(role), calendar_(by_day, role.arrivals_by_hour) {}

  Seconds next(std::uint32_t app, Seconds latest, Random& random) {
    if (left_ == 0 || app != app_) {
      app_ = app;
      left_ = role_.burst_sizes.draw(random);
      time_ = calendar_.draw(kLastSecond, random);
    } else {
      time_ += static_cast<Seconds>(role_.burst_gaps.draw(random));
    }
    --left_;
    // An instance that would outlast the trace if it came with its burst comes alone, earlier.
    return time_ <= latest ? time_ : calendar_.draw(latest, random);
  }

 private:
  const RoleModel& role_;
  Calendar calendar_;
  std::uint32_t app_ = 0;
  std::int64_t left_ = 0;
  Seconds time_ = 0;
};

// Gives one span from each of `count` strata, in random order.
auto spans_of(const Curve& quantiles, std::int64_t count, Random& random) {
  std::vector<double> spans = quantiles.strata(count);
  random.shuffle(std::span(spans));
  return [spans = std::move(spans), used = std::size_t{0}]() mutable {
    return static_cast<Seconds>(std::llround(spans[used++]));
  };
}

// Follows one role's demand through the trace, and deletes instances to hold it down.
class Population {
 public:
  explicit Population(std::span<const Replica> replicas) : replicas_(replicas) {}

  void add(DlrmRow& row) {
    demand_ += demand_of(row);
    if (row.life == Life::retired) retirees_[replicas_[row.replica].app].push_back(&row);
    if (row.deletion) departures_.emplace(*row.deletion, &row);
  }

  void advance_to(Seconds now) {
    now_ = now;
    while (!departures_.empty() && departures_.top().first <= now) depart();
  }

  // Deletes preexisting instances, those of `app` first, while any is left and demand is too high.
  void retire_down_to(double limit, std::uint32_t app) {
    while (demand_ > limit && !retirees_.empty()) {
      auto entry = retirees_.lower_bound(app);
      if (entry == retirees_.end()) entry = retirees_.begin();
      DlrmRow& row = *entry->second.back();
      entry->second.pop_back();
      if (entry->second.empty()) retirees_.erase(entry);
      row.deletion = now_;
      demand_ -= demand_of(row);
    }
  }

  // The same for transient instances, those nearest to their end first.
  void cut_short_down_to(double limit) {
    while (demand_ > limit && !departures_.empty()) {
      DlrmRow& row = depart();
      row.deletion = now_;
      if (row.scheduled > now_) row.scheduled = now_;
    }
  }

 private:
  using Departure = std::pair<Seconds, DlrmRow*>;  // ties go by position in the one array of rows

  double demand_of(const DlrmRow& row) const {
    const Replica& replica = replicas_[row.replica];
    return replica.role->gpus > 0 ? replica.role->gpus : replica.profile->cores;
  }

  DlrmRow& depart() {
    DlrmRow& row = *departures_.top().second;
    departures_.pop();
    demand_ -= demand_of(row);
    return row;
  }

  std::span<const Replica> replicas_;
  std::map<std::uint32_t, std::vector<DlrmRow*>> retirees_;  // by app; none is empty
  std::priority_queue<Departure, std::vector<Departure>, std::greater<>> departures_;
  Seconds now_ = 0;
  double demand_ = 0;
};

// Sets the times of the instances that are not preexisting. `rows` are all those of `role`, with
// each app's together.
void time_arrivals(std::span<DlrmRow> rows, std::span<const Replica> replicas,
                   const RoleModel& role, Random& random) {
  const std::int64_t transient = std::ranges::count(rows, Life::transient, &DlrmRow::life);
  const std::int64_t lasting = std::ranges::count(rows, Life::lasting, &DlrmRow::life);
  auto next_delay = spans_of(role.delays, transient + lasting, random);
  auto next_runtime = spans_of(role.runtimes, transient, random);
  Bursts transient_bursts(role, role.transient_by_day);
  Bursts lasting_bursts(role, role.lasting_by_day);

  for (DlrmRow& row : rows) {
    if (row.life != Life::lasting && row.life != Life::transient) continue;
    const bool is_transient = row.life == Life::transient;
    const Seconds delay = next_delay();
    const Seconds runtime = is_transient ? std::min(next_runtime(), kLastSecond - delay) : 0;
    Bursts& bursts = is_transient ? transient_bursts : lasting_bursts;
    const Seconds creation =
        bursts.next(replicas[row.replica].app, kLastSecond - delay - runtime, random);
    row.creation = creation;
    row.scheduled = creation + delay;
    if (is_transient) row.deletion = creation + delay + runtime;
  }
}

// Sets the deletion times of the retired instances of `role`. Real demand is far smoother than
// independent arrivals and deletions would make it, so an old instance goes when a new one takes
// demand over the role's ceiling. `rows` are in order of creation, and may be of any role.
void time_retirements(std::span<DlrmRow> rows, std::span<const Replica> replicas,
                      const RoleModel& role, double scale) {
  const double hard_limit = (scale + kBurstAllowance) * role.demand_ceiling.highest();
  Population population(replicas);
  for (DlrmRow& row : rows) {
    const Replica& replica = replicas[row.replica];
    if (replica.role != &role) continue;
    population.add(row);
    if (!row.creation) continue;
    const double day = static_cast<double>(*row.creation) / kDaySeconds;
    population.advance_to(*row.creation);
    population.retire_down_to(scale * role.demand_ceiling.at(day), replica.app);
    population.cut_short_down_to(hard_limit);
  }
  population.advance_to(kLastSecond);
  population.retire_down_to(0, 0);
}

// How far an app's rank by size may stray in each role, as a share of all apps. This gives the real
// rank correlation between an app's two sizes.
constexpr double kRankSpread = 0.55;

// No app is quite without instances of any one Life.
constexpr double kLeastBias = 0.02;

std::vector<double> heights(std::span<const Bar> bars) {
  std::vector<double> instances(bars.size());
  std::ranges::transform(bars, instances.begin(), &Bar::instances);
  return instances;
}

std::vector<double> heights(std::span<const Profile> profiles) {
  std::vector<double> instances(profiles.size());
  for (std::size_t index = 0; index < profiles.size(); ++index) {
    for (const Bar& disk : profiles[index].disks_gib) instances[index] += disk.instances;
  }
  return instances;
}

// The instances of one role in one app.
struct Deployment {
  std::uint32_t app;
  std::int64_t size;
};

// Largest first, since only full urns can give a large deployment one profile and one cap.
std::vector<Deployment> deployments(const RoleModel& role, std::int64_t instances,
                                    std::span<const std::uint32_t> apps_by_size, Random& random) {
  const std::int64_t count = std::ssize(apps_by_size);
  std::vector<double> beyond_first = role.app_sizes.strata(count);
  for (double& size : beyond_first) size -= 1;
  std::vector<std::int64_t> sizes = apportion(instances - count, beyond_first);
  std::ranges::sort(sizes, std::greater{});

  std::vector<std::pair<double, std::uint32_t>> ranked;
  for (const std::uint32_t app : apps_by_size) {
    const double stray = kRankSpread * static_cast<double>(count) * random.unit();
    ranked.emplace_back(static_cast<double>(ranked.size()) + stray, app);
  }
  std::ranges::sort(ranked);

  std::vector<Deployment> result(count);
  for (std::int64_t rank = 0; rank < count; ++rank) {
    result[rank] = {.app = ranked[rank].second, .size = sizes[rank] + 1};
  }
  return result;
}

// Deals a role's quotas of requests, caps and lives out to its deployments, as rows of a table.
class Dealer {
 public:
  Dealer(DlrmTable& table, const RoleModel& role, std::int64_t instances)
      : table_(table),
        role_(role),
        caps_(instances, heights(role.caps)),
        profiles_(instances, heights(role.profiles)) {
    std::map<std::int32_t, std::int64_t> instances_by_cores;
    for (std::size_t index = 0; index < role.profiles.size(); ++index) {
      disks_.emplace_back(profiles_.left(index), heights(role.profiles[index].disks_gib));
      instances_by_cores[role.profiles[index].cores] += profiles_.left(index);
    }
    for (const LivesOfSize& size : role.lives) {
      lives_.try_emplace(size.cores, instances_by_cores[size.cores], size.instances);
    }
  }

  void deal(const Deployment& deployment, Random& random) {
    // A deployment has one cap, even if that overdraws the quota.
    const std::int32_t cap = role_.caps[caps_.take_alike(deployment.size, random).kind].value;

    // Some apps are old and stable, some are new, and some keep replacing their instances.
    std::array<double, kLives> life_bias{};
    for (double& bias : life_bias) {
      const double unit = random.unit();
      bias = kLeastBias + unit * unit;
    }

    for (std::int64_t wanted = deployment.size; wanted > 0;) {
      const Urn::Handful alike = profiles_.take_alike(wanted, random);
      wanted -= alike.count;
      const Profile& profile = role_.profiles[alike.kind];
      Urn& lives = lives_.at(profile.cores);
      for (std::int64_t without_disk = alike.count; without_disk > 0;) {
        const Urn::Handful disk = disks_[alike.kind].take_alike(without_disk, random);
        without_disk -= disk.count;
        const auto replica = static_cast<std::uint32_t>(table_.replicas.size());
        table_.replicas.push_back({.role = &role_,
                                   .profile = &profile,
                                   .app = deployment.app,
                                   .disk_gib = profile.disks_gib[disk.kind].value,
                                   .cap = cap});
        for (std::int64_t made = 0; made < disk.count; ++made) {
          table_.rows.push_back({replica, static_cast<Life>(lives.take_one(life_bias, random))});
        }
      }
    }
  }

 private:
  DlrmTable& table_;
  const RoleModel& role_;
  Urn caps_;
  Urn profiles_;
  std::vector<Urn> disks_;             // by profile
  std::map<std::int32_t, Urn> lives_;  // by cores
};

std::vector<DlrmRow> by_creation(std::span<const DlrmRow> rows) {
  // Keys sort faster than rows, and no two are equal.
  std::vector<std::uint64_t> keys;
  keys.reserve(rows.size());
  std::vector<DlrmRow> sorted;
  sorted.reserve(rows.size());
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (const std::optional<Seconds> creation = rows[index].creation) {
      keys.push_back(static_cast<std::uint64_t>(*creation) << 32U | index);
    } else {
      sorted.push_back(rows[index]);
    }
  }
  std::ranges::sort(keys);
  for (const std::uint64_t key : keys) sorted.push_back(rows[static_cast<std::uint32_t>(key)]);
  return sorted;
}

}  // namespace

DlrmTable dlrm_table(double scale, std::uint64_t seed) {
  Random random(seed, Stream::synthesis);
  std::vector<std::uint32_t> apps_by_size(std::max(1LL, std::llround(scale * kDlrmApps)));
  std::iota(apps_by_size.begin(), apps_by_size.end(), 0U);
  random.shuffle(std::span(apps_by_size));

  const auto& [cn, hn] = dlrm_roles();
  const std::int64_t all = std::llround(scale * (cn.instances + hn.instances));
  const std::int64_t cn_count = std::llround(scale * cn.instances);
  DlrmTable table;
  table.rows.reserve(all);
  for (const auto& [role, count] : {std::pair{&cn, cn_count}, std::pair{&hn, all - cn_count}}) {
    Dealer dealer(table, *role, count);
    for (const Deployment& deployment : deployments(*role, count, apps_by_size, random)) {
      dealer.deal(deployment, random);
    }
    time_arrivals(std::span(table.rows).last(count), table.replicas, *role, random);
  }
  table.rows = by_creation(table.rows);
  for (const RoleModel& role : dlrm_roles())
    time_retirements(table.rows, table.replicas, role, scale);
  return table;
}

}  // namespace berth::synth
