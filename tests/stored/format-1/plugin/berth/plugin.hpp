// All that a plugin needs in order to add placement policies and queue orders to berth. It links to
// nothing. Members are only ever added at the end of Instance, Node and Job, and the other structs
// never change, so a plugin that is built against this header loads in every later berth.
//
// Functions must depend on their arguments alone: results are cached, and a sweep calls them from
// many threads. What they are given lasts for the call. What they throw ends the run as an error.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace berth::plugin {

inline constexpr std::uint32_t kInterfaceVersion = 1;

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
  double price;  // of a node-hour; 0 if it has none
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
  std::int64_t submit;    // milliseconds
  std::int64_t estimate;  // milliseconds, by the scenario's estimator; 2^61 if it may never end
  std::int32_t priority;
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

// Asked once, on the job's arrival. The lowest goes first, and of equals the earliest submitted.
using RankFunction = double (*)(const Job& job);

// Copies what it is given. Names are of letters, digits, "-" and "_", and must be new.
class Registry {
 public:
  virtual void add_placement(std::string_view name, std::string_view summary, ScoreFunction score,
                             std::initializer_list<Parameter> parameters = {}) = 0;
  virtual void add_queue_order(std::string_view name, std::string_view summary,
                               RankFunction rank) = 0;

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
