#include "warpfit/read/devices/smi_links.hpp"

#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <charconv>
#include <cmath>

namespace warpfit::smi {
namespace {

/// "… for GPU1: 0000:2A:00.0: Unknown Error", or from older drivers "GPU0000:2A:00.0:" and "GPU 0000:2A:00.0:".
Board lostGpuIn(std::string_view lower) {
    ListedGpu gpu;
    const std::string_view rest = lower.substr(lower.find(noHandleMark) + noHandleMark.size());
    for (std::string_view word : split(rest)) {
        const bool followsGpu = word.starts_with("gpu");
        word.remove_prefix(followsGpu ? 3 : 0);
        word.remove_suffix(word.ends_with(':') ? 1 : 0);
        if (isPciAddress(word)) {
            putFact(gpu.facts, "pci_address", word);
        } else if (followsGpu && word.size() < 4) {
            putFact(gpu.facts, "nvml_index", word);
        }
    }
    if (!noteFailure(gpu.readings, rest)) {
        gpu.readings.facts[Fact::Failure] = std::string(lostGpuText);
    }
    return boardOf(gpu);
}

void addLink(Board& board, std::string_view state, bool isWhole) {
    constexpr double mostGigabytesPerSecond = 10'000;
    double rate = 0;
    const std::string number = replaced(state, ",", ".");
    std::from_chars(number.data(), number.data() + number.size(), rate);
    const bool hasRate = state.ends_with("gb/s") && rate > 0 && rate < mostGigabytesPerSecond;
    // Web pages take "<inactive>" for a tag, and drop it.
    const bool isDown = contains(state, "inactive") || (state.empty() && isWhole) ||
                        (state.starts_with('0') && state.ends_with("gb/s") && rate == 0);
    if (!hasRate && !isDown && state != "active" && state != "<sleep>") {
        return;
    }
    board.add(Fact::NvLinks, 1);
    board.add(Fact::ActiveNvLinks, isDown ? 0 : 1);
    if (hasRate) {
        const std::int64_t megabytes = std::llround(rate * 1000);
        board.facts[Fact::NvLinkMegabytesPerSecond] =
            std::min(megabytes, board.number(Fact::NvLinkMegabytesPerSecond).value_or(megabytes));
    }
}

} // namespace

bool isLinkOrLostLine(std::string_view line) {
    return line.starts_with("Link ") || containsAny(line, {"nable to ", "support Nvlink", "support NVLink"});
}

bool takeLinkOrLostLine(std::string_view line, bool isWhole, Listings& listings) {
    const std::string lower = lowerCase(line);
    if (contains(lower, noHandleMark)) {
        listings.addLost(lostGpuIn(lower));
        return true;
    }
    ListedGpu* gpu = listings.find(Listings::Form::List);
    if (gpu == nullptr) {
        return false;
    }
    constexpr std::string_view linkWord = "link ";
    if (const auto colon = lower.find(':'); lower.starts_with(linkWord) && colon != std::string::npos &&
                                            toInteger(lower.substr(linkWord.size(), colon - linkWord.size()))) {
        addLink(gpu->readings, trimmed(std::string_view(lower).substr(colon + 1)), isWhole);
    } else if (contains(lower, "retrieve nvlink information as all")) {
        gpu->readings.facts[Fact::ActiveNvLinks] = 0;
    } else if (contains(lower, "support nvlink")) {
        gpu->readings.facts.try_emplace(Fact::ActiveNvLinks);
    } else {
        return false;
    }
    return true;
}

} // namespace warpfit::smi
