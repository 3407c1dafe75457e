#include "warpfit/build/code_survey.hpp"

#include "warpfit/support/containers.hpp"
#include "warpfit/support/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace warpfit {
namespace {

/// For "." too.
std::string lastNameIn(const std::string& root) {
    std::error_code ignored;
    const auto path = (std::filesystem::current_path(ignored) / root).lexically_normal();
    return (path.has_filename() ? path : path.parent_path()).filename().string();
}

std::string andMore(const std::string& first, std::int64_t count) {
    return count > 1 ? fmt::format("{} and {} more", first, formatCount(count - 1)) : first;
}

CodeGroup groupOfOne(CodeModule module) {
    return {.file = std::move(module.file),
            .source = module.source,
            .images = std::move(module.images),
            .moduleCount = 1,
            .kernels = std::move(module.kernels),
            .readTargets = std::move(module.readTargets)};
}

/// The files hold the same kernels. Several for one target are variants, such as Triton's, and each is a module.
CodeGroup joinLooseFiles(std::vector<CodeModule>& files) {
    const bool isTriton = std::ranges::count(files, CodeModule::Source::Triton, &CodeModule::source) > 0;
    if (isTriton) {
        // Triton keeps its PTX, but never gives it to the driver.
        std::erase_if(files, [](const CodeModule& file) { return file.images.front().isPtx; });
    }
    CodeGroup group{.file = files.front().file,
                    .fileCount = std::ssize(files),
                    .source = isTriton ? CodeModule::Source::Triton : CodeModule::Source::Loose};
    std::map<std::string, std::int64_t> filesByImage;
    for (CodeModule& file : files) {
        const CodeImage& image = file.images.front();
        group.moduleCount = std::max(group.moduleCount, ++filesByImage[image.name()]);
        group.images.push_back(image);
        if (!image.isPtx) {
            moveOnto(group.kernels, file.kernels);
            moveOnto(group.readTargets, file.readTargets);
        }
    }
    return group;
}

template <typename Item>
void sortAndDropRepeats(std::vector<Item>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

} // namespace

std::vector<std::string> CodeGroup::imageNames() const {
    std::vector<std::string> names;
    std::ranges::transform(images, std::back_inserter(names), &CodeImage::name);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

std::string CodeSurvey::name() const {
    if (groups.size() == 1 && groups.front().source == CodeModule::Source::TorchWarning) {
        return "This PyTorch";
    }
    return roots.empty() ? "" : andMore(lastNameIn(roots.front()), std::ssize(roots));
}

std::string CodeSurvey::labelOf(const CodeGroup& group) const {
    std::string label = group.file;
    if (roots.size() == 1 && label == roots.front()) {
        label = name();
    } else if (roots.size() == 1 && label.starts_with(roots.front())) {
        label.erase(0, roots.front().size());
        if (label.starts_with('(')) {
            label = label.substr(1, label.size() - 2);
        } else if (label.starts_with('/')) {
            label.erase(0, 1);
        }
    }
    return andMore(label, group.fileCount);
}

std::vector<CodeGroup> groupModules(std::vector<CodeModule> modules) {
    // Threads hand them over in any order.
    std::ranges::stable_sort(modules, {}, &CodeModule::file);
    std::vector<CodeGroup> singles;
    std::map<std::pair<std::set<std::string>, std::string>, std::vector<CodeModule>> looseByKernels;
    for (CodeModule& module : modules) {
        const bool isLoose = module.source == CodeModule::Source::Loose || module.source == CodeModule::Source::Triton;
        if (isLoose && !module.kernels.empty()) {
            std::set<std::string> symbols;
            std::ranges::transform(module.kernels, std::inserter(symbols, symbols.end()), &Kernel::symbol);
            // An archive is shipped on its own.
            std::string archive = module.file.ends_with(')') ? module.file.substr(0, module.file.find('(')) : "";
            looseByKernels[{std::move(symbols), std::move(archive)}].push_back(std::move(module));
        } else {
            singles.push_back(groupOfOne(std::move(module)));
        }
    }
    for (auto& [symbols, files] : looseByKernels) {
        singles.push_back(joinLooseFiles(files));
    }

    std::vector<CodeGroup> groups;
    std::map<std::tuple<CodeModule::Source, std::string, std::vector<CodeImage>, std::vector<Target>>, std::size_t>
        places;
    for (CodeGroup& single : singles) {
        sortAndDropRepeats(single.images);
        sortAndDropRepeats(single.readTargets);
        const bool isOfOneFile = single.source == CodeModule::Source::Fatbin;
        const auto [place, isNew] = places.try_emplace(
            {single.source, isOfOneFile ? single.file : "", single.images, single.readTargets}, groups.size());
        if (isNew) {
            groups.push_back(std::move(single));
            continue;
        }
        CodeGroup& group = groups[place->second];
        group.fileCount += isOfOneFile ? 0 : single.fileCount;
        group.moduleCount += single.moduleCount;
        moveOnto(group.kernels, single.kernels);
    }
    std::ranges::stable_sort(groups, std::greater(), &CodeGroup::moduleCount);
    return groups;
}

} // namespace warpfit
