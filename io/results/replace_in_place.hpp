// Replaces many files in one step, in a folder that must stay where it is.
#pragma once

#include <filesystem>

namespace berth {

// Replaces the result in `folder` with the one in `staged`, which has a manifest, is on the same
// file system and is used up. Touches nothing else. Whenever this is stopped, the folder shows all
// of one result or all of the other. Throws InputError if a file of the user's is in the way, and
// std::system_error.
void replace_in_place(const std::filesystem::path& folder, const std::filesystem::path& staged);

}  // namespace berth
