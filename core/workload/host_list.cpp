#include "warpfit/workload/host_list.hpp"

#include "warpfit/support/containers.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warpfit {
namespace {

bool isOtherModel(const Board& first, const Board& second) {
    const std::string firstName = first.text(Fact::Name).value_or("...");
    const std::string secondName = second.text(Fact::Name).value_or("...");
    return firstName != secondName && !firstName.ends_with("...") && !secondName.ends_with("...");
}

bool areOtherBoards(const Board& first, const Board& second) {
    return isOtherModel(first, second) ||
           std::ranges::any_of(std::array{Fact::Uuid, Fact::PciAddress, Fact::DriverVersion}, [&](Fact fact) {
               return first.has(fact) && second.has(fact) && first.text(fact) != second.text(fact);
           });
}

/// The place among `all` of each of `some`. Absent unless each has one.
std::optional<std::vector<std::size_t>> placesOfBoards(const std::vector<Board>& all, const std::vector<Board>& some) {
    std::vector<std::size_t> places;
    for (const Board& board : some) {
        const auto same =
            std::ranges::find_if(all, [&](const Board& each) { return isSameBoard(each, board) == true; });
        const bool isInOrder = same == all.end() && all.size() == some.size();
        const auto place = isInOrder ? places.size() : static_cast<std::size_t>(same - all.begin());
        if (place == all.size() || areOtherBoards(all[place], board)) {
            return std::nullopt;
        }
        places.push_back(place);
    }
    return places;
}

std::set<std::string> uuidsOfHost(const Host& host) {
    std::set<std::string> uuids;
    for (const Board& board : host.boards) {
        if (const auto uuid = board.uuid()) {
            uuids.insert(*uuid);
        }
    }
    return uuids;
}

/// Parts of -q, such as `-d POWER` and `-d ECC`, are of one form and still tell different things.
bool tellsOtherThings(const Board& known, const Board& later) {
    const auto isShared = [&known](const auto& entry) {
        return infoOf(entry.first).isReading() && known.facts.contains(entry.first);
    };
    return later.hasReadings() && std::ranges::none_of(later.facts, isShared);
}

void addOutput(Host& known, Host later) {
    const bool isLarger = later.boards.size() > known.boards.size();
    std::vector<Board> boards = isLarger ? later.boards : known.boards;
    const std::vector<Board>& some = isLarger ? known.boards : later.boards;
    const auto places = placesOfBoards(boards, some).value_or(std::vector<std::size_t>());
    for (std::size_t i = 0; i < places.size(); ++i) {
        Board& board = boards[places[i]];
        const Board second = isLarger ? std::exchange(board, some[i]) : some[i];
        if (board.text(Fact::Name).value_or("").ends_with("...") && second.has(Fact::Name)) {
            board.facts.erase(Fact::Name);
        }
        board.takeLater(second);
    }
    numberBoards(boards);
    known.boards = std::move(boards);
    const auto detailOf = [](const Host& host) {
        const auto entries = host.devices.empty() ? std::vector<PropertyEntry>() : host.devices.front().entries();
        return std::pair(host.devices.size(), std::ranges::count_if(entries, &PropertyEntry::value));
    };
    if (detailOf(later) > detailOf(known)) {
        known.devices = std::move(later.devices);
    }
    if (!known.name) {
        known.name = later.name;
    }
    known.wiring.take(later.wiring);
    known.outputs.merge(later.outputs);
    moveOnto(known.unread, later.unread);
}

/// In a folder, a node's outputs lie side by side, and their names agree up to the last digit: node1-q.txt.
std::filesystem::path nodeOfFile(const Host& host) {
    const std::filesystem::path path = host.file;
    const std::string name = path.filename().string();
    const auto digit = name.find_last_of("0123456789");
    return path.parent_path() / (digit == std::string::npos ? "" : name.substr(0, digit + 1));
}

std::vector<Host> joinedWithinNodes(std::vector<Host> hosts) {
    std::map<std::filesystem::path, std::vector<Host>> byNode;
    std::map<std::string, std::set<std::string>> filesByLabel;
    for (Host& host : hosts) {
        filesByLabel[host.label()].insert(host.file);
        byNode[nodeOfFile(host)].push_back(std::move(host));
    }
    std::vector<Host> all;
    for (auto& [node, outputs] : byNode) {
        for (Host& host : joinHosts(std::move(outputs))) {
            if (const std::filesystem::path path = host.file; !host.name && filesByLabel[host.label()].size() > 1) {
                host.name = (path.parent_path().filename() / path.filename()).string();
            }
            all.push_back(std::move(host));
        }
    }
    return all;
}

/// A GPU that fell off the bus before the driver started leaves no trace but this.
void noteHostsWithFewerGpus(std::vector<Health>& hosts) {
    const auto modelOfHost = [](const Health& each) {
        return each.host.boards.empty() ? std::nullopt : each.host.boards.front().text(Fact::Name);
    };
    std::map<std::optional<std::string>, std::map<std::size_t, int>> hostsBySize;
    for (const Health& health : hosts) {
        ++hostsBySize[modelOfHost(health)][health.host.boards.size()];
    }
    for (Health& health : hosts) {
        const auto& sizes = hostsBySize[modelOfHost(health)];
        const auto [usual, count] =
            *std::ranges::max_element(sizes, {}, [](const auto& entry) { return entry.second; });
        if (modelOfHost(health) && count > 1 && health.host.boards.size() < usual) {
            health.notes.insert(health.notes.begin(),
                                {.text = fmt::format("It has {}, where most hosts with this model have {}.",
                                                     formatCount(std::ssize(health.host.boards), "GPU"), usual),
                                 .isDifference = true});
        }
    }
}

/// A node that did not answer leaves an empty file or ssh's message, among those of the nodes that did.
void noteFilesWithoutHost(const OpenedFile& file, std::vector<std::string>& unread) {
    std::set<std::string> hostFiles;
    std::set<std::filesystem::path> extensions;
    for (const Host& host : file.hosts) {
        hostFiles.insert(host.file);
        extensions.insert(std::filesystem::path(host.file).extension());
    }
    for (const auto& [name, passed] : file.passedOver) {
        if (extensions.contains(std::filesystem::path(name).extension()) && !hostFiles.contains(name)) {
            unread.push_back(fmt::format("{}: {}", name, passed.reason));
        }
    }
    // A host has its own list of what it lacks.
    std::ranges::copy_if(file.gaps, std::back_inserter(unread), [&hostFiles](const std::string& gap) {
        for (auto colon = gap.find(": "); colon != std::string::npos; colon = gap.find(": ", colon + 1)) {
            if (hostFiles.contains(gap.substr(0, colon))) {
                return false;
            }
        }
        return true;
    });
    unread.insert(unread.end(), file.errors.begin(), file.errors.end());
}

} // namespace

std::vector<ErrorExplanation> HostList::explainErrors(const std::optional<Device>& device) const {
    ErrorSetting setting{device};
    if (hosts.size() == 1) {
        setting.health = &hosts.front();
        if (!device && !hosts.front().host.devices.empty()) {
            setting.device = hosts.front().host.devices.front();
        }
    }
    std::vector<ErrorExplanation> explanations;
    explanations.reserve(errors.size());
    for (const CudaError& error : errors) {
        explanations.push_back(explainError(error, setting));
    }
    return explanations;
}

bool isOutputOf(const Host& known, const Host& later) {
    const bool isLarger = later.boards.size() > known.boards.size();
    if (known.outputs.empty() || later.outputs.empty() ||
        !(isLarger ? placesOfBoards(later.boards, known.boards) : placesOfBoards(known.boards, later.boards))) {
        return false;
    }
    const auto uuids = uuidsOfHost(known);
    if (std::ranges::any_of(uuidsOfHost(later), [&uuids](const std::string& uuid) { return uuids.contains(uuid); })) {
        return true;
    }
    if (known.name && later.name && known.name != later.name) {
        return false;
    }
    // Numbers alone fit any smaller host.
    const bool hasAddresses = known.boards.front().has(Fact::PciAddress) && later.boards.front().has(Fact::PciAddress);
    const bool isNewForm = std::ranges::find_first_of(later.outputs, known.outputs) == later.outputs.end();
    return (hasAddresses || later.boards.size() == known.boards.size()) &&
           (isNewForm || tellsOtherThings(known.boards.front(), later.boards.front()));
}

std::vector<Host> joinHosts(std::vector<Host> hosts) {
    std::vector<Host> joined;
    std::map<std::string, std::size_t> placesByUuid;
    for (Host& host : hosts) {
        const auto uuids = uuidsOfHost(host);
        const auto known = uuids.empty() ? placesByUuid.end() : placesByUuid.find(*uuids.begin());
        std::size_t place = known != placesByUuid.end() ? known->second : joined.size() - 1;
        if (!joined.empty() && isOutputOf(joined[place], host)) {
            addOutput(joined[place], std::move(host));
        } else {
            place = joined.size();
            joined.push_back(std::move(host));
        }
        for (const std::string& uuid : uuids) {
            placesByUuid[uuid] = place;
        }
    }
    return joined;
}

HostList judgeHosts(std::span<const Host> hosts) {
    HostList list;
    for (const Host& host : hosts) {
        list.hosts.push_back(judgeHost(host));
    }
    noteHostsWithFewerGpus(list.hosts);
    std::ranges::stable_sort(list.hosts, {}, [](const Health& health) {
        const bool differs = !health.notes.empty() && health.notes.front().isDifference;
        return std::tuple(-std::ssize(health.problems), !differs, health.isComplete());
    });
    return list;
}

HostList hostsIn(OpenedFiles opened) {
    std::vector<Host> hosts;
    std::vector<Host> ofNamedFiles;
    std::vector<CudaError> errors;
    bool hasLoneError = false;
    std::vector<std::string> unread;
    for (OpenedFile& file : opened.files) {
        if (file.hosts.empty() && file.cudaErrors.empty()) {
            unread.push_back(
                displayName(file.source.path) +
                " holds no snapshot and no output of nvidia-smi; `kernels`, `profile` or `runs-on` may read it");
        }
        noteFilesWithoutHost(file, unread);
        hasLoneError = hasLoneError || (file.hosts.empty() && !file.cudaErrors.empty());
        if (!file.hosts.empty() && file.hosts.front().file != displayName(file.source.path)) {
            file.hosts = joinedWithinNodes(std::move(file.hosts));
            moveOnto(hosts, file.hosts);
        }
        moveOnto(ofNamedFiles, file.hosts);
        moveOnto(errors, file.cudaErrors);
    }
    for (UnreadFile& file : opened.unread) {
        if (file.cudaErrors.empty()) {
            unread.push_back(file.reason);
        }
        hasLoneError = hasLoneError || !file.cudaErrors.empty();
        moveOnto(errors, file.cudaErrors);
    }
    ofNamedFiles = joinHosts(std::move(ofNamedFiles));
    moveOnto(hosts, ofNamedFiles);
    if (hosts.empty() && errors.empty()) {
        throw InputError(unread.empty() ? "there is no file" : unread.front());
    }
    HostList list = judgeHosts(hosts);
    list.hasLoneError = hasLoneError;
    list.errors = std::move(errors);
    list.unread = std::move(unread);
    return list;
}

Host inspectThisComputer(const DriverLocation& location) {
    const Host host = askApart(inspectGpus, location).host();
    if (!host.tellsOfGpus()) {
        throw UnavailableError(host.driverProblem.value_or(gpuProblem(GpuProblemCause::NoDevice)).text());
    }
    return host;
}

HostGate gateHosts(const HostList& list, std::span<const std::string> codes) {
    const auto isAsked = [codes](std::string_view code) {
        return std::ranges::count(codes, code) > 0 || std::ranges::count(codes, "any") > 0;
    };
    HostGate gate{.unchecked = list.unread};
    if (list.hosts.empty() || list.hasLoneError) {
        gate.unchecked.emplace_back("an error of CUDA does not tell whether its machine is well");
    }
    for (const Health& health : list.hosts) {
        gate.isPassed = gate.isPassed && std::ranges::none_of(health.problems, isAsked, &HostProblem::code);
        const std::string start = list.hosts.size() > 1 ? health.host.label() + ": " : "";
        if (health.host.boards.empty()) {
            gate.unchecked.push_back(start + "no GPU could be read");
        }
        for (const SkippedCheck& check : health.notChecked) {
            if (!check.isUnsupported && (check.codes.empty() || std::ranges::any_of(check.codes, isAsked))) {
                gate.unchecked.push_back(start + check.message);
            }
        }
    }
    return gate;
}

} // namespace warpfit
