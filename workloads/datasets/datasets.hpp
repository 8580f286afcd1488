// Public traces by name, and where their copies are kept on this machine.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace berth {

struct DatasetFile {
  // In the order in which they are fetched, so that a trace that is there has its companions.
  enum class Need : std::uint8_t { companion, essential, optional };

  std::string name{};
  std::string url{};
  std::string sha256{};  // empty if none is known
  Need need = Need::essential;
};

struct Dataset {
  std::string_view name{};
  std::string_view summary{};  // one line
  std::string_view home{};     // the publisher's page

  // The datasets that are cut from one download share a folder. Empty for one of its own name.
  std::string_view shared_folder{};
  std::vector<DatasetFile> files{};

  // Paths in its folder, which may lead into an archive. An empty trace is the folder itself.
  std::string trace{};
  std::string nodes{};

  // Where else under $BERTH_DATA the trace may lie, such as where its archive unpacks to.
  std::vector<std::string> also_at{};

  // If its publisher asks for a sign-up or has terms to accept, what the user has to do.
  std::string_view by_hand{};
  // If its files cannot be listed, what their names or those of their folders begin with.
  std::string_view entry_prefix{};

  std::string_view folder() const { return shared_folder.empty() ? name : shared_folder; }
  bool has_nodes() const { return !nodes.empty(); }
};

std::span<const Dataset> datasets();

// Null if there is none of that name.
const Dataset* find_dataset(std::string_view name);

// The absolute path to give to read_trace(), if the dataset is at hand.
std::optional<std::filesystem::path> locate_dataset(const Dataset& dataset);

// The absolute path to give to read_nodes(), if the dataset has a node list and it is at hand.
std::optional<std::filesystem::path> locate_nodes(const Dataset& dataset);

// The absolute path of one of the dataset's files, if it is at hand.
std::optional<std::filesystem::path> locate_file(const Dataset& dataset, const std::string& name);

// The dataset's trace, if `folder` holds all that is essential to it.
std::optional<std::filesystem::path> trace_in(const std::filesystem::path& folder,
                                              const Dataset& dataset);

// Absolute, and need not exist. Absent if none of $BERTH_CACHE, $XDG_CACHE_HOME and $HOME is set.
std::optional<std::filesystem::path> cache_folder(const Dataset& dataset);

// What to tell a user who names a dataset that is not at hand.
std::string how_to_get(const Dataset& dataset);
std::string how_to_get(const Dataset& dataset, std::string_view file);

}  // namespace berth
