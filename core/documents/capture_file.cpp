#include "warpfit/documents/capture_file.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/json_fields.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

constexpr const char* workFileName = "launch";
constexpr int captureVersion = 1;

bool isSoundStep(const CapturedStep& step) {
    const auto isSize = [](std::uint32_t size) { return size > 0; };
    const auto isBlockSize = [](std::uint32_t size) { return size > 0 && size <= UINT16_MAX; };
    return step.symbol.empty() ||
           (!contains(step.cubin, "/") && step.parameterBytes <= step.parameterWords.size() * sizeof(std::uint64_t) &&
            std::ranges::all_of(step.sizes.grid, isSize) && std::ranges::all_of(step.sizes.threads, isBlockSize));
}

bool isSoundWork(const CapturedWork& work) {
    const auto isInImage = [&work](const ImageRange& range) {
        return range.first <= work.memory.imageBytes && range.second <= work.memory.imageBytes - range.first;
    };
    return work.memory.imageBytes % regionAlignmentBytes == 0 && std::ranges::all_of(work.steps, isSoundStep) &&
           std::ranges::all_of(work.changes, isInImage) &&
           std::ranges::all_of(work.memory.regions,
                               [&](const CapturedRegion& region) {
                                   return region.offset % regionAlignmentBytes == 0 &&
                                          isInImage({region.offset, region.bytes});
                               }) &&
           std::ranges::all_of(work.stepsByName, [&work](const auto& named) {
               return named.second < work.steps.size() && !work.steps[named.second].symbol.empty();
           });
}

} // namespace

void writeCapturedWork(const std::filesystem::path& folder, const CapturedWork& work) {
    JsonValue json = work;
    json["format_version"] = captureVersion;
    writeFile(folder / workFileName, compactText(json));
}

CapturedWork readCapturedWork(const std::filesystem::path& folder) {
    const std::string text = readFile(folder / workFileName, input_limits::recordingBytes);
    try {
        const JsonValue json = JsonValue::parse(text);
        if (json.at("format_version") != captureVersion) {
            throw InputError(displayName(folder) + " was captured by another version of Warpfit; capture it again");
        }
        if (auto work = json.get<CapturedWork>(); isSoundWork(work)) {
            return work;
        }
    } catch (const JsonValue::exception&) { // NOLINT(bugprone-empty-catch): its message would quote the user's data
    }
    throw InputError(displayName(folder / workFileName) + " is damaged; capture it again");
}

} // namespace warpfit
