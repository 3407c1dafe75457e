#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace warpfit {

struct FolderListing {
    std::vector<std::filesystem::path> files; ///< Sorted, and each once however many links lead to it.
    std::vector<std::pair<std::filesystem::path, std::string>> unreadable; ///< Dangling links and closed folders.
};

/// Follows links, but not those that lead back up. It leaves out .git, and all of a capture but its recording.
/// Throws InputError and Cancelled.
FolderListing listFolder(const std::filesystem::path& folder, const std::stop_token& stop = {});

} // namespace warpfit
