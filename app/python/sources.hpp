#pragma once

#include "app/python/record.hpp"
#include "warpfit/workload/open_files.hpp"

namespace warpfit::python {

/// From a sequence of paths, a file's bytes, the kernels of Triton, CuPy and Numba, and PyTorch's profiler. Other
/// packages' objects are known by their attributes, so that none of those packages is imported.
std::vector<Source> sourcesIn(nb::handle objects);

} // namespace warpfit::python
