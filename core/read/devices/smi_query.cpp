#include "warpfit/read/devices/smi_query.hpp"

#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <array>

namespace warpfit::smi {
namespace {

/// Whether it has the unit that -q prints, where the key has one. An amount that lacks it was cut.
bool hasItsUnit(std::string_view key, std::string_view value) {
    if (key.ends_with("_width")) {
        return value.find_first_not_of("0123456789") != std::string_view::npos;
    }
    const bool isAmount =
        std::ranges::any_of(std::array{"_bytes", "_khz", "_milliwatts", "_percent", "_celsius", "_microseconds"},
                            [key](const char* ending) { return key.ends_with(ending); });
    return !isAmount || contains(value, " ") || value.find_first_of("0123456789") != 0;
}

} // namespace

void QueryReader::take(std::string_view line, Listings& listings) {
    if (line.starts_with('<')) {
        takeTags(line, listings);
    } else if (const auto colon = line.find(" : "); colon != std::string_view::npos) {
        takeValue(line.substr(0, colon), line.substr(colon + 3), listings);
    } else if (const auto tight = line.find(": "); tight != std::string_view::npos) {
        takeValue(line.substr(0, tight), line.substr(tight + 2), listings);
    } else if (!line.ends_with(" :")) {
        takeHeading(line, listings);
    }
}

void QueryReader::takeTags(std::string_view line, Listings& listings) {
    const auto pieces = split(line, "<");
    for (const std::string_view& piece : pieces) {
        const auto end = piece.find('>');
        if (end == std::string_view::npos || piece.starts_with('/')) {
            continue;
        }
        const std::string_view value = trimmed(piece.substr(end + 1));
        if (value.empty()) {
            takeHeading(replaced(replaced(piece.substr(0, end), "id=", ""), "\"", ""), listings);
        } else if (&piece != &pieces.back()) {
            takeValue(piece.substr(0, end), value, listings);
        }
    }
}

void QueryReader::startGpu(Facts facts, Listings& listings) {
    m_lacksHeadings = facts.empty();
    listings.add(Listings::Form::Query, {std::move(facts)});
    m_seenKeys.clear();
    m_isInSlice = false;
}

void QueryReader::takeHeading(std::string_view heading, Listings& listings) {
    constexpr std::string_view gpuWord = "gpu ";
    constexpr std::size_t longestHeadingBytes = 64;
    m_heading = lowerCase(heading.substr(0, longestHeadingBytes));
    if (m_heading != "single bit" && m_heading != "single_bit" && m_heading != "double bit" &&
        m_heading != "double_bit") {
        m_eccPeriod = m_heading == "volatile" || m_heading == "aggregate" ? m_heading : "";
    }
    if (m_heading.starts_with(gpuWord) && isPciAddress(heading.substr(gpuWord.size()))) {
        Facts facts;
        putFact(facts, "pci_address", heading.substr(gpuWord.size()));
        startGpu(std::move(facts), listings);
    } else if (m_heading == "mig device" || m_heading == "mig_device") {
        if (ListedGpu* gpu = listings.find(Listings::Form::Query)) {
            Listings::sliceOf(*gpu, std::ssize(gpu->slices));
            m_isInSlice = true;
        }
    }
}

std::string_view QueryReader::keyOf(const std::string& label, std::string_view value) const {
    const bool isTotal = label == "total" && m_heading.starts_with("double");
    if (!m_eccPeriod.empty() && (isTotal || contains(label, "uncorrectable"))) {
        // Only the last count of a period shows that there are none, since a paste may end before it.
        return label.starts_with("sram") && toInteger(value).value_or(0) == 0
                   ? ""
                   : keyOfLabel(m_eccPeriod, "uncorrectable");
    }
    // A reason and its counter have one label.
    if (label.starts_with("hw ") || label.starts_with("sw ")) {
        return keyOfLabel(value.ends_with(" us") || m_heading.ends_with("counters") ? "counters" : "reasons", label);
    }
    return keyOfLabel(m_heading, label);
}

void QueryReader::takeValue(std::string_view label, std::string_view value, Listings& listings) {
    constexpr Listings::Form form = Listings::Form::Query;
    const std::string lower = lowerCase(label);
    const std::string_view key = keyOf(lower, value);
    if (lower == "attached gpus" || lower == "attached_gpus") {
        listings.start(form);
        listings.announce(toInteger(value).value_or(0));
        return;
    }
    if (key.starts_with("driver_")) {
        listings.start(form);
        putFact(listings.driver(), key, value);
        return;
    }
    // Lines that grep picked have no heading, so a GPU starts where a telling label comes again.
    const bool isFirst = listings.find(form) == nullptr;
    constexpr std::array<std::string_view, 5> tellingKeys{"hardware_slowdown", "pcie_max_width", "remap_pending",
                                                          "remap_failed", "fabric_state"};
    if (key == "name"
            ? (isFirst || m_seenKeys.contains(key)) && hasGpuBrand(value)
            : std::ranges::count(tellingKeys, key) > 0 && (isFirst || (m_lacksHeadings && m_seenKeys.contains(key)))) {
        startGpu({}, listings);
    }
    ListedGpu* gpu = listings.find(form);
    if (gpu == nullptr || noteFailure(gpu->readings, lowerCase(value)) || key.empty()) {
        return;
    }
    if (!hasItsUnit(key, value)) {
        value = {};
    }
    // Processes name their instances too, and a slice's memory is the last that is said of it.
    const bool isOnlyOfSlices = key.ends_with("_instance") || key == "multiprocessors";
    if (m_isInSlice && !gpu->slices.empty() && (isOnlyOfSlices || key == "nvml_memory_bytes")) {
        putFact(gpu->slices.rbegin()->second, key, value);
        m_isInSlice = isOnlyOfSlices;
    } else if (!isOnlyOfSlices && (m_seenKeys.insert(key).second || key.ends_with("_errors"))) {
        putFact(*gpu, key, value);
        m_isInSlice = false;
    }
}

} // namespace warpfit::smi
