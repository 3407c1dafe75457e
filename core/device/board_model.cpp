#include "warpfit/device/board_model.hpp"

#include "warpfit/device/gpu_names.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>

namespace warpfit {
namespace {

bool namesModel(std::string_view name, std::initializer_list<std::string_view> models) {
    const auto words = split(name, " -");
    return std::ranges::find_first_of(words, models) != words.end();
}

} // namespace

bool isSxmModule(std::string_view name) {
    const bool isModule = contains(name, "SXM") || (contains(name, "HBM3") && namesModel(name, {"H100"})) ||
                          namesModel(name, {"H200", "H800", "H20", "B100", "B200", "B300", "GB200", "GB300"});
    // nvidia-smi's table may have cut the word that marks a card.
    return isModule && !containsAny(name, {"PCIe", "NVL", "..."});
}

bool isLaptopGpu(std::string_view name) {
    return containsAny(name, {"Laptop", "Mobile", "with Max-Q", "GeForce MX", "GTX 1650 Ti"});
}

std::optional<std::int64_t> lanesOfModel(std::string_view name) {
    if (contains(name, "GeForce MX")) {
        return 4;
    }
    return isLaptopGpu(name) || namesModel(name, {"3050", "4060", "5050", "5060"}) ? std::optional(8) : std::nullopt;
}

bool isJoinedToCpu(std::string_view name) {
    return namesModel(name, {"GH200", "GB200", "GB300", "GB10", "Orin", "Thor"});
}

std::optional<std::int64_t> publishedNvLinkBytesPerSecond(const Board& board) {
    constexpr std::int64_t perGiga = 1'000'000'000;
    const std::string name = board.text(Fact::Name).value_or("");
    if (isLaptopGpu(name)) {
        return 0;
    }
    const auto entries = boardsPrintedAs(name);
    if (entries.empty()) {
        return std::nullopt;
    }
    const auto& sheet = entries.front().model->dataSheet;
    return sheet ? sheet->number("nvlink_gb_s", perGiga) : std::nullopt;
}

} // namespace warpfit
