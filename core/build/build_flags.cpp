#include "warpfit/build/build_flags.hpp"

#include "warpfit/device/architecture.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace warpfit {
namespace {

struct CodeForms {
    bool machine = false;
    bool ptx = false;
};

using FormsByTarget = std::map<Target, CodeForms>;

/// "90a"
std::string numberOfTarget(const Target& target) {
    return replaced(target.toString(), "sm_", "");
}

bool hasExactTarget(ComputeCapability capability) {
    const Architecture* row = findArchitecture(capability);
    return row != nullptr && row->hasExactTarget;
}

/// A build that always names targets such as sm_100a, where they exist, has instructions that a plain one refuses.
bool needsExactTargets(std::span<const CodeImage> present) {
    const auto isSpecific = [](const CodeImage& image) { return image.target.variant != Target::Variant::Plain; };
    return std::ranges::any_of(present, isSpecific) && std::ranges::all_of(present, [&](const CodeImage& image) {
               return isSpecific(image) || !hasExactTarget(image.target.capability);
           });
}

/// nvcc refuses sm_100 beside sm_100f, which runs on the same GPUs.
void foldIntoFamilies(FormsByTarget& forms) {
    for (auto& [target, form] : forms) {
        const auto family = forms.find({target.capability, Target::Variant::Family});
        if (target.variant == Target::Variant::Plain && family != forms.end() && family->second.machine) {
            form.machine = false;
        }
    }
    std::erase_if(forms, [](const auto& entry) { return !entry.second.machine && !entry.second.ptx; });
}

std::string gencodeFlags(const FormsByTarget& forms) {
    std::vector<std::string> flags;
    for (const auto& [target, form] : forms) {
        if (form.machine) {
            flags.push_back(fmt::format("-gencode arch=compute_{0},code=sm_{0}", numberOfTarget(target)));
        }
        if (form.ptx) {
            flags.push_back(fmt::format("-gencode arch=compute_{0},code=compute_{0}", numberOfTarget(target)));
        }
    }
    return joined(flags, " ");
}

std::string cmakeArchitectureList(const FormsByTarget& forms) {
    std::vector<std::string> items;
    for (const auto& [target, form] : forms) {
        items.push_back(numberOfTarget(target));
        if (form.machine != form.ptx) {
            items.back() += form.machine ? "-real" : "-virtual";
        }
    }
    return joined(items, ";");
}

/// PyTorch takes no PTX without its machine code, and no family targets. Their instructions compile only for the exact
/// targets of the family's members.
std::string torchArchitectureList(const FormsByTarget& forms, const ToolkitRange& toolkits) {
    std::map<std::pair<ComputeCapability, bool>, bool> hasPtx;
    for (const auto& [target, form] : forms) {
        hasPtx[{target.capability, target.variant != Target::Variant::Plain}] |= form.ptx;
        for (const Architecture& row : architectures()) {
            if (target.variant == Target::Variant::Family && target.runsOn(row.capability) && row.hasExactTarget &&
                !row.isJetson && toolkitsFor({row.capability}).first <= toolkits.first) {
                hasPtx.try_emplace({row.capability, true}, false);
            }
        }
    }
    std::vector<std::string> items;
    items.reserve(hasPtx.size());
    for (const auto& [target, ptx] : hasPtx) {
        items.push_back(fmt::format("{}{}{}", target.first.toString(), target.second ? "a" : "", ptx ? "+PTX" : ""));
    }
    return joined(items, ";");
}

} // namespace

BuildFlags buildFlagsFor(std::span<const CodeImage> present, const std::set<ComputeCapability>& wanted) {
    BuildFlags flags;
    FormsByTarget kept;
    for (const CodeImage& image : present) {
        (image.isPtx ? kept[image.target].ptx : kept[image.target].machine) = true;
    }
    FormsByTarget forms;
    const bool isExact = needsExactTargets(present);
    for (const ComputeCapability capability : wanted) {
        const Target& target = flags.added.emplace_back(Target{
            capability, isExact && hasExactTarget(capability) ? Target::Variant::Exact : Target::Variant::Plain});
        forms[target].machine = true;
        flags.toolkits = flags.toolkits.sharedWith(toolkitsFor(target));
    }
    // Newest first, so that the oldest give way.
    for (const auto& [target, form] : std::views::reverse(kept)) {
        const ToolkitRange shared = flags.toolkits.sharedWith(toolkitsFor(target));
        if (shared.isEmpty() && !flags.toolkits.isEmpty()) {
            flags.dropped.insert(flags.dropped.begin(), target);
            continue;
        }
        flags.toolkits = shared;
        forms[target].machine |= form.machine;
        forms[target].ptx = form.ptx;
    }
    foldIntoFamilies(forms);
    flags.gencode = gencodeFlags(forms);
    flags.cmakeArchitectures = cmakeArchitectureList(forms);
    flags.torchArchList = torchArchitectureList(forms, flags.toolkits);
    return flags;
}

} // namespace warpfit
