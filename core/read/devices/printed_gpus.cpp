#include "warpfit/read/devices/printed_gpus.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/device/other_vendor.hpp"
#include "warpfit/device/printed_gpu.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

constexpr std::string_view tellingQuery =
    "`nvidia-smi --query-gpu=name,compute_cap,memory.total,driver_version --format=csv`";

std::string candidatesInWords(const std::vector<const Device*>& matches) {
    constexpr std::size_t mostNamed = 5;
    std::vector<std::string> names;
    for (const Device* match : std::span(matches).first(std::min(matches.size(), mostNamed))) {
        names.push_back(shortName(match->name()));
    }
    if (matches.size() > mostNamed) {
        names.push_back(formatCount(static_cast<std::int64_t>(matches.size() - mostNamed), "other"));
    }
    return listInWords(names, "or");
}

/// Empty if the catalog has just this GPU.
std::string whatStaysUnknown(const Device& device, const std::vector<const Device*>& matches) {
    if (!device.get("name")) {
        return {};
    }
    const std::string name = inQuotes(device.name());
    if (matches.size() == 1) {
        return device.get("multiprocessors") || !matches.front()->get("multiprocessors")
                   ? ""
                   : name + " has another memory size than the catalog's, so only its architecture's figures are "
                            "filled in";
    }
    if (matches.size() > 1) {
        return fmt::format("{} can be {}, so only what those share is filled in; {} tells more", name,
                           candidatesInWords(matches), tellingQuery);
    }
    if (device.capability()) {
        return fmt::format("{} is not in the catalog, so only its architecture's figures are filled in", name);
    }
    return fmt::format("{} is not in the catalog, so its compute capability is unknown; {} gives it", name,
                       tellingQuery);
}

} // namespace

void PrintedGpus::refuse(const std::string& reason) {
    if (!isNew(reason)) {
        return;
    }
    // A folder's notes and logs may quote anybody's GPU.
    if (m_input.isChosen) {
        m_sink.fail(m_input.name, reason);
    } else {
        m_sink.warn(m_input.name, reason);
    }
}

void PrintedGpus::noteNameless() {
    const std::string reason =
        fmt::format("it has a GPU without its name, which only `warpfit-cli host` reads; {} gives that", tellingQuery);
    if (isNew(reason)) {
        m_sink.addDeviceGap(m_input.name, reason);
    }
}

bool PrintedGpus::complete(Device& device) {
    if (const auto refusal = otherVendorRefusal(device.name())) {
        refuse(*refusal);
        return false;
    }
    if (!device.get("name") && !device.capability()) {
        refuse(fmt::format("it has a GPU without its name; {} gives that", tellingQuery));
        return false;
    }
    const auto matches = fillFromCatalog(device);
    const std::string unknown = whatStaysUnknown(device, matches);
    if (unknown.empty() || !isNew(unknown)) {
        return true;
    }
    if (device.capability() || !m_input.isChosen) {
        m_sink.warn(m_input.name, unknown);
    } else {
        m_sink.addGap(m_input.name, unknown);
    }
    return true;
}

} // namespace warpfit
