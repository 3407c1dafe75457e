#include "warpfit/read/registry.hpp"

#include "warpfit/read/binaries/cubin.hpp"
#include "warpfit/read/binaries/elf_file.hpp"
#include "warpfit/read/binaries/fatbin.hpp"
#include "warpfit/read/binaries/ptx.hpp"
#include "warpfit/read/devices/smi_links.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/read/unknown_file.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

using enum Reader::Kind;

// clang-format off
constexpr auto table = std::to_array<Reader>({
    // name              kind      sniff               read
    {"cubin",            Binary,   isCubin,            readLooseCubin},
    {"host_binary",      Binary,   isElf,              readHostBinary},
    {"windows_binary",   Binary,   isWindowsBinary,    readWindowsBinary},
    {"fatbin",           Binary,   isFatbin,           readLooseFatbin},
    {"archive",          Binary,   isArchive,          readArchive},
    {"nsight_report",    Binary,   isNsightReport,     readNsightReport},
    {"systems_report",   Binary,   isSystemsReport,    readSystemsReport},
    {"systems_database", Binary,   isSqlite,           readSystemsDatabase},
    {"recording",        LongJson, isOwnRecording,     readOwnRecording},
    {"chrome_trace",     LongJson, isChromeTrace,      readChromeTrace},
    {"snapshot",         Text,     hasSnapshot,        readSnapshots},
    {"scenarios",        Text,     hasScenarios,       readScenarios},
    {"verification",     Text,     hasVerification,    readVerification},
    {"ncu_occ",          Text,     hasNcuOcc,          readNcuOcc},
    {"triton_metadata",  Text,     hasTritonLaunch,    readTritonMetadata},
    {"compiler_log",     Text,     hasCompilerLines,   readCompilerLog},
    {"nsight_csv",       Text,     hasNsightCsv,       readNsightCsv},
    {"nsight_text",      Text,     hasNsightText,      readNsightText},
    {"systems_csv",      Text,     hasSystemsCsv,      readSystemsCsv},
    {"nvprof",           Text,     hasNvprof,          readNvprof},
    {"ptx",              Text,     hasPtx,             readPtx},
    {"device_query",     Text,     hasDeviceQuery,     readDeviceQuery},
    {"nvidia_smi",       Paste,    hasNvidiaSmi,       readNvidiaSmi},
    {"torch_properties", Text,     hasTorchProperties, readTorchProperties},
    {"torch_warning",    Text,     hasTorchWarning,    readTorchWarning},
    {"triton_error",     Text,     hasTritonError,     readTritonErrors},
    {"known_error",      Paste,    mayHaveKnownError,  readKnownErrors},
    {"bare_gpu_rows",    Paste,    mayHaveBareGpuRows, readBareGpuRows},
});
// clang-format on

constexpr std::size_t headBytes = 4096;

const Reader* binaryReaderFor(std::string_view head) {
    const auto* found = std::ranges::find_if(
        table, [head](const Reader& reader) { return reader.kind == Binary && reader.sniff(head); });
    return found != table.end() ? found : nullptr;
}

bool isText(std::string_view head) {
    return !contains(decodeText(head), std::string_view("\0", 1));
}

/// Null unless it is JSON that one of the readers for very long JSON knows by its opening.
const Reader* longJsonReaderFor(const InputFile& input, std::string_view head) {
    if (trimmed(decodeText(head)).find_first_of("{[") != 0) {
        return nullptr;
    }
    InputFile unwatched = input;
    unwatched.onProgress = [](double) {};
    const Stream text = decoded(unwatched.stream());
    std::string opening;
    for (std::string_view next = text(); !next.empty() && opening.size() < input_limits::traceOpeningBytes;
         next = text()) {
        opening += next;
        const auto* found = std::ranges::find_if(
            table, [&opening](const Reader& reader) { return reader.kind == LongJson && reader.sniff(opening); });
        if (found != table.end()) {
            return found;
        }
    }
    return nullptr;
}

/// The readers that know some piece of the text.
std::vector<const Reader*> textReadersFor(const InputFile& input) {
    constexpr std::size_t overlapBytes = 256;
    constexpr double shareOfProgress = 0.2;
    InputFile surveyed = input;
    surveyed.onProgress = [&input](double share) { input.onProgress(share * shareOfProgress); };
    std::array<bool, table.size()> knows{};
    std::string piece;
    std::string scratch;
    std::size_t surveyedBytes = 0;
    const Stream text = surveyed.text();
    for (std::string_view next = text(); !next.empty(); next = text()) {
        piece.erase(0, piece.size() - std::min(piece.size(), overlapBytes)).append(lowerCase(next));
        if (contains(piece, "\x1B") || contains(piece, "\xC2")) {
            removeColours(piece, scratch);
            foldBlanks(scratch + '.', piece);
            piece.pop_back();
        }
        const bool mayBePaste = input.nesting == 0 && surveyedBytes < input_limits::pasteOpeningBytes;
        surveyedBytes += next.size();
        for (std::size_t row = 0; row < table.size(); ++row) {
            const Reader& reader = table.at(row);
            const bool looks = reader.kind == Text || (reader.kind == Paste && mayBePaste);
            knows.at(row) = knows.at(row) || (looks && reader.sniff(piece));
        }
    }
    std::vector<const Reader*> found;
    for (std::size_t row = 0; row < table.size(); ++row) {
        if (knows.at(row)) {
            found.push_back(&table.at(row));
        }
    }
    return found;
}

void guarded(const InputFile& input, Sink& sink, const std::function<void()>& read) {
    try {
        read();
    } catch (const InputError& error) {
        sink.fail(input.name, error.what());
    }
}

} // namespace

std::span<const Reader> readers() {
    return table;
}

bool mayBeReadable(std::string_view head) {
    return binaryReaderFor(head) != nullptr || isText(head) || InputFile{.bytes = Bytes(std::string(head))}.isPacked();
}

bool isOneLineReport(std::string_view line) {
    const std::string lower = lowerCase(line);
    return hasTorchProperties(lower) || hasTorchWarning(lower) || hasTritonError(lower) ||
           !cudaErrorKindsIn(lower).empty() || contains(lower, smi::noHandleMark) || contains(lower, "(uuid:") ||
           contains(lower, "too much shared data") || (contains(lower, ", ") && smi::hasGpuBrand(lower));
}

void readInput(const InputFile& input, Sink& sink) {
    std::string head;
    std::vector<const Reader*> textReaders;
    try {
        head = input.isPacked() ? std::string(input.stream()().substr(0, headBytes)) : input.bytes.peek(0, headBytes);
        if (binaryReaderFor(head) == nullptr && isText(head)) {
            const Reader* only = longJsonReaderFor(input, head);
            textReaders = only != nullptr ? std::vector{only} : textReadersFor(input);
        }
    } catch (const InputError& error) {
        if (input.isChosen) {
            sink.fail(input.name, error.what());
        } else {
            // Nothing says yet that it is ours: it may be a folder's data set.
            sink.addGap(input.name, error.what());
        }
        return;
    }
    if (const Reader* reader = binaryReaderFor(head)) {
        guarded(input, sink, [&] {
            InputFile plain = input;
            if (input.isPacked()) {
                plain.bytes = Bytes::collect(limited(input.stream(), input_limits::memberBytes, "unpacked bytes"));
            }
            reader->read(plain, sink);
        });
        return;
    }
    const std::size_t additionsBefore = sink.additions();
    for (const Reader* reader : textReaders) {
        guarded(input, sink, [&] { reader->read(input, sink); });
    }
    if (sink.additions() == additionsBefore) {
        noteUnknownFile(input, head, isText(head), sink);
    }
}

} // namespace warpfit
