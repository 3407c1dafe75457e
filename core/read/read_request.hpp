#pragma once

#include "warpfit/kernel/code_module.hpp"
#include "warpfit/read/open_file.hpp"

#include <span>

namespace warpfit {

/// One cubin of an input. The views last only as long as the call that is given them.
struct FoundCubin {
    std::string_view file; ///< As in Kernel::file.
    Target target;
    std::string_view image;          ///< Unpacked.
    std::span<const Kernel> kernels; ///< With their symbols, but without file or name. Unlinked code has none.
};

/// Sees the code itself as it goes by, from several threads at once. Either may be null.
struct CodeVisitor {
    std::function<void(const FoundCubin&)> onCubin;
    std::function<void(std::string_view)> onPtx;
};

/// Takes a binary's modules in place of its kernels, from several threads at once.
struct ModuleTaker {
    std::function<void(CodeModule&&)> take;
    std::vector<ComputeCapability> devices; ///< Only the code that these would load is unpacked.
};

/// All that is asked of the readers.
struct ReadRequest {
    OpenOptions options;
    CodeVisitor visitor;
    ModuleTaker modules; ///< For surveyCode().
};

/// openFile(), for those who need more of a file than it gives.
OpenedFile readSource(const FileSource& source, const ReadRequest& request);

} // namespace warpfit
