#include "cli/console.hpp"
#include "scenario/editor_schema.hpp"

namespace berth::cli {

Command schema_command() {
  return {.name = "schema",
          .summary = "Print the JSON Schema of scenarios, for an editor",
          .operand = {},
          .flags = {},
          .examples = "  berth schema > scenario.schema.json",
          .run = [](const Options& /*options*/) { print(scenario_json_schema()); }};
}

}  // namespace berth::cli
