#pragma once

#include "app/python/record.hpp"
#include "warpfit/report/host_report.hpp"
#include "warpfit/workload/kernel_list.hpp"

#include <vector>

namespace warpfit::python {

/// One of core's reports: its JSON for attributes, and its text and Markdown for printing.
struct Result : Record {
    /// It needs no GIL.
    explicit Result(Report answer);

    Report report;
    std::vector<std::string> messages; ///< What the command line prints to standard error.
    std::vector<std::string> problems; ///< Those of them that say that something could not be read.
};

struct OccupancyResult : Result {
    using Result::Result;
};

struct ProfileResult : Result {
    using Result::Result;
};

struct ReplayResult : Result {
    using Result::Result;
};

struct HostResult : Result {
    HostResult(HostList judged, const HostReportOptions& options);

    HostList list;
};

struct DeviceResult : Result {
    explicit DeviceResult(const Device& described);

    Device device;
};

struct DeviceList : Result {
    explicit DeviceList(const std::vector<Device>& listed);

    std::vector<Device> devices;
};

struct KernelsResult : Result {
    explicit KernelsResult(const KernelListPointer& listed);

    KernelListPointer list;
};

struct KernelRecord : Record {
    KernelListPointer list;
    std::size_t row = 0;
};

void bindResults(nb::module_& module);

} // namespace warpfit::python
