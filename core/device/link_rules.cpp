#include "warpfit/device/board_model.hpp"
#include "warpfit/device/health_rules.hpp"
#include "warpfit/device/wiring_plan.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

using LinkOutcome = Judgement::Outcome;

// Some boards save power so while idle.
constexpr std::int64_t savingWidth = 8;
// Healthy boards have shown up to so many since they started.
constexpr std::int64_t mostHarmlessReplays = 120;

constexpr std::string_view reseatRemedy = "Have the card reseated, and its riser or cable checked.";

std::int64_t mostAmongSiblings(const JudgedBoard& judged, Fact fact) {
    std::int64_t most = 0;
    for (const Board* sibling : judged.siblings) {
        most = std::max(most, sibling->number(fact).value_or(0));
    }
    return most;
}

/// The width of the siblings that it can be held against. A board that saves power is not held against busy ones.
std::int64_t siblingWidth(const JudgedBoard& judged) {
    const Board& board = judged.board;
    const bool isSaving = !isBusy(board) && board.number(Fact::PcieWidth) >= savingWidth &&
                          board.number(Fact::PcieGeneration) < board.number(Fact::PcieMaxGeneration);
    std::int64_t most = 0;
    for (const Board* sibling : judged.siblings) {
        if (!isSaving || sibling->number(Fact::PcieGeneration) < sibling->number(Fact::PcieMaxGeneration)) {
            most = std::max(most, sibling->number(Fact::PcieWidth).value_or(0));
        }
    }
    return most;
}

Judgement narrowLink(const Board& board, std::int64_t width, std::int64_t wanted, const std::string& evidence) {
    const auto rate = pcieBytesPerSecond(board);
    return {
        LinkOutcome::Problem, evidence,
        fmt::format("Copies over it get {} of the bandwidth{}.",
                    formatPercent(static_cast<double>(width) / static_cast<double>(wanted)),
                    rate ? ", at most " + linkRateText(*rate) : ""),
        fmt::format("{} If the slot has only {}, move it to a wider one.", reseatRemedy, formatCount(width, "lane"))};
}

std::string pcieNote(const Board& board) {
    if (isBusy(board) && board.has(Fact::PcieGeneration) &&
        board.number(Fact::PcieGeneration) < board.number(Fact::PcieMaxGeneration)) {
        return fmt::format("Its PCIe link runs at {}, although it is busy.", pcieText(board));
    }
    const std::int64_t replays = board.number(Fact::PcieReplays).value_or(0);
    if (replays > mostHarmlessReplays || board.shows(Fact::PcieNewReplays)) {
        return fmt::format("Its PCIe link has sent {} again since the driver started. That matters only if the count "
                           "keeps rising, so look again under load.",
                           formatCount(replays, "packet"));
    }
    return {};
}

std::optional<Judgement> fabricProblem(const Board& board) {
    const std::string state = board.text(Fact::FabricState).value_or("Completed");
    const std::string status = board.text(Fact::FabricStatus).value_or("Success");
    if (state != "Completed" || !contains(lowerCase(status), "success")) {
        return Judgement{LinkOutcome::Problem,
                         state != "Completed"
                             ? fmt::format("Its NVLink fabric is not ready: the state is {}.", inQuotes(state))
                             : fmt::format("It failed to join the NVLink fabric, with {}.", inQuotes(status)),
                         "CUDA does not start, and programs fail with error 802.",
                         "See `systemctl status nvidia-fabricmanager`. That service must run, in the driver's own "
                         "version. In a virtual machine, ask the provider."};
    }
    const bool isUnhealthy = board.shows(Fact::FabricRouteUnhealthy) || board.text(Fact::FabricSummary) == "Unhealthy";
    if (isUnhealthy || board.text(Fact::FabricBandwidth) == "Degraded" ||
        board.text(Fact::FabricSummary) == "Limited Capacity") {
        return Judgement{LinkOutcome::Problem,
                         isUnhealthy ? "Its NVLink fabric reports that it is unhealthy."
                                     : "Its NVLink fabric reports reduced bandwidth.",
                         "Collectives fail, or run at the pace of the slowest GPU.",
                         "Have Fabric Manager's log and the NVSwitches checked."};
    }
    return std::nullopt;
}

Judgement linksDown(std::string evidence, bool areAllDown) {
    return {LinkOutcome::Problem, std::move(evidence),
            areAllDown ? "Its traffic to other GPUs goes over PCIe or fails, and collectives wait for it."
                       : "It has less bandwidth to other GPUs, and collectives run at the pace of the slowest.",
            "Reboot the machine, which sets the links up again. If they stay down, have the board and its baseboard "
            "or bridge checked. A virtual machine with part of a server lacks the links to the rest."};
}

/// Some models, such as the H800 and the H100 NVL, list more links than they are sold with.
bool hasAllThatItsModelUses(const Board& board) {
    // Data sheets count 25 GB/s each way for a link from Volta to Hopper, and 50 for Blackwell's. Links report more.
    constexpr std::int64_t stepMegabytesPerSecond = 25'000;
    const std::int64_t steps = board.number(Fact::NvLinkMegabytesPerSecond).value_or(0) / stepMegabytesPerSecond;
    const std::int64_t publishedMegabytes = publishedNvLinkBytesPerSecond(board).value_or(0) / 1'000'000;
    return steps > 0 && publishedMegabytes > 0 &&
           board.number(Fact::ActiveNvLinks) >= publishedMegabytes / (2 * steps * stepMegabytesPerSecond);
}

/// From the A100 on, a module's links are all in use. 0 for other boards, and where the catalog cannot tell.
int linksOfModule(const Board& board) {
    constexpr std::int64_t linkBytesPerSecond = 50'000'000'000;
    constexpr std::int64_t fewestLinks = 8;
    constexpr std::int64_t mostLinks = 18;
    const std::int64_t links = publishedNvLinkBytesPerSecond(board).value_or(0) / linkBytesPerSecond;
    return isSxmModule(board.text(Fact::Name).value_or("")) && links >= fewestLinks
               ? static_cast<int>(std::min(links, mostLinks))
               : 0;
}

/// Behind NVSwitch, every GPU has as many links to its peers. Without, a module still has some.
std::optional<Judgement> fewerLinksInWiring(const JudgedBoard& judged) {
    const int own = mostNvLinksToPeer(judged.host, judged.board.ordinal);
    int most = 0;
    bool isListed = false;
    for (const auto& [pair, link] : judged.host.wiring.links) {
        most = std::max(most, link.nvLinks);
        isListed = isListed || pair.first == judged.board.ordinal || pair.second == judged.board.ordinal;
    }
    const int ofModel = linksOfModule(judged.board);
    // The links' own states say more than the matrix, which shows none to a GPU that has failed.
    if (!isListed || (judged.board.has(Fact::ActiveNvLinks) && !judged.isOnNvSwitch)) {
        return std::nullopt;
    }
    if (own == 0 && ofModel > 0 && !judged.board.shows(Fact::ActiveNvLinks)) {
        return linksDown("It has no NVLink to any other GPU, although it is an SXM module.", /*areAllDown=*/true);
    }
    if (!judged.isOnNvSwitch || (own == 0 && judged.board.has(Fact::Name))) {
        return std::nullopt;
    }
    if (own < most) {
        return linksDown(fmt::format("It reaches its peers over {}, where the others have {}.",
                                     own == 0 ? "no NVLink" : formatCount(own, "NVLink"), most),
                         own == 0);
    }
    return own < ofModel && !judged.board.has(Fact::ActiveNvLinks)
               ? linksDown(fmt::format("It reaches its peers over {}, where its model has {}.",
                                       formatCount(own, "NVLink"), ofModel),
                           /*areAllDown=*/false)
               : Judgement();
}

Judgement judgeInactiveLinks(const JudgedBoard& judged, bool isAlone) {
    const Board& board = judged.board;
    const bool isModule = isSxmModule(board.text(Fact::Name).value_or(""));
    if (isModule && isAlone) {
        return {LinkOutcome::Unsupported, "a lone GPU needs none"};
    }
    if (isModule && (board.has(Fact::ActiveNvLinks) || mostAmongSiblings(judged, Fact::ActiveNvLinks) > 0)) {
        return linksDown("All of its NVLinks are down.", /*areAllDown=*/true);
    }
    if (isModule) {
        return {LinkOutcome::Unread, "the driver reports none on these SXM modules, so they may be turned off"};
    }
    return {LinkOutcome::Unsupported, board.has(Fact::ActiveNvLinks) ? "no bridge is fitted" : ""};
}

} // namespace

Judgement judgePcieLink(const JudgedBoard& judged) {
    const Board& board = judged.board;
    const std::string name = board.text(Fact::Name).value_or("");
    if (isJoinedToCpu(name)) {
        return {LinkOutcome::Unsupported, "data does not take PCIe on this model"};
    }
    const std::int64_t width = board.number(Fact::PcieWidth).value_or(0);
    const std::int64_t most = board.number(Fact::PcieMaxWidth).value_or(0);
    const bool isNarrow = width > 0 && width < most && width < lanesOfModel(name).value_or(most);
    if (isNarrow && isBusy(board)) {
        return narrowLink(board, width, most, fmt::format("Its PCIe link runs at ×{} of ×{} under load.", width, most));
    }
    if (const std::int64_t others = siblingWidth(judged); width > 0 && width < others) {
        return narrowLink(
            board, width, others,
            fmt::format("Its PCIe link runs at ×{}, where others of its model run at ×{}.", width, others));
    }
    const std::int64_t newReplays = board.number(Fact::PcieNewReplays).value_or(0);
    if (board.number(Fact::PcieReplayRises) > 1 || newReplays > mostHarmlessReplays) {
        return {LinkOutcome::Problem,
                fmt::format("Its PCIe link keeps sending packets again: {} between readings.", formatCount(newReplays)),
                "Copies slow down, and such a link can narrow or drop out.", std::string(reseatRemedy)};
    }
    if (isNarrow) {
        const std::string link = fmt::format("×{} of ×{}", width, most);
        return width >= savingWidth
                   ? Judgement{LinkOutcome::Well,
                               "Its PCIe link is at " + link + ", which may only save power while idle."}
                   : Judgement{LinkOutcome::Unread, "the link is at " + link + " while idle; look again under load"};
    }
    if (board.has(Fact::PcieWidth) && width == 0) {
        return {LinkOutcome::Unsupported};
    }
    return wellIfRead(board, {width > 0 ? Fact::PcieMaxWidth : Fact::PcieWidth}, pcieNote(board));
}

Judgement judgeNvLinks(const JudgedBoard& judged) {
    const Board& board = judged.board;
    if (auto problem = fabricProblem(board)) {
        return *problem;
    }
    const auto active = board.number(Fact::ActiveNvLinks);
    if (board.shows(Fact::MigMode) && active.value_or(0) == 0) {
        return {LinkOutcome::Unsupported, "MIG mode turns them off"};
    }
    const bool isAlone = judged.host.boards.size() == 1 && board.ordinal == 0 && judged.host.unread.empty();
    if (active == 0 || board.isUnsupported(Fact::ActiveNvLinks)) {
        return judgeInactiveLinks(judged, isAlone);
    }
    const std::int64_t listed = board.number(Fact::NvLinks).value_or(0);
    const std::int64_t activeInSiblings = mostAmongSiblings(judged, Fact::ActiveNvLinks);
    if (active && *active < listed && (*active < activeInSiblings || !hasAllThatItsModelUses(board))) {
        const std::int64_t down = listed - *active;
        return linksDown(fmt::format("{} of its {} NVLinks {} down.", down, listed, down == 1 ? "is" : "are"),
                         /*areAllDown=*/false);
    }
    if (auto fromWiring = fewerLinksInWiring(judged)) {
        return *fromWiring;
    }
    if (active) {
        return *active < activeInSiblings
                   ? Judgement{LinkOutcome::Unread, fmt::format("only {} listed, where others have {}",
                                                                formatCount(*active, "link"), activeInSiblings)}
                   : Judgement();
    }
    if (publishedNvLinkBytesPerSecond(board) == 0) {
        return {LinkOutcome::Unsupported, "this model has none"};
    }
    const auto name = board.text(Fact::Name);
    // Even a lone module may wait for its fabric.
    if (isAlone && name && (!isSxmModule(*name) || board.facts.contains(Fact::FabricState))) {
        return {LinkOutcome::Unsupported, "a lone GPU needs none"};
    }
    return {LinkOutcome::Unread};
}

} // namespace warpfit
