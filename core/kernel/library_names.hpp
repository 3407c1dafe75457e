#pragma once

#include <optional>
#include <string_view>

// What the names of NVIDIA's and PyTorch's kernels say.
namespace warpfit {

/// `qualified` is that of namePartsOf(name).
bool isLibraryName(std::string_view name, std::string_view qualified);

/// Collectives, whose grids are small by design.
bool isCommunication(std::string_view name);
bool isMatrixProduct(std::string_view name);

/// For the fall-back of a Tensor Core matrix product: the elements that its sizes should be a multiple of.
std::optional<int> missedAlignment(std::string_view name);

} // namespace warpfit
