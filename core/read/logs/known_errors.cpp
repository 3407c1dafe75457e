#include "warpfit/read/readers.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <functional>

namespace warpfit {
namespace {

/// The version after the first of the labels that has one: "12.4", or 12040 as CUDA's calls give it.
std::optional<CudaVersion> versionAfter(std::string_view text, std::initializer_list<std::string_view> labels) {
    for (const std::string_view label : labels) {
        const auto at = findIn(text, label);
        const std::string_view rest = at == std::string_view::npos ? "" : text.substr(at + label.size(), 32);
        const std::string_view start = rest.substr(std::min(rest.find_first_not_of(" :="), rest.size()));
        const std::string_view number = start.substr(0, start.find_first_not_of("0123456789."));
        if (const auto packed = toInteger(number); packed && *packed >= 1000 && *packed < 100'000) {
            return CudaVersion{static_cast<int>(*packed / 1000), static_cast<int>(*packed % 1000 / 10)};
        }
        if (const auto version = contains(number, ".") ? CudaVersion::parse(number) : std::nullopt) {
            return version;
        }
    }
    return std::nullopt;
}

CudaError versionsIn(std::string_view lower) {
    CudaError error{.toolkit = versionAfter(lower, {"cuda used to build pytorch", "cuda runtime version"})};
    const auto driver = versionAfter(lower, {"cuda driver version:", "(found version", "driver version:"});
    try {
        error.driver = driver ? std::optional(Driver::parse(driver->toString())) : std::nullopt;
    } catch (const InputError&) {
        error.driver.reset();
    }
    return error;
}

} // namespace

bool mayHaveKnownError(std::string_view /*head*/) {
    return true;
}

void readKnownErrors(const InputFile& input, Sink& sink) {
    // Sources and notes quote them.
    if (!input.isChosen) {
        return;
    }
    std::string text;
    std::string folded;
    std::size_t readBytes = 0;
    Lines lines = input.lines();
    for (const Line* line = lines.next(); line != nullptr && readBytes < input_limits::pasteOpeningBytes;
         line = lines.next()) {
        foldBlanks(line->text, folded);
        text += lowerCase(folded) + '\n';
        readBytes += line->raw.size() + 1;
    }
    const auto say = [&, tell = sink.additions() == 0 ? &Sink::fail : &Sink::warn](const std::string& message) {
        std::invoke(tell, sink, input.name, message);
    };
    if (containsAny(text, {"rocm system management", "| amd-smi ", "amdgcn-amd-amdhsa", "hip error: "})) {
        say("it describes an AMD GPU, and Warpfit models only NVIDIA's");
        return;
    }
    std::vector<CudaError> errors;
    for (const std::size_t kind : cudaErrorKindsIn(text)) {
        errors.push_back(errors.empty() ? versionsIn(text) : errors.front());
        errors.back().kind = kind;
        say(explainError(errors.back(), {sink.likeliestDevice()}).oneLine());
    }
    sink.addCudaErrors(std::move(errors));
}

} // namespace warpfit
