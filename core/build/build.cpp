#include "warpfit/build/build.hpp"

#include "warpfit/kernel/refusal.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {

std::string_view Build::memberName(std::string_view file) const {
    for (const std::string& root : roots) {
        if (file.starts_with(root)) {
            return file.substr(std::min(file.find_first_not_of('/', root.size()), file.size()));
        }
    }
    return file;
}

std::string_view Build::withoutOuterFolders(std::string_view file) const {
    const auto root = std::ranges::find_if(roots, [file](const std::string& each) { return file.starts_with(each); });
    return file.substr(file.rfind('/', root != roots.end() ? root->find_last_not_of('/') : std::string::npos) + 1);
}

std::vector<std::string> FittedBuild::remarks() const {
    std::map<std::string, std::int64_t> counts;
    for (std::size_t i = 0; i < fits.size(); ++i) {
        const Kernel& kernel = build->kernels[i];
        for (const std::string& remark : remarksOn(kernel, fits[i].run.get())) {
            // The file's own messages give each kernel's excess.
            ++counts[kernel.refusal && remark == explainRefusal(kernel) ? refusalRemedy(kernel, *kernel.refusal)
                                                                        : remark];
        }
        if (!fits[i].occupancy && !fits[i].wasRefused && !isForOneDevice) {
            ++counts["There is no occupancy where the architecture is unknown or not modelled; name a --device."];
        }
    }
    std::vector<std::string> lines;
    lines.reserve(counts.size());
    for (const auto& [remark, count] : counts) {
        lines.push_back(fmt::format("{} ({})", remark.substr(0, remark.size() - 1), formatCount(count, "kernel")));
    }
    return lines;
}

} // namespace warpfit
