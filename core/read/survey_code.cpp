#include "warpfit/read/survey_code.hpp"

#include "warpfit/read/read_request.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/input_limits.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_map>

namespace warpfit {
namespace {

/// A loose cubin's kernels come by way of the opened file, which gives them Triton's launch.
void takeLooseKernels(std::vector<Kernel>& kernels, std::vector<CodeModule>& modules) {
    std::unordered_map<std::string_view, CodeModule*> byFile;
    for (CodeModule& module : modules) {
        if (module.source == CodeModule::Source::Loose && !module.readTargets.empty()) {
            byFile[module.file] = &module;
        }
    }
    for (Kernel& kernel : kernels) {
        if (const auto found = byFile.find(kernel.file); found != byFile.end()) {
            if (kernel.isTriton) {
                found->second->source = CodeModule::Source::Triton;
            }
            found->second->kernels.push_back(std::move(kernel));
        }
    }
}

std::string whyNoModules(const OpenedFile& file) {
    for (const auto* messages : {&file.errors, &file.gaps}) {
        if (!messages->empty()) {
            return messages->front();
        }
    }
    const std::string name = displayName(file.source.path);
    if (!file.kernels.empty() || file.holdsLaunches()) {
        return name + ": a log or profile does not show all that a build holds; give the program, library or wheel";
    }
    return name + (file.holdsCode ? ": its GPU code has no kernels" : ": it describes GPUs; name it with --device");
}

std::vector<CodeModule> modulesOf(const FileSource& source, ReadRequest request, CodeSurvey& survey) {
    std::vector<CodeModule> modules;
    std::size_t kernelCount = 0;
    std::mutex mutex;
    request.modules.take = [&](CodeModule&& module) {
        const std::scoped_lock lock(mutex);
        input_limits::check(kernelCount += module.kernels.size(), input_limits::kernels, "kernels");
        input_limits::check(modules.size() + 1, input_limits::fatbinEntries, "modules");
        modules.push_back(std::move(module));
    };
    OpenedFile file = readSource(source, request);
    if (modules.empty()) {
        throw InputError(whyNoModules(file));
    }
    takeLooseKernels(file.kernels, modules);
    if (std::ranges::count(modules, CodeModule::Source::TorchWarning, &CodeModule::source) == std::ssize(modules)) {
        moveOnto(survey.devices, file.devices);
    } else {
        // A log beside the code tells of some other build.
        std::erase_if(modules,
                      [](const CodeModule& module) { return module.source == CodeModule::Source::TorchWarning; });
    }
    moveOnto(survey.errors, file.errors);
    moveOnto(survey.gaps, file.gaps);
    survey.roots.push_back(displayName(source.path));
    return modules;
}

} // namespace

CodeSurvey surveyCode(std::span<const FileSource> sources, const std::vector<ComputeCapability>& devices,
                      const OpenOptions& options) {
    CodeSurvey survey{.hasKernels = !devices.empty()};
    std::vector<CodeModule> modules;
    for (std::size_t done = 0; done < sources.size(); ++done) {
        ReadRequest each{.options = options, .modules = {.devices = devices}};
        if (options.onProgress) {
            each.options.onProgress = [&](double share) {
                options.onProgress((static_cast<double>(done) + share) / static_cast<double>(sources.size()));
            };
        }
        try {
            std::vector<CodeModule> found = modulesOf(sources[done], std::move(each), survey);
            moveOnto(modules, found);
        } catch (const NoGpuCodeError& error) {
            // An empty folder may be a build that failed.
            if (std::error_code ignored; is_directory(sources[done].path, ignored)) {
                survey.errors.emplace_back(error.what());
            } else {
                survey.filesWithoutCode.push_back(displayName(sources[done].path));
            }
        } catch (const Error& error) {
            survey.errors.emplace_back(error.what());
        }
    }
    if (modules.empty() && survey.errors.empty() && !survey.filesWithoutCode.empty()) {
        throw NoGpuCodeError(survey.filesWithoutCode.front() + ": it holds no GPU code");
    }
    if (modules.empty()) {
        throw InputError(survey.errors.empty() ? "there are no files to read" : survey.errors.front());
    }
    survey.groups = groupModules(std::move(modules));
    return survey;
}

} // namespace warpfit
