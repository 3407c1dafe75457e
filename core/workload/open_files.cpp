#include "warpfit/workload/open_files.hpp"

#include "warpfit/read/sink.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/json.hpp"

namespace warpfit {
namespace {

OpenedFile openSource(const FileSource& source, const OpenOptions& options) {
    return openFile(source, options);
}

OpenedFile openSource(const TritonCubin& source, const OpenOptions& options) {
    const TritonLaunch launch = tritonLaunchIn(JsonValue::parse(source.metadata, nullptr, false));
    OpenedFile file = openFile(source.cubin, options);
    for (Kernel& kernel : file.kernels) {
        launch.applyTo(kernel);
    }
    return file;
}

OpenedFile openSource(const Kernel& kernel, const OpenOptions& options) {
    const ReadRequest request{options};
    Sink sink(request);
    sink.addKernels({.name = kernel.file}, {kernel});
    OpenedFile file = std::move(sink).finish(kernel.name);
    file.source.path = kernel.file;
    return file;
}

std::string nameOfSource(const Source& source) {
    if (const auto* kernel = std::get_if<Kernel>(&source)) {
        return kernel->file;
    }
    const auto* triton = std::get_if<TritonCubin>(&source);
    return displayName((triton != nullptr ? triton->cubin : std::get<FileSource>(source)).path);
}

} // namespace

OpenedFiles openFiles(std::span<const Source> sources, const OpenOptions& options) {
    OpenedFiles opened{.codeFor = options.device};
    double doneCount = 0;
    OpenOptions forOne = options;
    if (options.onProgress) {
        forOne.onProgress = [&](double share) {
            options.onProgress((doneCount + share) / static_cast<double>(sources.size()));
        };
    }
    for (const Source& source : sources) {
        try {
            opened.files.push_back(
                std::visit([&forOne](const auto& held) { return openSource(held, forOne); }, source));
        } catch (const CudaErrorText& text) {
            opened.unread.push_back({nameOfSource(source), text.what(), false, text.errors()});
        } catch (const Error& error) {
            opened.unread.push_back(
                {nameOfSource(source), error.what(), dynamic_cast<const UnavailableError*>(&error) != nullptr});
        }
        ++doneCount;
    }
    return opened;
}

std::vector<Source> sourcesAt(std::span<const std::string> paths) {
    std::vector<Source> sources;
    for (const std::string& path : paths) {
        sources.emplace_back(FileSource{path});
    }
    return sources;
}

void requireAllRead(std::span<const UnreadFile> unread) {
    if (unread.empty()) {
        return;
    }
    if (unread.front().needsTool) {
        throw UnavailableError(unread.front().reason);
    }
    throw InputError(unread.front().reason);
}

} // namespace warpfit
