#include "warpfit/read/devices/smi_table.hpp"

#include "warpfit/device/other_vendor.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

namespace warpfit::smi {
namespace {

std::string_view textAfter(std::string_view line, std::string_view label) {
    const auto at = line.find(label);
    return at == std::string_view::npos ? "" : trimmed(line.substr(at + label.size()));
}

void readTableTitle(std::string_view line, Listings& listings) {
    constexpr auto labels = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"Driver Version:", "driver_version"},
        {"KMD Version:", "driver_version"},
        {"CUDA Version:", "driver_cuda_version"},
        {"CUDA UMD Version:", "driver_cuda_version"},
    });
    listings.start(Listings::Form::Table);
    for (const auto& [label, key] : labels) {
        // With nothing after it, a version may have been cut.
        const std::string_view rest = textAfter(line, label);
        if (const auto end = rest.find_first_of(" |"); end != std::string_view::npos) {
            putFact(listings.driver(), key, rest.substr(0, end));
        }
    }
}

bool isCountWord(std::string_view word) {
    return toInteger(word) >= 0;
}

/// The 700W of "71W / 700W".
std::string_view capIn(const std::vector<std::string_view>& words) {
    return words.size() >= 3 && words[words.size() - 2] == "/" ? words.back() : "";
}

/// Where "GPU 3:" or "Device 3:" is, with its number and what follows.
struct NumberedItem {
    std::string_view before;
    std::string_view number;
    std::string_view rest;
};

std::optional<NumberedItem> numberedItem(std::string_view line, std::string_view word) {
    for (auto at = line.find(word); at != std::string_view::npos; at = line.find(word, at + 1)) {
        const std::string_view rest = line.substr(at + word.size());
        const auto end = rest.find_first_not_of("0123456789");
        if (end > 0 && end != std::string_view::npos && rest[end] == ':') {
            return NumberedItem{line.substr(0, at), rest.substr(0, end), trimmed(rest.substr(end + 1))};
        }
    }
    return std::nullopt;
}

void putListedUuid(Facts& facts, std::string_view line) {
    const std::string_view rest = textAfter(line, "(UUID:");
    if (const auto end = rest.find(')'); end != std::string_view::npos) {
        putFact(facts, "uuid", rest.substr(0, end));
    }
}

} // namespace

bool TableReader::readGpuRow(const Cells& cells, Listings& listings) {
    // Windows has the driver model where Linux has the persistence mode.
    constexpr std::array<std::string_view, 7> modes{"On", "Off", "N/A", "ERR!", "WDDM", "TCC", "MCDM"};
    const auto& words = cells[0];
    if (words.size() < 3 || !isCountWord(words.front()) || cells[1].empty() ||
        std::ranges::count(modes, words.back().substr(0, words.back().find('*'))) == 0 ||
        (!isPciAddress(cells[1].front()) && cells[1].front() != "N/A")) {
        return false;
    }
    ListedGpu gpu;
    putFact(gpu, "nvml_index", words.front());
    putFact(gpu, "name", fmt::format("{}", fmt::join(words.begin() + 1, words.end() - 1, " ")));
    putFact(gpu, "persistence_mode", words.back());
    putFact(gpu, "pci_address", cells[1].front());
    if (words.back() == "TCC" || words.back() == "WDDM") {
        gpu.facts["tcc_driver"] = words.back() == "TCC" ? 1 : 0;
    }
    // A count of errors shows that ECC is on. A star marks a mode that waits for a reset.
    if (cells.size() > 2 && cells[2].size() == 1) {
        const std::string_view errors = cells[2].front().substr(0, cells[2].front().find('*'));
        putFact(gpu.facts, "ecc_enabled", isCountWord(errors) ? "On" : errors);
        putFact(gpu, "uncorrectable_errors", errors);
    }
    listings.add(Listings::Form::Table, std::move(gpu));
    return true;
}

bool TableReader::readSliceRow(const Cells& cells, Listings& listings) {
    const auto& numbers = cells[0];
    if (numbers.size() != 4 || !std::ranges::all_of(numbers, isCountWord) || !capIn(cells[1]).ends_with("MiB")) {
        return false;
    }
    ListedGpu* gpu = listings.find(Listings::Form::Table, toInteger(numbers[0]));
    if (gpu == nullptr) {
        gpu = &listings.add(Listings::Form::Table, {});
        putFact(gpu->facts, "nvml_index", numbers[0]);
    }
    Facts& slice = Listings::sliceOf(*gpu, toInteger(numbers[3]).value_or(0));
    putFact(slice, "mig_gpu_instance", numbers[1]);
    putFact(slice, "mig_compute_instance", numbers[2]);
    putFact(slice, "nvml_memory_bytes", capIn(cells[1]));
    if (cells.size() > 2 && !cells[2].empty()) {
        putFact(slice, "multiprocessors", cells[2].front());
    }
    return true;
}

void TableReader::readLowerRow(const Cells& cells, ListedGpu& gpu) {
    const auto& sensors = cells[0];
    const std::vector<std::string_view> use = cells.size() > 2 ? cells[2] : std::vector<std::string_view>();
    const std::string_view mode = use.empty() ? "" : use.back();
    if (++m_rowOfGpu > 2) {
        putFact(gpu, "mig_mode", mode);
        m_rowOfGpu = 0;
        return;
    }
    putFact(gpu, "power_limit_milliwatts", capIn(sensors));
    putFact(gpu, "nvml_memory_bytes", capIn(cells[1]));
    putFact(gpu, "compute_mode", mode);
    putFact(gpu, "utilization_percent", use.size() > 1 ? use.front() : "");
    // Fan, temperature, performance state, and the draw of the cap.
    if (constexpr std::size_t wordCount = 6; sensors.size() == wordCount) {
        putFact(gpu, "fan_percent", sensors[0]);
        putFact(gpu, "temperature_celsius", sensors[1]);
        putFact(gpu, "power_milliwatts", sensors[3]);
    }
}

bool TableReader::take(std::string_view line, Listings& listings) {
    if (contains(line, "NVIDIA-SMI ") && contains(line, " Version:")) {
        readTableTitle(line, listings);
        return true;
    }
    const auto first = line.find('|');
    if (first == std::string_view::npos) {
        m_rowOfGpu = 0;
        return false;
    }
    // Only cells that a bar closes, so that no number is taken cut.
    Cells cells;
    for (const std::string_view cell : split(line.substr(first, line.rfind('|') - first), "|")) {
        cells.push_back(split(cell));
    }
    if (cells.size() < 2) {
        m_rowOfGpu = 0;
        return false;
    }
    if (readGpuRow(cells, listings)) {
        m_rowOfGpu = 1;
        return true;
    }
    if (ListedGpu* gpu = m_rowOfGpu > 0 ? listings.find(Listings::Form::Table) : nullptr) {
        readLowerRow(cells, *gpu);
        return true;
    }
    return readSliceRow(cells, listings);
}

bool ListReader::take(std::string_view line, Listings& listings) {
    constexpr std::string_view torchHeading = "GPU models and configuration:";
    constexpr Listings::Form form = Listings::Form::List;
    const bool isHeading = contains(line, torchHeading);
    const bool isExpected = std::exchange(m_isInList, false) || isHeading;
    if (!isExpected && !contains(line, "(UUID:")) {
        return false;
    }
    Facts facts;
    if (const auto item = numberedItem(line, "GPU ")) {
        putFact(facts, "nvml_index", item->number);
        putFact(facts, "name", item->rest.substr(0, item->rest.find("(UUID")));
        putListedUuid(facts, line);
        listings.add(form, {std::move(facts)});
    } else if (const auto slice = numberedItem(line, "Device "); slice && contains(slice->before, "MIG ")) {
        ListedGpu* gpu = listings.find(form);
        Facts& known =
            Listings::sliceOf(gpu != nullptr ? *gpu : listings.add(form, {}), toInteger(slice->number).value_or(0));
        putFact(known, "name", textAfter(slice->before, "MIG "));
        putListedUuid(known, line);
    } else if (isHeading && otherVendorRefusal(textAfter(line, torchHeading))) {
        putFact(facts, "name", textAfter(line, torchHeading));
        listings.add(form, {std::move(facts)});
    } else if (!isHeading) {
        const std::string_view version = textAfter(line, "Nvidia driver version:");
        return !version.empty() && putFact(listings.driver(), "driver_version", version);
    }
    m_isInList = true;
    return true;
}

} // namespace warpfit::smi
