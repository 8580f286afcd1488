// A plugin that makes every mistake, one to a policy.
#include <cmath>
#include <stdexcept>

#include <berth/plugin.hpp>

namespace {

using namespace berth::plugin;

Choice fixed(const Instance& /*instance*/, const Node& /*node*/, Values values) {
  return {0, static_cast<std::int32_t>(values[0]), static_cast<std::int32_t>(values[1])};
}

Choice not_a_number(const Instance& /*instance*/, const Node& /*node*/, Values /*values*/) {
  return {NAN};
}

Choice throwing(const Instance& /*instance*/, const Node& /*node*/, Values /*values*/) {
  throw std::runtime_error("out of ideas");
}

}  // namespace

BERTH_PLUGIN(registry) {
  registry.add_placement("fixed", "", fixed, {{"gpu", kAnyDevice}, {"rnic", kAnyDevice}});
  registry.add_placement("nan", "", not_a_number);
  registry.add_placement("throwing", "", throwing);
  registry.add_queue_order("nan", "", [](const Job& /*job*/) -> double { return NAN; });
}
