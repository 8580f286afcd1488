// All that a plugin needs in order to add schedulers, placement policies and queue orders to berth.
// It links to nothing. Members are only ever added at the end of Instance, Node, Job, Changes,
// Cluster and Registry, and the other types never change, so a plugin that is built against this
// header loads in every later berth.
//
// Functions must depend on their arguments alone: results are cached, and a sweep calls them from
// many threads. Only a Scheduler may keep state, since each run has its own. What they are given
// lasts for the call. What they throw ends the run as an error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace berth::plugin {

inline constexpr std::uint32_t kInterfaceVersion = 2;

// Times are in milliseconds. This one stands for a job that may never end.
inline constexpr std::int64_t kForever = std::int64_t{1} << 61;

struct Amounts {
  std::int64_t cpu;     // milli-cores
  std::int64_t memory;  // MiB
  std::int64_t disk;    // MiB
  std::int64_t gpu;     // 1000 is one device
  std::int64_t rdma;    // 100 is one RNIC
};

struct Instance {
  Amounts request;          // above one GPU, rounded up to whole ones
  std::int64_t gpu_memory;  // MiB on each GPU that it uses
  std::string_view role;
};

struct Node {
  Amounts capacity;  // 0 if the node has none of a resource, or it is not modelled
  Amounts free;      // likewise

  // What is free on each device. GPU memory is empty if it is not modelled.
  std::span<const std::int32_t> gpus;
  std::span<const std::int32_t> rnics;
  std::span<const std::int32_t> gpu_memory;

  std::string_view pool;
  std::string_view gpu_model;
  double price;            // of a node-hour; 0 if it has none
  bool is_closed = false;  // it is absent, drained or out, and has nothing free
};

// Leaves the device to berth, which takes the fullest that holds the share.
inline constexpr std::int32_t kAnyDevice = -1;

struct Choice {
  double score = 0;  // the highest wins; finite, and told apart to about 7 digits

  // For a share of one GPU or RNIC: the position of a device that has it free.
  std::int32_t gpu = kAnyDevice;
  std::int32_t rnic = kAnyDevice;
};

struct Job {
  std::string_view name;
  std::string_view app;
  std::string_view role;
  std::string_view user;
  std::string_view group;
  std::string_view team;
  Amounts total;  // of all its instances
  std::int64_t instances;
  std::int64_t submit;
  std::int64_t estimate;  // by the scenario's estimator, or kForever
  std::int32_t priority;
  bool is_service = false;  // it lives until it is deleted, however long it has run
  std::int64_t time_limit = kForever;
  std::int64_t eligible = 0;  // when it joined the queue, at or after its submission
  std::string_view partition{};
  std::string_view qos{};
  bool one_per_node = false;  // no two of its instances may share a node
  bool is_exclusive = false;  // no other job may share its nodes
};

// A number that scenarios can set and sweep, beside the policy's name.
struct Parameter {
  std::string_view name;
  double preset = 0;
  double min = -1e9;
  double max = 1e9;
};

// The values of a policy's parameters, in their order.
using Values = std::span<const double>;

// Asked only about nodes that have room for the instance.
using ScoreFunction = Choice (*)(const Instance& instance, const Node& node, Values values);

// Asked when the job joins the queue. The lowest goes first, and of equals the first eligible.
using RankFunction = double (*)(const Job& job);

using JobId = std::uint32_t;   // position in the trace
using NodeId = std::uint32_t;  // position in the fleet; a pooled fleet is node 0

// What has happened since the last call. Jobs that have left can be asked about during this one.
struct Changes {
  std::span<const JobId> arrived;
  std::span<const JobId> finished;   // or given up, after too many failures
  std::span<const JobId> cancelled;  // deleted while they waited
  std::span<const JobId> evicted;    // by the failure of a node; they wait again
};

// A run as it stands, and what a scheduler can do to it. Each action takes effect at once. One that
// is invalid changes nothing, and throws an exception that names the scheduler.
class Cluster {
 public:
  virtual std::int64_t now() const = 0;

  // In the order in which they last began to wait, or to run.
  virtual std::vector<JobId> waiting(std::size_t limit = SIZE_MAX) const = 0;
  virtual std::vector<JobId> running() const = 0;

  virtual Job job(JobId job) const = 0;
  virtual std::vector<Instance> instances(JobId job) const = 0;
  virtual std::vector<NodeId> nodes_of(JobId job) const = 0;  // by instance; none unless it runs
  virtual std::int64_t run_time(JobId job) const = 0;         // on nodes, in all its attempts
  virtual std::int64_t work_done(JobId job) const = 0;        // as run time at speed 1
  virtual std::int64_t remaining(JobId job) const = 0;        // by its estimate, with restart costs

  virtual std::size_t node_count() const = 0;
  virtual Node node(NodeId node) const = 0;

  // Starts a waiting job where the scenario's placement policy would, or on `nodes`: one for each
  // instance, or one for them all. start() is for a job that must fit.
  virtual bool try_start(JobId job, std::span<const NodeId> nodes = {}) = 0;
  virtual void start(JobId job, std::span<const NodeId> nodes = {}) = 0;

  // The running job keeps its work, waits, and pays the scenario's `restart_cost` when it resumes.
  virtual void suspend(JobId job) = 0;

  // The waiting job leaves for good.
  virtual void drop(JobId job) = 0;

  // The running job works at this speed until it stops. Each attempt begins at speed 1.
  virtual void set_speed(JobId job, double speed) = 0;

  // The time must be later than now. A run in which no job waits or will end does not go on for it.
  virtual void wake_at(std::int64_t time) = 0;
  virtual void cancel_wake(std::int64_t time) = 0;

 protected:
  ~Cluster() = default;
};

class Scheduler {
 public:
  virtual ~Scheduler() = default;

  // Called at time 0, after each instant's events, and when it has asked to be woken.
  virtual void on_instant(const Changes& changes, Cluster& cluster) = 0;
};

// Called once for each run. The values outlive the scheduler.
using MakeScheduler = std::unique_ptr<Scheduler> (*)(Values values);

// For a scheduler that is constructed from its Values: add_scheduler(name, summary,
// make_scheduler<Mine>).
template <class Kind>
std::unique_ptr<Scheduler> make_scheduler(Values values) {
  return std::make_unique<Kind>(values);
}

// Copies what it is given. Names are of letters, digits, "-" and "_", and must be new.
class Registry {
 public:
  virtual void add_placement(std::string_view name, std::string_view summary, ScoreFunction score,
                             std::initializer_list<Parameter> parameters = {}) = 0;
  virtual void add_queue_order(std::string_view name, std::string_view summary,
                               RankFunction rank) = 0;
  virtual void add_scheduler(std::string_view name, std::string_view summary, MakeScheduler make,
                             std::initializer_list<Parameter> parameters = {}) = 0;

 protected:
  ~Registry() = default;
};

}  // namespace berth::plugin

// Begins the function that berth calls when it loads the library:
//   BERTH_PLUGIN(registry) { registry.add_placement(...); }
// NOLINTBEGIN(bugprone-macro-parentheses)
#define BERTH_PLUGIN(registry)                                                     \
  extern "C" [[gnu::visibility("default")]] std::uint32_t berth_plugin_version() { \
    return ::berth::plugin::kInterfaceVersion;                                     \
  }                                                                                \
  extern "C" [[gnu::visibility("default")]] void berth_plugin(::berth::plugin::Registry& registry)
// NOLINTEND(bugprone-macro-parentheses)
