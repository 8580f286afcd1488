#include "scenario/plugins.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <filesystem>
#include <span>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/shared_library.hpp"
#include "base/text.hpp"
#include "io/files/sha256.hpp"
#include "policies/plugins/adapters.hpp"
#include "policies/registry.hpp"
#include "scenario/keys/sections.hpp"
#include "scenario/schema.hpp"

namespace berth {
namespace {

// Plugins that are built already rely on these layouts.
static_assert(sizeof(plugin::Amounts) == 40 && sizeof(plugin::Choice) == 16 &&
              sizeof(plugin::Parameter) == 40);

// The registry points into the texts.
struct Loaded {
  Registry registry;
  std::deque<std::string> texts;
};

void check_name(std::string_view name, bool is_taken) {
  const auto is_allowed = [](char byte) {
    return is_letter_or_digit(byte) || byte == '-' || byte == '_';
  };
  if (name.empty() || !std::ranges::all_of(name, is_allowed)) {
    throw InputError(
        fmt::format("found the name {}, expected letters, digits, '-' and '_'", in_quotes(name)));
  }
  if (is_taken)
    throw InputError(fmt::format("found the name {}, which is already taken", in_quotes(name)));
}

class Registrar final : public plugin::Registry {
 public:
  Registrar(Loaded& loaded, const std::filesystem::path& library)
      : loaded_(loaded), library_(library.filename()) {}

  void add_placement(std::string_view name, std::string_view summary, plugin::ScoreFunction score,
                     std::initializer_list<plugin::Parameter> parameters) override {
    check_policy(name, loaded_.registry.placements, score != nullptr);
    PlacementInfo info{keep(name), keep(summary), checked(parameters, {"name"})};
    info.make = [title = title_of(name), score](const PolicyInputs& inputs, Backend /*backend*/) {
      return adapt_placement(title, score, inputs);
    };
    loaded_.registry.placements.push_back(std::move(info));
  }

  void add_queue_order(std::string_view name, std::string_view summary,
                       plugin::RankFunction rank) override {
    check_policy(name, loaded_.registry.queues, rank != nullptr);
    loaded_.registry.queues.push_back(
        {keep(name), keep(summary), adapt_queue_order(title_of(name), rank)});
  }

  void add_scheduler(std::string_view name, std::string_view summary, plugin::MakeScheduler make,
                     std::initializer_list<plugin::Parameter> parameters) override {
    check_policy(name, loaded_.registry.kinds, make != nullptr);
    loaded_.registry.kinds.push_back(
        {.name = keep(name),
         .summary = keep(summary),
         .parameters = checked(parameters, scheduler_key_names()),
         .make = [title = title_of(name, "scheduler"), make](const SchedulerSpec& spec) {
           return adapt_scheduler(title, make, spec.kind_parameters);
         }});
  }

 private:
  std::vector<Parameter> checked(std::initializer_list<plugin::Parameter> parameters,
                                 std::vector<std::string_view> taken) {
    std::vector<Parameter> all;
    for (const auto& [key, preset, min, max] : parameters) {
      check_name(key, std::ranges::count(taken, key) > 0);
      taken.push_back(key);
      const bool is_within = min <= preset && preset <= max;
      if (!std::isfinite(preset) || !is_within) {
        throw InputError(fmt::format("parameter {}: found the preset {}, expected {} to {}",
                                     in_quotes(key), preset, min, max));
      }
      all.push_back({keep(key), preset, min, max, "a parameter of the plugin"});
    }
    return all;
  }

  template <class Info>
  static void check_policy(std::string_view name, const std::vector<Info>& known,
                           bool has_function) {
    check_name(name, std::ranges::count(known, name, &Info::name) > 0);
    if (!has_function)
      throw InputError(fmt::format("found no function for {}, expected one", in_quotes(name)));
  }

  std::string_view keep(std::string_view text) { return loaded_.texts.emplace_back(text); }
  std::string title_of(std::string_view name, std::string_view noun = "policy") const {
    return fmt::format("the {} {} of the plugin {}", noun, in_quotes(name), in_quotes(library_));
  }

  Loaded& loaded_;
  std::string library_;
};

template <class Function>
Function* function_in(const std::string& path, const char* name) try {
  return reinterpret_cast<Function*>(find_symbol(path, name, Binding::now));
} catch (const std::runtime_error& error) {
  throw InputError(fmt::format("cannot be loaded: {}", error.what()));
}

void load(const std::string& path, Loaded& loaded) {
  auto* const version = function_in<std::uint32_t()>(path, "berth_plugin_version");
  auto* const entry = function_in<void(plugin::Registry&)>(path, "berth_plugin");
  if (version == nullptr || entry == nullptr)
    throw InputError("found a library without BERTH_PLUGIN, expected a plugin for berth");
  if (version() > plugin::kInterfaceVersion) {
    throw InputError(fmt::format(
        "found version {} of the plugin interface, expected at most {}; it needs a later berth",
        version(), plugin::kInterfaceVersion));
  }
  Registrar registrar(loaded, path);
  entry(registrar);
}

// A hash proves nothing if the folder's author chose the library too. berth stores a plugin by its
// whole path, with no link among the folders, and never keeps one in a result.
std::string_view why_foreign(const std::filesystem::path& plugin,
                             const std::filesystem::path& scenario) {
  namespace fs = std::filesystem;
  struct stat status{};
  if (stat(scenario.c_str(), &status) != 0 || status.st_uid != geteuid())
    return "the folder is another user's";
  if (!plugin.is_absolute() || fs::weakly_canonical(plugin.parent_path()) != plugin.parent_path())
    return "its path is not as berth stores it";
  const fs::path folder = fs::canonical(fs::absolute(scenario).parent_path());
  return *plugin.lexically_relative(folder).begin() == ".." ? "" : "it came with the folder";
}

std::string_view why_changed(const std::filesystem::path& plugin, std::string_view hashes) {
  if (hashes.empty()) return "the run stored no hash of it";
  if (!std::filesystem::is_regular_file(plugin)) return "there is no such file";
  return hashes.find(sha256(*open_file(plugin))) == std::string_view::npos
             ? "it has changed since this run (provenance.others_sha256)"
             : "";
}

}  // namespace

std::shared_ptr<const Registry> load_plugins(const Setting& plugins, Problems& problems) {
  if (plugins.children.empty()) return built_in_policies();
  const auto loaded = std::make_shared<Loaded>();
  for (const Setting& library : plugins.children) {
    try {
      if (library) load(library.text, *loaded);
    } catch (...) {
      problems.add(library.origin, "plugins",
                   fmt::format("{}: {}", printable(library.text), current_exception_text()));
    }
  }
  return {loaded, &loaded->registry};
}

void check_stored_plugins(const Setting& root, const std::filesystem::path& file) {
  const Setting& plugins = root["plugins"];
  const std::string& hashes = root[keys::kProvenance]["others_sha256"].text;
  const bool is_alone = plugins.kind == Setting::Kind::scalar;
  for (const Setting& plugin : is_alone ? std::span(&plugins, 1) : std::span(plugins.children)) {
    std::string_view why = why_foreign(plugin.text, file);
    if (why.empty()) why = why_changed(plugin.text, hashes);
    if (why.empty()) continue;
    throw InputError(
        fmt::format("{0}: plugins: {1} was not loaded, since {2}\n"
                    "  a plugin runs with your rights; if you trust it, `berth run {0}` makes a "
                    "new run with it",
                    printable(file.string()), printable(plugin.text), why));
  }
}

}  // namespace berth
