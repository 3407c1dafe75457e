#include "warpfit/read/open_file.hpp"

#include "warpfit/read/binaries/cubin.hpp"
#include "warpfit/read/examples.hpp"
#include "warpfit/read/registry.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/folders.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/parallel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

namespace warpfit {
namespace {

namespace fs = std::filesystem;

/// Never goes back, though readers go through their input more than once. Any thread may report.
class Progress {
public:
    explicit Progress(const OpenOptions& options) : m_options(options) {}

    void report(double share) {
        if (m_options.stop.stop_requested()) {
            throw Cancelled();
        }
        if (m_options.onProgress) {
            m_options.onProgress(m_share = std::clamp(share, m_share.load(), 1.0));
        }
    }

private:
    const OpenOptions& m_options;
    std::atomic<double> m_share = 0;
};

/// A file that the user did not name.
void readMember(const fs::path& path, const std::function<void(double)>& onProgress, Sink& sink) {
    try {
        readInput({displayName(path), Bytes::open(path, 0), path, false, 0, onProgress}, sink);
    } catch (const InputError& error) {
        sink.fail(displayName(path), error.what());
    }
}

void readFolder(const fs::path& folder, Progress& progress, Sink& sink) {
    const FolderListing listing = listFolder(folder, sink.options().stop);
    for (const auto& [path, reason] : listing.unreadable) {
        sink.addGap(displayName(path), reason);
    }
    // Of equal PTX modules a visitor keeps the first, so they must come in order.
    const std::size_t filesAtOnce = sink.request().visitor.onPtx ? 1 : 256;
    for (std::size_t first = 0; first < listing.files.size(); first += filesAtOnce) {
        std::vector<Sink> sinks(std::min(filesAtOnce, listing.files.size() - first), Sink(sink.request()));
        forEachInParallel(sinks.size(), [&](std::size_t i, std::size_t /*worker*/) {
            const auto onProgress = [&](double share) {
                progress.report((static_cast<double>(first + i) + share) / static_cast<double>(listing.files.size()));
            };
            onProgress(0);
            readMember(listing.files[first + i], onProgress, sinks[i]);
        });
        for (Sink& each : sinks) {
            sink.merge(std::move(each));
        }
    }
}

void readChosenFile(FileSource& source, Progress& progress, Sink& sink) {
    if (!source.contents && namesExample(source.path)) {
        source.contents = Bytes(std::string(exampleBytes(source.path)));
    }
    std::error_code ignored;
    const bool isOnDisk = !source.contents && source.path != "-" && fs::is_regular_file(source.path, ignored);
    const InputFile input{.name = displayName(source.path),
                          .bytes =
                              source.contents ? *source.contents : Bytes::open(source.path, input_limits::streamBytes),
                          .path = isOnDisk ? source.path : fs::path(),
                          .onProgress = [&progress](double share) { progress.report(share); }};
    readInput(input, sink);
    if (!isOnDisk) {
        source.contents = input.bytes;
        return;
    }
    // Either file of a Triton pair opens both.
    const fs::path partner = fs::path(source.path).replace_extension(sink.hasTritonLaunch() ? ".cubin" : ".json");
    if ((sink.hasTritonLaunch() || isCubin(input.bytes.peek(0, 64))) && partner != source.path &&
        fs::is_regular_file(partner, ignored)) {
        readMember(partner, input.onProgress, sink);
    }
}

} // namespace

bool OpenedFile::holdsBuild() const {
    return holdsLaunches() ? !std::ranges::all_of(kernels, &Kernel::isFromRecording) : holdsCode;
}

OpenedFile readSource(const FileSource& source, const ReadRequest& request) {
    const std::string name = displayName(source.path);
    FileSource again = source;
    Progress progress(request.options);
    Sink sink(request);
    std::error_code ignored;
    if (!source.contents && source.path != "-" && fs::is_directory(source.path, ignored)) {
        try {
            readFolder(source.path, progress, sink);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", name, error.what()));
        }
    } else {
        readChosenFile(again, progress, sink);
    }
    OpenedFile file = std::move(sink).finish(name);
    file.source = std::move(again);
    return file;
}

OpenedFile openFile(const FileSource& source, const OpenOptions& options) {
    return readSource(source, {options});
}

} // namespace warpfit
