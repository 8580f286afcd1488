// Which of the files in a result folder are berth's.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

namespace berth {

// In a result folder: the list of its files; where they are replaced, and the lock for that; a
// sweep's finished runs; and among those, the file that a sweep holds a lock on.
inline constexpr const char* kManifest = ".berth-result";
inline constexpr const char* kChangeFolder = ".berth-change";
inline constexpr const char* kChangeLock = ".berth-lock";
inline constexpr const char* kJournalFolder = ".berth-runs";
inline constexpr const char* kSweepLock = "sweep.lock";

// Relative to a result folder. A folder comes before what it holds.
using FileNames = std::set<std::filesystem::path>;

std::string manifest_of(const FileNames& files);

// Everything that the manifest of an earlier result in `folder` names, its own folders included.
FileNames listed_in(const std::filesystem::path& folder);

// Those of them that are there, without berth's hidden ones. A manifest could name anything, so no
// link is followed.
FileNames listed_and_present(const std::filesystem::path& folder);

// Something in `folder` that berth did not write.
std::optional<std::filesystem::path> first_foreign_file(const std::filesystem::path& folder);

}  // namespace berth
