#pragma once

#include <filesystem>
#include <stop_token>

namespace warpfit {

/// A temporary folder in which a profiler converts its report. It is removed with all that is in it.
class ReportFolder {
public:
    /// Throws InputError.
    ReportFolder();
    ~ReportFolder();
    ReportFolder(const ReportFolder&) = delete;
    ReportFolder& operator=(const ReportFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }

private:
    std::filesystem::path m_path;
};

bool isPackedReport(const std::filesystem::path& report);

/// Writes what gzip or zstd packed. Throws InputError and Cancelled.
void unpackReport(const std::filesystem::path& report, const std::filesystem::path& copy, const std::stop_token& stop);

} // namespace warpfit
