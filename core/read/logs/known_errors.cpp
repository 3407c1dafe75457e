#include "warpfit/device/gpu_problem.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <array>
#include <functional>

namespace warpfit {
namespace {

struct KnownError {
    /// In lower case. A long message has one from each half, since a terminal may wrap it.
    std::array<std::string_view, 4> marks;
    std::string_view answer;
    std::optional<GpuProblemCause> cause;
};

constexpr auto knownErrors = std::to_array<KnownError>({
    {{"no kernel image", "image is available for", "_no_binary_for_gpu", "nokernelimagefordevice"},
     "\"no kernel image is available\" means that a library has neither machine code for this GPU nor PTX that the "
     "driver can compile for it. Run `warpfit-cli runs-on PATH` on the library, wheel or package folder, to see what "
     "it "
     "runs on and which flags add the rest"},
    {{"too many resources req", "requested for launch", "launch_out_of_resources", "launchoutofresources"},
     "\"too many resources requested for launch\" nearly always means that a block's threads need more registers than "
     "a block may have. Run `warpfit-cli kernels PATH --threads N` on the program or library, with the launch's block "
     "size, to see which kernels cannot launch"},
    {{"nvidia-smi has failed"},
     "nvidia-smi could not reach the driver, so it lists no GPU. Check that the nvidia kernel module is installed for "
     "the running kernel and loaded; Secure Boot refuses one that is not signed"},
    {{"library version mismatch"}, "nvidia-smi failed. ", GpuProblemCause::VersionMismatch},
    {{"rocm system management", "| amd-smi ", "amdgcn-amd-amdhsa"},
     "it describes an AMD GPU, and Warpfit models only NVIDIA's"},
});

bool isMarkedAs(std::string_view lower, const KnownError& error) {
    return std::ranges::any_of(error.marks,
                               [lower](std::string_view mark) { return !mark.empty() && contains(lower, mark); });
}

} // namespace

bool hasKnownError(std::string_view head) {
    return std::ranges::any_of(knownErrors, [head](const KnownError& error) { return isMarkedAs(head, error); });
}

void readKnownErrors(const InputFile& input, Sink& sink) {
    // Sources and notes quote them.
    if (!input.isChosen) {
        return;
    }
    std::array<bool, knownErrors.size()> isFound{};
    Lines lines = input.lines();
    std::string folded;
    while (const Line* line = lines.next()) {
        foldBlanks(lowerCase(line->text), folded);
        for (std::size_t row = 0; row < knownErrors.size(); ++row) {
            isFound.at(row) = isFound.at(row) || isMarkedAs(folded, knownErrors.at(row));
        }
    }
    const bool isAllThereIs = sink.additions() == 0;
    for (std::size_t row = 0; row < knownErrors.size(); ++row) {
        const auto& [marks, answer, cause] = knownErrors.at(row);
        if (isFound.at(row)) {
            const std::string text = std::string(answer) + (cause ? gpuProblem(*cause).text() : "");
            std::invoke(isAllThereIs ? &Sink::fail : &Sink::warn, sink, input.name, text);
        }
    }
}

} // namespace warpfit
