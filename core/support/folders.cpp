#include "warpfit/support/folders.hpp"

#include "warpfit/support/capture_folder.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"

#include <algorithm>
#include <deque>
#include <set>

namespace warpfit {
namespace {

namespace fs = std::filesystem;

class Walk {
public:
    FolderListing list(const fs::path& root, const std::stop_token& stop) {
        std::error_code error;
        const fs::path realRoot = fs::canonical(root, error);
        for (fs::path above = realRoot; above.has_relative_path();) {
            above = above.parent_path();
            m_seen.insert(above.native());
        }
        m_waiting.push_back(root);
        while (!m_waiting.empty()) {
            if (stop.stop_requested()) {
                throw Cancelled();
            }
            const fs::path path = std::move(m_waiting.front());
            m_waiting.pop_front();
            visit(path);
        }
        std::ranges::sort(m_listing.files);
        std::ranges::sort(m_listing.unreadable);
        return std::move(m_listing);
    }

private:
    void visit(const fs::path& path) {
        std::error_code error;
        const fs::path real = fs::canonical(path, error);
        if (error) {
            m_listing.unreadable.emplace_back(path, fs::is_symlink(path, error) ? "it is a link that leads nowhere"
                                                                                : "it cannot be reached");
        } else if (!m_seen.insert(real.native()).second) {
            return;
        } else if (fs::is_directory(real, error)) {
            enter(path);
        } else if (fs::is_regular_file(real, error)) {
            m_listing.files.push_back(path);
        }
    }

    void enter(const fs::path& folder) {
        std::error_code error;
        std::error_code ignored;
        if (fs::is_regular_file(folder / captureMarkerName, ignored)) {
            m_waiting.push_front(folder / captureRecordingName);
            return;
        }
        for (fs::directory_iterator each(folder, error); !error && each != fs::directory_iterator();
             each.increment(error)) {
            input_limits::check(++m_count, input_limits::members, "files");
            // Links wait, so that a file keeps its own name.
            if (each->is_symlink(ignored)) {
                m_waiting.push_back(each->path());
            } else if (each->path().filename() != ".git") {
                m_waiting.push_front(each->path());
            }
        }
        if (error) {
            m_listing.unreadable.emplace_back(folder, "it cannot be listed: " + error.message());
        }
    }

    FolderListing m_listing;
    std::deque<fs::path> m_waiting;
    std::set<std::string> m_seen;
    std::uint64_t m_count = 0;
};

} // namespace

FolderListing listFolder(const fs::path& folder, const std::stop_token& stop) {
    return Walk().list(folder, stop);
}

} // namespace warpfit
