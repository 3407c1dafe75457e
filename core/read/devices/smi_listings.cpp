#include "warpfit/read/devices/smi_listings.hpp"

#include "warpfit/device/printed_gpu.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace warpfit::smi {
namespace {

// The surest first: people blank out UUIDs before they post them.
constexpr std::array<std::string_view, 3> gpuIdentityKeys{"nvml_index", "pci_address", "uuid"};
constexpr std::string_view cutMark = "...";
constexpr std::int64_t mostSlicesOfGpu = 64;
constexpr std::size_t mostRemarks = 20;

/// Absent if they have no identifier in common.
std::optional<bool> isSameGpu(const Facts& first, const Facts& second) {
    for (const std::string_view key : gpuIdentityKeys) {
        if (first.contains(key) && second.contains(key)) {
            return first.at(key) == second.at(key);
        }
    }
    return std::nullopt;
}

bool isCutFrom(const std::string& cut, const std::string& name) {
    return cut.ends_with(cutMark) &&
           name.starts_with(trimmed(std::string_view(cut).substr(0, cut.size() - cutMark.size())));
}

bool contradicts(const Facts& first, const Facts& second) {
    const auto differs = [&](std::string_view key) {
        return first.contains(key) && second.contains(key) && first.at(key) != second.at(key);
    };
    const std::string firstName = textIn(first, "name").value_or("");
    const std::string secondName = textIn(second, "name").value_or("");
    return std::ranges::any_of(gpuIdentityKeys, differs) || differs("driver_version") || differs("nvml_memory_bytes") ||
           differs("compute_capability_major") || differs("compute_capability_minor") ||
           (differs("name") && !isCutFrom(firstName, secondName) && !isCutFrom(secondName, firstName));
}

/// Where each GPU of the run is among the host's. Absent if the run is of another computer.
std::optional<std::vector<std::size_t>> placesAmong(const std::vector<ListedGpu>& host,
                                                    const std::vector<ListedGpu>& run) {
    std::vector<std::size_t> places;
    for (const ListedGpu& gpu : run) {
        const auto same = std::ranges::find_if(
            host, [&gpu](const ListedGpu& each) { return isSameGpu(each.facts, gpu.facts).value_or(false); });
        const bool isInOrder = same == host.end() && run.size() == host.size();
        const auto place = isInOrder ? places.size() : static_cast<std::size_t>(same - host.begin());
        if (place == host.size() || contradicts(host[place].facts, gpu.facts)) {
            return std::nullopt;
        }
        places.push_back(place);
    }
    return places;
}

/// Nodes of one kind differ only in UUIDs, which most forms lack. So one form twice, with other readings, is two nodes.
bool isOfTwin(const ListedHost& host, const ListedHost& run, const std::vector<std::size_t>& places) {
    if (boardOf(run.gpus.front()).uuid()) {
        return false;
    }
    return host.wiring.contradicts(run.wiring) || std::ranges::any_of(run.gpus, [&](const ListedGpu& gpu) {
               return gpu.readings.differsInHealth(host.gpus[places[&gpu - run.gpus.data()]].readings);
           });
}

void addTo(ListedGpu& known, ListedGpu& more) {
    if (const auto uuid = boardOf(more).uuid(); uuid && uuid == boardOf(known).uuid()) {
        known.readings.noteRises(more.readings);
    }
    if (isCutFrom(textIn(known.facts, "name").value_or(""), textIn(more.facts, "name").value_or(""))) {
        known.facts.erase("name");
    }
    known.facts.merge(more.facts);
    known.readings.takeLater(more.readings);
    for (auto& [number, slice] : more.slices) {
        known.slices[number].merge(slice);
    }
}

Device deviceWith(const Facts& facts, std::optional<int> ordinal) {
    Device device(DeviceSource::File, ordinal);
    for (const auto& [key, value] : facts) {
        // The architecture table's spelling wins, so that devices compare as equal.
        if (key != "architecture") {
            device.set(key, value);
        }
    }
    return device;
}

/// For a GPU that the catalog lacks. Some families, such as Turing, have only one capability.
void useFamily(Device& device, const std::string& family) {
    device.set("architecture", family);
    if (!device.capability() && std::ranges::count(architectures(), family, &Architecture::family) == 1) {
        const ComputeCapability only = std::ranges::find(architectures(), family, &Architecture::family)->capability;
        device.set("compute_capability_major", only.major, Origin::Architecture);
        device.set("compute_capability_minor", only.minor, Origin::Architecture);
    }
}

/// A slice shares its board's place and settings, but not its identity and size.
Facts sliceFacts(Facts slice, Facts board, const std::string& boardName) {
    const auto profile = textIn(slice, "name");
    slice["name"] = profile ? fmt::format("{} MIG {}", boardName, *profile) : boardName;
    slice["mig_slice"] = 1;
    board.erase("uuid");
    board.erase("nvml_memory_bytes");
    slice.merge(board);
    return slice;
}

bool isSplitIntoSlices(const ListedGpu& gpu) {
    return !gpu.slices.empty() || textIn(gpu.facts, "mig_mode") == "1";
}

int numberOfGpu(const ListedGpu& gpu, const std::vector<ListedGpu>& gpus) {
    const auto index = gpu.facts.find("nvml_index");
    return static_cast<int>(index != gpu.facts.end() ? std::get<std::int64_t>(index->second) : &gpu - gpus.data());
}

/// The GPU itself, whether or not it is split into slices.
Device wholeDeviceOf(ListedGpu& gpu, const std::vector<ListedGpu>& gpus) {
    const bool isSplit = isSplitIntoSlices(gpu);
    if (isSplit) {
        gpu.facts["mig_mode"] = 1;
    }
    Device board = deviceWith(gpu.facts, isSplit ? std::nullopt : std::optional(numberOfGpu(gpu, gpus)));
    if (isSplit) {
        board.set("cuda_visibility", static_cast<int>(Visibility::SplitIntoSlices));
    }
    if (const auto family = textIn(gpu.facts, "architecture"); family && catalogMatches(board).empty()) {
        useFamily(board, *family);
    }
    return board;
}

/// As in a live host, slices have numbers, and the GPUs that they are part of come last and have none.
Host hostOf(ListedHost& listed, PrintedGpus& printed) {
    std::vector<ListedGpu>& gpus = listed.gpus;
    const bool hasOnlyWiring = listed.outputs == std::set{SmiOutput::Topology};
    std::set<int> taken;
    for (const ListedGpu& gpu : gpus) {
        if (!isSplitIntoSlices(gpu)) {
            taken.insert(numberOfGpu(gpu, gpus));
        }
    }
    Host host{.wiring = listed.wiring, .outputs = listed.outputs};
    int sliceNumber = 0;
    for (ListedGpu& gpu : gpus) {
        Device board = wholeDeviceOf(gpu, gpus);
        // Parts of -q and the topology tell of a GPU's health or place without its model.
        if (!board.get("name") && !board.capability() && (gpu.readings.hasReadings() || hasOnlyWiring)) {
            printed.noteNameless();
            host.boards.push_back(boardOf(gpu));
            continue;
        }
        if (!printed.complete(board)) {
            continue;
        }
        host.devices.push_back(board);
        host.boards.push_back(boardOf(gpu));
        if (const auto name = board.text("name")) {
            host.boards.back().facts[Fact::Name] = *name;
        }
        for (const auto& [number, facts] : gpu.slices) {
            while (!taken.insert(sliceNumber).second) {
                ++sliceNumber;
            }
            Device slice = deviceWith(sliceFacts(facts, gpu.facts, board.name()), sliceNumber);
            if (printed.complete(slice)) {
                host.devices.push_back(slice);
            }
        }
    }
    std::ranges::stable_sort(host.devices, {}, [](const Device& device) {
        return std::pair(!device.ordinal().has_value(), device.ordinal());
    });
    for (const Board& lost : listed.lostGpus) {
        insertBoard(host.boards, lost);
    }
    numberBoards(host.boards);
    return host;
}

/// nvidia-smi leaves a lost GPU's number out, and names it on standard error, which a pipe drops.
void noteSkippedNumbers(Host& host) {
    const auto isSkip = [](const Board& board, const Board& next) { return next.ordinal > board.ordinal + 1; };
    if (const auto before = std::ranges::adjacent_find(host.boards, isSkip); before != host.boards.end()) {
        host.unread.push_back(fmt::format("GPU {} is not listed, and may be lost.", before->ordinal + 1));
    }
}

} // namespace

void Listings::start(Form form) {
    if (form != m_form || !m_run.gpus.empty()) {
        endRun();
    }
    m_form = form;
}

ListedGpu& Listings::add(Form form, ListedGpu gpu) {
    const auto isIt = [&](const ListedGpu& each) {
        return isSameGpu(each.facts, gpu.facts)
            .value_or(form == Form::TimedRows && textIn(each.facts, "name") == textIn(gpu.facts, "name"));
    };
    if (form != m_form || std::ranges::any_of(m_run.gpus, isIt)) {
        start(form);
    }
    input_limits::check(m_run.gpus.size() + 1, input_limits::devicesPerFile, "devices");
    moveOnto(m_run.lostGpus, m_lostBeforeRun);
    return m_run.gpus.emplace_back(std::move(gpu));
}

void Listings::addLost(Board board) {
    const bool isInRun = m_form != Form::Table && !m_run.gpus.empty();
    std::vector<Board>& lost = isInRun ? m_run.lostGpus : m_lostBeforeRun;
    input_limits::check(lost.size() + 1, input_limits::devicesPerFile, "devices");
    lost.push_back(std::move(board));
}

ListedGpu* Listings::find(Form form, std::optional<std::int64_t> index) {
    const auto found = std::find_if(m_run.gpus.rbegin(), m_run.gpus.rend(), [&index](const ListedGpu& gpu) {
        return !index || textIn(gpu.facts, "nvml_index") == std::to_string(*index);
    });
    return form == m_form && found != m_run.gpus.rend() ? &*found : nullptr;
}

Facts& Listings::sliceOf(ListedGpu& gpu, std::int64_t number) {
    Facts& slice = gpu.slices[number];
    input_limits::check(gpu.slices.size(), mostSlicesOfGpu, "slices of one GPU");
    return slice;
}

void Listings::warn(std::string message) {
    if (m_warnings.size() < mostRemarks) {
        m_warnings.insert(std::move(message));
    }
}

void Listings::addGap(std::string message) {
    if (m_gaps.size() < mostRemarks) {
        m_gaps.insert(std::move(message));
    }
}

void Listings::endRun() {
    ListedHost run = std::exchange(m_run, {});
    const Facts driver = std::exchange(m_driver, {});
    if (run.gpus.empty()) {
        return;
    }
    for (ListedGpu& gpu : run.gpus) {
        gpu.facts.insert(driver.begin(), driver.end());
    }
    const auto places = m_hosts.empty() ? std::nullopt : placesAmong(m_hosts.back().gpus, run.gpus);
    if (places && !(m_hosts.back().outputs.contains(m_form) && isOfTwin(m_hosts.back(), run, *places))) {
        for (std::size_t i = 0; i < run.gpus.size(); ++i) {
            addTo(m_hosts.back().gpus[(*places)[i]], run.gpus[i]);
        }
    } else {
        for (const ListedGpu& gpu : run.gpus) {
            m_deviceCount += 1 + gpu.slices.size();
        }
        input_limits::check(m_deviceCount, input_limits::devicesPerFile, "devices");
        m_hosts.push_back({.gpus = std::move(run.gpus)});
    }
    ListedHost& host = m_hosts.back();
    for (const Board& lost : run.lostGpus) {
        insertBoard(host.lostGpus, lost);
        input_limits::check(host.lostGpus.size(), input_limits::devicesPerFile, "devices");
    }
    host.wiring.take(run.wiring);
    host.outputs.insert(m_form);
    host.announcedGpus = std::max(host.announcedGpus, run.announcedGpus);
}

void Listings::finish(const InputFile& input, const std::optional<std::string>& hostName, PrintedGpus& printed,
                      Sink& sink) {
    endRun();
    // An old driver prints nothing else once a GPU is lost.
    if (m_hosts.empty() && m_lostBeforeRun.empty()) {
        return;
    }
    moveOnto((m_hosts.empty() ? m_hosts.emplace_back() : m_hosts.back()).lostGpus, m_lostBeforeRun);
    const std::set<std::string> gapsOfAll = m_gaps;
    for (ListedHost& listed : m_hosts) {
        Host host = hostOf(listed, printed);
        host.name = hostName;
        noteSkippedNumbers(host);
        for (const std::string& gap : gapsOfAll) {
            host.unread.push_back(fmt::format("In the text, {}.", gap));
        }
        if (listed.announcedGpus > std::max(std::ssize(host.boards), std::ssize(listed.gpus))) {
            addGap(fmt::format("it announces {} GPUs and describes {}", listed.announcedGpus, listed.gpus.size()));
            host.unread.push_back(
                fmt::format("The text announces {} GPUs and describes {}.", listed.announcedGpus, host.boards.size()));
        }
        if (!host.boards.empty()) {
            sink.addHost(input, std::move(host));
        }
    }
    for (const std::string& warning : m_warnings) {
        sink.warn(input.name, warning);
    }
    for (const std::string& gap : m_gaps) {
        if (input.isChosen) {
            sink.addGap(input.name, gap);
        } else {
            sink.warn(input.name, gap);
        }
    }
}

} // namespace warpfit::smi
