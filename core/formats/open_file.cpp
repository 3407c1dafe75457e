#include "warpfit/formats/open_file.hpp"

#include "warpfit/formats/archive.hpp"
#include "warpfit/formats/code_collector.hpp"
#include "warpfit/formats/cubin.hpp"
#include "warpfit/formats/elf_file.hpp"
#include "warpfit/formats/host_binary.hpp"
#include "warpfit/formats/input_limits.hpp"
#include "warpfit/formats/text_collector.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warpfit {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t headBytes = 4096;

bool isBinaryInput(std::string_view head) {
    return isElf(head) || isFatbin(head) || isArchive(head);
}

bool isNsightReport(std::string_view head) {
    return head.starts_with(std::string_view("NVR\0", 4));
}

bool isText(std::string_view head) {
    return decodeText(head).find('\0') == std::string::npos;
}

/// Sorted, and each file once however many links lead to it.
std::vector<fs::path> filesUnder(const fs::path& folder, const std::function<void()>& checkStop) {
    std::map<fs::path, fs::path> byRealPath;
    std::error_code error;
    std::error_code ignored;
    std::uint64_t count = 0;
    for (fs::recursive_directory_iterator each(folder, fs::directory_options::skip_permission_denied, error);
         !error && each != fs::recursive_directory_iterator(); each.increment(error)) {
        checkStop();
        input_limits::check(++count, input_limits::members, "files");
        if (each->path().filename() == ".git") {
            each.disable_recursion_pending();
        } else if (each->is_regular_file(ignored)) {
            fs::path& kept = byRealPath[fs::canonical(each->path(), ignored)];
            kept = kept.empty() || !each->is_symlink(ignored) ? each->path() : kept;
        }
    }
    if (error) {
        throw InputError(error.message());
    }
    std::vector<fs::path> files;
    std::ranges::transform(byRealPath, std::back_inserter(files), [](const auto& entry) { return entry.second; });
    std::ranges::sort(files);
    return files;
}

class Opener {
public:
    Opener(FileSource source, const OpenOptions& options)
        : m_options(options), m_name(displayName(source.path)), m_result{.source = std::move(source)},
          m_code(options, std::bind_front(addError, std::ref(m_result)),
                 [this](double share) { report(m_isSingleBinary ? share : m_share); }) {}

    OpenedFile open() {
        std::error_code ignored;
        auto& [path, contents] = m_result.source;
        if (!contents && path != "-" && fs::is_directory(path, ignored)) {
            guarded(m_name, [this] { readFolder(m_result.source.path); });
        } else {
            const Bytes bytes = contents ? *contents : Bytes::open(path, input_limits::streamBytes);
            contents = bytes.isInMemory() ? std::optional(bytes) : std::nullopt;
            guarded(m_name, [&] { readChosenFile(bytes); });
        }
        guarded(m_name, [this] { m_text.finish(); });
        guarded(m_name, [this] { m_code.finish(m_name, m_result); });
        if (m_result.devices.empty() && m_result.kernels.empty() && !m_result.errors.empty()) {
            throw InputError(m_result.errors.front());
        }
        if (m_result.devices.empty() && !m_result.holdsCode) {
            throw InputError(fmt::format("{}: {}", m_name, m_whyNothing));
        }
        return std::move(m_result);
    }

private:
    void report(double share) const {
        if (m_options.stop.stop_requested()) {
            throw Cancelled();
        }
        if (m_options.onProgress) {
            m_options.onProgress(std::clamp(share, 0.0, 1.0));
        }
    }

    /// One bad member does not lose the rest.
    void guarded(const std::string& name, const std::function<void()>& read) {
        try {
            read();
        } catch (const InputError& error) {
            addError(m_result, name, error.what());
        }
    }

    void readFolder(const fs::path& folder) {
        const std::vector<fs::path> files = filesUnder(folder, [this] { report(0); });
        for (std::size_t i = 0; i < files.size(); ++i) {
            m_share = static_cast<double>(i) / static_cast<double>(files.size());
            report(m_share);
            readOtherFile(files[i]);
        }
    }

    /// One that the user did not name, and which is therefore passed over if it is of no known kind.
    void readOtherFile(const fs::path& path) {
        guarded(displayName(path), [&] {
            const Bytes bytes = Bytes::open(path, 0);
            if (isWorthReading(bytes.peek(0, headBytes), bytes.size())) {
                read(displayName(path), bytes, 0);
            }
        });
    }

    static bool isWorthReading(std::string_view head, std::uint64_t size) {
        return isBinaryInput(head) || (size <= input_limits::textBytes && isText(head));
    }

    void readChosenFile(const Bytes& bytes) {
        const fs::path& path = m_result.source.path;
        const std::string head = bytes.peek(0, headBytes);
        m_isSingleBinary = !isArchive(head);
        m_isSingleFile = true;
        if (isNsightReport(head)) {
            if (!m_options.importNsightReport || bytes.isInMemory()) {
                throw InputError(
                    fmt::format("it is an Nsight Compute report; export it with: {}", nsightExportCommand(path)));
            }
            m_text.read(m_name, m_options.importNsightReport(path, m_options.stop));
        } else if (!isBinaryInput(head) && !isText(head)) {
            m_whyNothing = head.starts_with("MZ")
                               ? "it is a Windows binary; open the output of cuobjdump -res-usage for it"
                               : "it is neither a known kind of binary nor UTF-8 text";
        } else if (!read(m_name, bytes, 0)) {
            m_whyNothing =
                bytes.size() == 0
                    ? "it is empty"
                    : "it is no build log, profile, deviceQuery report, snapshot or scenario file that Warpfit reads";
        }
        // Either file of a Triton pair opens both.
        const bool isJson = path.extension() == ".json";
        const fs::path partner = fs::path(path).replace_extension(isJson ? ".cubin" : ".json");
        std::error_code ignored;
        if (!bytes.isInMemory() && (isJson ? m_text.sawTritonMetadata() : isCubin(head)) &&
            fs::is_regular_file(partner, ignored)) {
            readOtherFile(partner);
        } else if (m_text.sawTritonMetadata()) {
            m_whyNothing = "it is Triton's metadata, but there is no cubin beside it";
        }
    }

    /// False for text of no known kind.
    bool read(const std::string& name, const Bytes& bytes, int nesting) {
        const std::string head = bytes.peek(0, headBytes);
        if (isCubin(head)) {
            m_code.addCubin(name, bytes);
        } else if (isElf(head) || isFatbin(head)) {
            if (const auto fatbins = isElf(head) ? fatbinSection(bytes) : FatbinSection{bytes}) {
                m_code.addFatbins(name, *fatbins);
            }
        } else if (isArchive(head)) {
            readArchive(name, bytes, nesting + 1);
        } else {
            input_limits::check(bytes.size(), input_limits::textBytes, "bytes of text");
            std::string buffer;
            return m_text.read(name, decodeText(bytes.view(buffer)));
        }
        return true;
    }

    void readArchive(const std::string& name, const Bytes& bytes, int nesting) {
        input_limits::check(nesting, input_limits::archiveNesting, "archives within each other");
        const auto nameOf = [&name](const std::string& member) {
            return fmt::format("{}({})", name, singleLine(member));
        };
        forEachMember(bytes, {isWorthReading,
                              [&](const std::string& member, const Bytes& contents) {
                                  guarded(nameOf(member), [&] { read(nameOf(member), contents, nesting); });
                              },
                              [&](const std::string& member, const std::string& message) {
                                  addError(m_result, nameOf(member), message);
                              },
                              [&](double share) {
                                  m_share = m_isSingleFile && nesting == 1 ? share : m_share;
                                  report(m_share);
                              }});
    }

    const OpenOptions& m_options;
    std::string m_name;
    OpenedFile m_result;
    CodeCollector m_code;
    TextCollector m_text{m_name, m_code, m_result};
    std::string m_whyNothing = "it holds no GPU code";
    // Progress follows the unpacking of a lone binary, and otherwise the way through the archive or folder.
    bool m_isSingleFile = false;
    bool m_isSingleBinary = false;
    double m_share = 0;
};

} // namespace

OpenedFile openFile(const FileSource& source, const OpenOptions& options) {
    return Opener(source, options).open();
}

std::string nsightExportCommand(const fs::path& report) {
    return fmt::format("ncu --import {} --csv --page raw --print-units base > {}", shellWord(report.string()),
                       shellWord(fs::path(report).replace_extension(".csv").string()));
}

} // namespace warpfit
