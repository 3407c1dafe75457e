#pragma once

#include "warpfit/build/code_survey.hpp"
#include "warpfit/read/open_file.hpp"

namespace warpfit {

/// Lists the modules of the files, with the kernels that `devices` would load; with none, it reads little but headers.
/// A file that gives nothing becomes one of the errors. Throws InputError if all do; and Cancelled.
CodeSurvey surveyCode(std::span<const FileSource> sources, const std::vector<ComputeCapability>& devices = {},
                      const OpenOptions& options = {});

} // namespace warpfit
