#include "warpfit/read/binaries/loose_code.hpp"

#include "warpfit/kernel/code_module.hpp"
#include "warpfit/read/binaries/code_versions.hpp"
#include "warpfit/read/binaries/ptx.hpp"

namespace warpfit {

void handOverLooseCubin(const InputFile& input, std::string_view image, const Cubin& cubin,
                        const ReadRequest& request) {
    if (request.visitor.onCubin && (!request.options.device || cubin.target.runsOn(*request.options.device))) {
        request.visitor.onCubin({input.name, cubin.target, image, cubin.kernels});
    }
    if (request.modules.take && (cubin.isUnlinked || !cubin.kernels.empty())) {
        CodeModule module{
            input.name, CodeModule::Source::Loose, {{.target = cubin.target, .version = toolkitOfCubin(image)}}};
        if (!cubin.isUnlinked) {
            module.readTargets.push_back(cubin.target);
        }
        request.modules.take(std::move(module));
    }
}

void handOverLoosePtx(const InputFile& input, std::string_view text, const ReadRequest& request) {
    if (request.visitor.onPtx) {
        request.visitor.onPtx(text);
    }
    const auto target = request.modules.take ? ptxTarget(text) : std::nullopt;
    if (!target) {
        return;
    }
    CodeModule module{input.name, CodeModule::Source::Loose, {{true, *target, isaOfPtx(text)}}};
    for (PtxEntry& entry : ptxEntries(text)) {
        module.kernels.push_back({.symbol = std::move(entry.symbol)});
    }
    if (!module.kernels.empty()) {
        request.modules.take(std::move(module));
    }
}

} // namespace warpfit
