#include "warpfit/read/devices/smi_links.hpp"
#include "warpfit/read/devices/smi_query.hpp"
#include "warpfit/read/devices/smi_rows.hpp"
#include "warpfit/read/devices/smi_table.hpp"
#include "warpfit/read/devices/smi_topology.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace warpfit {
namespace {

// --query-gpu with every column makes lines of some kilobytes; XML can be on one line.
constexpr std::size_t longestSmiLineBytes = 32 * kibibyte;

using smi::noHandleMark;
// These stand for one of its values, or for all of a host's GPUs.
constexpr auto lostGpuMarks =
    std::to_array<std::string_view>({noHandleMark, "gpu is lost", "gpu requires reset", "[unknown error]", "err! ",
                                     "nvidia-smi has failed", "failed to initialize nvml", "no devices were found"});

bool tellsOfLostGpu(std::string_view lowerText) {
    return std::ranges::any_of(lostGpuMarks, [lowerText](std::string_view mark) { return contains(lowerText, mark); });
}

std::string lowerWordsOf(const Line& line) {
    std::string folded;
    foldBlanks(line.text.substr(0, longestSmiLineBytes), folded);
    return lowerCase(folded);
}

constexpr std::string_view hostNameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-.";

/// The node7 of "root@node7:~# " and "[me@node7 ~]$ ". Empty for any other line.
std::string_view hostInPrompt(std::string_view line) {
    constexpr std::size_t longestPromptBytes = 160;
    const std::string_view start = line.substr(0, longestPromptBytes);
    const std::string_view prompt = start.substr(0, std::min(start.find("$ "), start.find("# ")));
    const auto at = prompt.find('@');
    if (at == std::string_view::npos || prompt.size() == start.size()) {
        return {};
    }
    const std::string_view rest = prompt.substr(at + 1);
    return rest.substr(0, rest.find_first_of(": ]"));
}

/// The node7 of "node7: ", with which pdsh and clush start each line.
std::string_view hostInPrefix(std::string_view line) {
    const std::string_view name = line.substr(0, line.find_first_not_of(hostNameCharacters));
    const std::string_view rest = line.substr(name.size());
    const bool isName = name.find_first_of("0123456789") != std::string_view::npos && name.front() >= 'a';
    return isName && (rest == ":" || rest.starts_with(": ")) ? name : "";
}

/// The lines of one job.
class SmiJob {
public:
    void take(const Line& line) {
        if (line.text.size() > longestSmiLineBytes && !line.text.starts_with('<')) {
            return;
        }
        foldBlanks(line.text.substr(0, longestSmiLineBytes), m_folded);
        if (const std::string folded = m_folded; m_topology.wants(folded) || smi::isLinkOrLostLine(folded)) {
            takeText(std::exchange(m_heldRow, {}));
            if (m_topology.take(folded, line.text, m_listings) ||
                smi::takeLinkOrLostLine(folded, !line.end.empty(), m_listings)) {
                return;
            }
        }
        // The table is wider than 80 columns, so a row waits for what a terminal may have wrapped.
        const std::string_view text = trimmed(line.text);
        std::string row = std::exchange(m_heldRow, {});
        if (!row.empty() && text.ends_with('|') && (!text.starts_with('|') || text.size() == 1)) {
            takeText(row.append(line.text));
            return;
        }
        takeText(row);
        if (line.text.starts_with('|')) {
            m_heldRow = line.text;
        } else if (!takeText(text) && text.size() <= longestSmiLineBytes) {
            m_rows.take(line, m_listings);
        }
    }

    void finish(const InputFile& input, const std::string& hostName, PrintedGpus& printed, Sink& sink) {
        takeText(m_heldRow);
        m_topology.finish(m_listings);
        m_listings.finish(input, hostName.empty() ? std::nullopt : std::optional(hostName), printed, sink);
    }

private:
    bool takeText(std::string_view text) {
        foldBlanks(text, m_folded);
        if (m_folded.empty() || m_table.take(m_folded, m_listings) || m_list.take(m_folded, m_listings)) {
            return true;
        }
        m_query.take(m_folded, m_listings);
        return false;
    }

    smi::Listings m_listings;
    smi::TableReader m_table;
    smi::ListReader m_list;
    smi::QueryReader m_query;
    smi::RowReader m_rows;
    smi::TopologyReader m_topology;
    std::string m_heldRow;
    std::string m_folded;
};

} // namespace

bool hasNvidiaSmi(std::string_view head) {
    constexpr auto marks = std::to_array<std::string_view>({"nvidia-smi",
                                                            "mib /",
                                                            "(uuid:",
                                                            "gpu models and",
                                                            "product name",
                                                            "<product_name>",
                                                            "compute_cap,",
                                                            ", compute_cap",
                                                            "driver_version,",
                                                            ", driver_version",
                                                            "memory.total",
                                                            "attached gpus",
                                                            "attached_gpus",
                                                            "gpu 0000",
                                                            "hw slowdown",
                                                            "link width",
                                                            "remapping failure",
                                                            "pcie.link.",
                                                            "_reasons.",
                                                            "ecc.errors.",
                                                            "power.limit",
                                                            "gpu0",
                                                            "gpu1"});
    return std::ranges::any_of(marks, [head](std::string_view mark) { return contains(head, mark); }) ||
           tellsOfLostGpu(head);
}

void readNvidiaSmi(const InputFile& input, Sink& sink) {
    // By host and job, in the order of their numbers.
    std::map<std::tuple<std::string, std::size_t, std::string>, SmiJob> jobs;
    std::string promptHost;
    Lines lines = input.lines();
    bool hasLostGpu = false;
    while (const Line* line = lines.next()) {
        const std::string words = lowerWordsOf(*line);
        const bool lacksHandle = contains(words, noHandleMark);
        if (lacksHandle || (!hasLostGpu && tellsOfLostGpu(words))) {
            hasLostGpu = true;
            sink.addDeviceGap(input.name, "a GPU is lost or does not answer: " + inQuotes(trimmed(line->text)));
        }
        if (const std::string_view host = hostInPrompt(line->text); !host.empty()) {
            // A command that goes to another machine says nothing of whose output follows.
            promptHost = containsAny(words, {"ssh ", "srun ", "kubectl "}) ? "" : singleLine(host);
        }
        Line own = *line;
        const std::string_view host = hostInPrefix(own.text);
        own.text.remove_prefix(host.empty() ? 0 : std::min(host.size() + 2, own.text.size()));
        jobs[{host.empty() && own.job.empty() ? promptHost : std::string(host), own.job.size(), std::string(own.job)}]
            .take(own);
        input_limits::check(jobs.size(), input_limits::devices, "jobs");
    }
    PrintedGpus printed(input, sink);
    for (auto& [label, job] : jobs) {
        job.finish(input, std::get<0>(label), printed, sink);
    }
}

bool mayHaveBareGpuRows(std::string_view /*head*/) {
    return true;
}

void readBareGpuRows(const InputFile& input, Sink& sink) {
    if (!input.isChosen || sink.additions() > 0) {
        return;
    }
    smi::Listings listings;
    smi::RowReader rows;
    int strayLines = 0;
    Lines lines = input.lines();
    while (const Line* line = lines.next()) {
        if (line->text.size() > longestSmiLineBytes) {
            return;
        }
        if (!contains(lowerWordsOf(*line), noHandleMark) && !rows.take(*line, listings) &&
            !smi::RowReader::takeUnheaded(*line, listings) && ++strayLines > smi::mostStrayLines) {
            return;
        }
    }
    PrintedGpus printed(input, sink);
    listings.finish(input, std::nullopt, printed, sink);
}

} // namespace warpfit
