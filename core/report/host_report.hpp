#pragma once

#include "warpfit/report/report.hpp"
#include "warpfit/workload/host_list.hpp"

namespace warpfit {

struct HostReportOptions {
    bool hasSerialNumbers = false; ///< And UUIDs.
    std::optional<Device> device;  ///< To check errors against.
};

/// One host in full, which as Markdown is the page to send to support. Several get a row each, and their problems.
Report hostReport(const HostList& list, const HostReportOptions& options = {});

/// A row for each board, without the columns that are empty.
Table boardTable(const Host& host, bool hasSerialNumbers = false);

/// "Problems on 2 of 16 hosts"
std::string fleetVerdict(std::span<const Health> hosts);

/// A row for each host.
Table nodeTable(std::span<const Health> hosts);

/// "Checked: lost GPUs and ECC errors."; empty if nothing was.
std::string checkedText(const Health& health);

/// A sentence for each NUMA node, and for the NVLinks.
std::vector<std::string> wiringInWords(const Host& host);

} // namespace warpfit
