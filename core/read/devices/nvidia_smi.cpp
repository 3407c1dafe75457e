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
            if (m_topology.take(folded, m_listings) || smi::takeLinkOrLostLine(folded, !line.end.empty(), m_listings)) {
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

    void finish(const InputFile& input, PrintedGpus& printed, Sink& sink) {
        takeText(m_heldRow);
        m_topology.finish(m_listings);
        m_listings.finish(input, printed, sink);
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
    constexpr auto marks = std::to_array<std::string_view>(
        {"nvidia-smi", "mib /", "(uuid:", "gpu models and", "product name", "<product_name>", "compute_cap,",
         ", compute_cap", "driver_version,", ", driver_version", "memory.total", "attached gpus", "attached_gpus",
         "gpu 0000", "hw slowdown", "link width", "remapping failure", "gpu0", "gpu1"});
    return std::ranges::any_of(marks, [head](std::string_view mark) { return contains(head, mark); }) ||
           tellsOfLostGpu(head);
}

void readNvidiaSmi(const InputFile& input, Sink& sink) {
    // By job, in the order of their numbers.
    std::map<std::pair<std::size_t, std::string>, SmiJob> jobs;
    Lines lines = input.lines();
    bool hasLostGpu = false;
    while (const Line* line = lines.next()) {
        const std::string words = lowerWordsOf(*line);
        const bool lacksHandle = contains(words, noHandleMark);
        if (lacksHandle || (!hasLostGpu && tellsOfLostGpu(words))) {
            hasLostGpu = true;
            sink.addDeviceGap(input.name, "a GPU is lost or does not answer: " + inQuotes(trimmed(line->text)));
        }
        jobs[{line->job.size(), std::string(line->job)}].take(*line);
        input_limits::check(jobs.size(), input_limits::devices, "jobs");
    }
    PrintedGpus printed(input, sink);
    for (auto& [label, job] : jobs) {
        job.finish(input, printed, sink);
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
    listings.finish(input, printed, sink);
}

} // namespace warpfit
