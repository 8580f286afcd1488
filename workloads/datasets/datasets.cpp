#include "workloads/datasets/datasets.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/environment.hpp"
#include "base/text.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;

// Hidden files, such as downloads in progress, do not count.
bool holds_entry(const fs::path& folder, std::string_view prefix) {
  std::error_code ignored;
  return std::ranges::any_of(fs::directory_iterator(folder, ignored), [&](const auto& entry) {
    const std::string name = entry.path().filename();
    return name.starts_with(prefix) && !name.starts_with('.');
  });
}

bool has_content(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) || holds_entry(path, "");
}

// The file as it is published, or the table that it unpacks to.
std::optional<fs::path> file_in(const fs::path& folder, const std::string& name) {
  constexpr std::string_view kPacked = ".tar.gz";
  if (has_content(folder / name)) return folder / name;
  if (!name.ends_with(kPacked)) return std::nullopt;
  const fs::path table = folder / (name.substr(0, name.size() - kPacked.size()) + ".csv");
  return has_content(table) ? std::optional(table) : std::nullopt;
}

fs::path resolved(const fs::path& folder) {
  std::error_code error;
  const fs::path real = fs::canonical(folder, error);
  return error ? fs::absolute(folder).lexically_normal() : real;
}

struct Whereabouts {
  fs::path path;
  bool is_trace;  // and not a folder laid out as the download is
};

// In order of preference.
std::vector<Whereabouts> places_of(const Dataset& dataset) {
  std::vector<Whereabouts> places;
  if (const auto data = environment_value("BERTH_DATA")) {
    const fs::path root = resolved(*data);
    for (const std::string& path : dataset.also_at) places.push_back({root / path, true});
    for (const std::string_view folder : {dataset.name, dataset.folder()}) {
      places.push_back({resolved(root / folder), false});
    }
  }
  if (const auto cache = cache_folder(dataset)) places.push_back({*cache, false});
  return places;
}

}  // namespace

const Dataset* find_dataset(std::string_view name) {
  const auto found = std::ranges::find(datasets(), name, &Dataset::name);
  return found == datasets().end() ? nullptr : &*found;
}

std::optional<fs::path> trace_in(const fs::path& folder, const Dataset& dataset) {
  const bool is_whole = std::ranges::all_of(dataset.files, [&](const DatasetFile& file) {
    return file.need != DatasetFile::Need::essential || file_in(folder, file.name);
  });
  if (!is_whole || !holds_entry(folder, dataset.entry_prefix)) return std::nullopt;
  return dataset.trace.empty() ? folder : folder / dataset.trace;
}

std::optional<fs::path> locate_dataset(const Dataset& dataset) {
  for (const auto& [path, is_trace] : places_of(dataset)) {
    if (is_trace && has_content(path)) return path;
    if (auto trace = trace_in(path, dataset)) return trace;
  }
  return std::nullopt;
}

std::optional<fs::path> locate_file(const Dataset& dataset, const std::string& name) {
  for (const Whereabouts& place : places_of(dataset)) {
    if (auto file = file_in(place.path, name)) return file;
  }
  return std::nullopt;
}

std::optional<fs::path> locate_nodes(const Dataset& dataset) {
  return dataset.has_nodes() ? locate_file(dataset, dataset.nodes) : std::nullopt;
}

std::optional<fs::path> cache_folder(const Dataset& dataset) {
  for (const auto& [variable, below] :
       {std::pair("BERTH_CACHE", ""), {"XDG_CACHE_HOME", "berth"}, {"HOME", ".cache/berth"}}) {
    if (const auto root = environment_value(variable)) {
      return resolved(*root) / below / dataset.folder();
    }
  }
  return std::nullopt;
}

std::string how_to_get(const Dataset& dataset) {
  return fmt::format("the dataset {0} is not at hand; `berth fetch {0}` {1}", dataset.name,
                     dataset.by_hand.empty() ? "downloads it" : "says how to get it");
}

std::string how_to_get(const Dataset& dataset, std::string_view file) {
  std::vector<std::string_view> names;
  names.reserve(dataset.files.size());
  for (const DatasetFile& known : dataset.files) names.emplace_back(known.name);
  if (std::ranges::count(names, file) == 0) {
    return fmt::format("the dataset {} has no file {}{}", dataset.name, in_quotes(file),
                       did_you_mean(file, names));
  }
  return fmt::format("not all of the dataset {0} is at hand; `berth fetch {0} --all` downloads it",
                     dataset.name);
}

}  // namespace berth
