// Finds a scenario's text, and takes it through overrides, checks and typing.
#include "scenario/scenario.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "embedded/scenarios.hpp"
#include "io/files/stream.hpp"
#include "io/results/manifest.hpp"
#include "scenario/keys/check.hpp"
#include "scenario/keys/sections.hpp"
#include "scenario/plugins.hpp"
#include "scenario/tree/draft.hpp"
#include "scenario/tree/setting.hpp"
#include "scenario/tree/yaml.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestScenario = std::size_t{1} << 20U;

InputError not_a_scenario(const std::string& name, std::string_view found) {
  return InputError{
      fmt::format("{}: found {}, expected a scenario in YAML; to replay a trace, name it in a "
                  "scenario, or with --set workload.trace=FILE",
                  printable(name), found)};
}

std::string read_scenario(const std::string& name) {
  if (const fs::path stored = fs::path(name) / "scenario.yaml"; fs::exists(stored)) {
    throw InputError(fmt::format("{}: found a folder, expected a scenario; did you mean '{}'?",
                                 printable(name), printable(stored.string())));
  }
  if (fs::is_directory(name)) throw not_a_scenario(name, "a folder");
  std::ifstream file(name, std::ios::binary);
  if (!file)
    throw InputError(fmt::format("{}: cannot be read: {}", printable(name),
                                 std::generic_category().message(errno)));
  std::string text;
  for (std::array<char, 4096> chunk{}; file.read(chunk.data(), chunk.size()).gcount() > 0;) {
    text.append(chunk.data(), file.gcount());
    if (text.size() > kLargestScenario)
      throw not_a_scenario(name, "a file beyond the limit of 1 MiB");
  }
  return read_at_least(*as_text(stream_of(std::move(text)), printable(name)), std::string::npos);
}

Draft parse_draft(const std::string& name, const std::string& text, const fs::path& folder = "") {
  Draft draft{.folder = folder};
  draft.root = parse_yaml(text, std::make_shared<SettingSource>(SettingSource{name, {folder}}),
                          draft.problems)
                   .value_or(Setting{});
  draft.problems.throw_if_any();
  if (draft.root.kind == Setting::Kind::scalar) throw not_a_scenario(name, "text without keys");
  return draft;
}

// The other keys cannot be judged until the plugins have added their policies. Null if
// they cannot.
std::shared_ptr<const Registry> policies_for(const Setting& root, const Key& schema,
                                             Problems& problems) {
  const Key* key = schema.find("plugins");
  if (!root["plugins"] || key == nullptr) return built_in_policies();
  const std::size_t known_problems = problems.size();
  const auto policies = load_plugins(check(root["plugins"], *key, problems), problems);
  return problems.size() == known_problems ? policies : nullptr;
}

// Format 1 had `oracle` for its default, and a sweep over kinds was stored without its defaults.
void keep_stored_estimator(Setting& root, const Registry& policies, Problems& problems) {
  const Setting& provenance = root[keys::kProvenance];
  const Setting& scheduler = root["scheduler"];
  if (!provenance["berth"] || provenance["format"] || scheduler["estimator"]) return;
  const auto kind = std::ranges::find(policies.kinds, scheduler["kind"].text, &SchedulerInfo::name);
  if (kind == policies.kinds.end() || !kind->uses_estimator) return;
  set_value(root, "scheduler.estimator", {Setting::Kind::scalar, "", "oracle", {}, root.origin},
            problems);
}

Scenario finish(Draft draft, std::span<const std::string> overrides, const Key& schema) {
  for (const std::string& assignment : overrides)
    apply_override(draft.root, assignment, draft.folder, draft.problems);
  Scenario scenario = settle(std::move(draft.root), draft.problems, schema);
  draft.problems.throw_if_any();
  return scenario;
}

bool is_about_workload(std::string_view section) {
  return section == "seed" || section == "workload";
}

Key workload_schema() {
  Key schema = scenario_schema();
  std::erase_if(schema.children,
                [](const Key& section) { return !is_about_workload(section.name); });
  return schema;
}

}  // namespace

std::vector<fs::path> WorkloadSpec::files() const {
  std::vector<fs::path> all;
  for (const WorkloadSpec& part : parts.empty() ? std::span(this, 1) : std::span(parts)) {
    if (!part.synthetic) all.push_back(part.trace.path);
  }
  return all;
}

bool WorkloadSpec::is_seeded() const {
  return synthetic || std::ranges::any_of(parts, &WorkloadSpec::is_seeded);
}

std::vector<fs::path> Scenario::inputs() const {
  std::vector<fs::path> all = other_inputs;
  std::ranges::copy(workload.files(), std::back_inserter(all));
  if (cluster.nodes) all.push_back(*cluster.nodes);
  if (cluster.topology && cluster.topology->file) all.push_back(cluster.topology->file->value);
  return all;
}

// A folder does not hide a bundled scenario: it may well be that scenario's own results.
Draft read_draft(const std::string& name) {
  std::error_code ignored;
  const fs::file_status status = fs::status(name, ignored);
  const auto bundled = embedded::scenarios().find(name + ".yaml");
  if (bundled != embedded::scenarios().end() && !fs::is_regular_file(status))
    return parse_draft(name, std::string(bundled->second));
  if (fs::exists(status))
    return parse_draft(name, read_scenario(name), fs::path(name).parent_path());

  const std::vector<BundledScenario> all = bundled_scenarios();
  const std::vector<std::string_view> names = keys::names_in(all);
  throw InputError(
      fmt::format("{}: there is no such file; expected a scenario in YAML, or a bundled one that "
                  "`berth list` shows{}",
                  printable(name), did_you_mean(fs::path(name).stem().string(), names)));
}

Scenario settle(Setting root, Problems& problems, const Key& schema) {
  const bool has_sweep = root.erase("sweep") > 0;
  root.erase("plan");
  const auto policies = policies_for(root, schema, problems);
  if (!policies) return {};
  if (schema.find("scheduler") != nullptr) keep_stored_estimator(root, *policies, problems);
  Scenario scenario{.has_sweep = has_sweep, .scheduler = {.policies = policies}};
  scenario.document =
      Document(policies == built_in_policies() ? check(root, schema, problems)
                                               : check(root, scenario_schema(policies), problems));
  keys::Keys::fill(scenario.document.tree(), "", problems,
                   [&](keys::Keys& keys) { declare_scenario(keys, scenario); });
  return scenario;
}

std::string result_name(const std::string& name) {
  const fs::path file = name;
  if (file.stem() != "scenario" || !fs::exists(file.parent_path() / kManifest)) return file.stem();
  // Every result folder has a file of this name, so its folder tells them apart.
  return fs::weakly_canonical(fs::absolute(name)).parent_path().filename().string() + "-again";
}

Scenario load_scenario(const std::string& name, std::span<const std::string> overrides) {
  Scenario scenario = finish(read_draft(name), overrides, scenario_schema());
  scenario.name = result_name(name);
  return scenario;
}

Scenario load_stored_scenario(const fs::path& file) {
  Draft draft = read_draft(file);
  check_stored_plugins(draft.root, file);
  Scenario scenario = finish(std::move(draft), {}, scenario_schema());
  scenario.name = result_name(file);
  return scenario;
}

Scenario parse_scenario(const std::string& text, std::span<const std::string> overrides) {
  return finish(parse_draft("scenario", text), overrides, scenario_schema());
}

WorkloadSpec load_workload_of(const std::string& name, std::span<const std::string> overrides) {
  Draft draft = read_draft(name);
  // The other sections are not needed, so they may be absent or name files that are.
  std::erase_if(draft.root.children, [](const Setting& section) {
    return !is_about_workload(section.key) && scenario_schema().find(section.key) != nullptr;
  });
  return finish(std::move(draft), overrides, workload_schema()).workload;
}

WorkloadSpec load_workload(std::string_view key, const std::string& value,
                           std::span<const std::string> overrides) {
  const Origin command_line{
      std::make_shared<SettingSource>(SettingSource{"command line", {""}, true})};
  Draft draft{.root = {.origin = command_line}};
  set_value(draft.root, key, {Setting::Kind::scalar, "", value, {}, command_line}, draft.problems);
  return finish(std::move(draft), overrides, workload_schema()).workload;
}

std::vector<BundledScenario> bundled_scenarios() {
  std::vector<BundledScenario> all;
  for (const auto& [file, text] : embedded::scenarios()) {
    // Each begins with a comment of one line that says what it is.
    all.push_back({fs::path(file).stem(), std::string(trimmed(text.substr(1, text.find('\n'))))});
  }
  return all;
}

}  // namespace berth
