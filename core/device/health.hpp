#pragma once

#include "warpfit/device/host.hpp"

namespace warpfit {

struct HostProblem {
    std::optional<int> gpu; ///< Absent for one of the whole host.
    std::string_view code;
    std::string evidence;
    std::string cost;
    std::string remedy;

    [[nodiscard]] std::string message() const;
};

/// What is worth knowing, and is no problem.
struct HostNote {
    std::vector<int> gpus; ///< Empty for the whole host.
    std::string text;
    bool isDifference = false; ///< It sets these GPUs apart from the others of their model.

    /// With the GPUs before it.
    [[nodiscard]] std::string message() const;
};

struct SkippedCheck {
    std::vector<std::string_view> codes; ///< Empty where it could be any.
    std::string message;
    /// The boards do not have or report such a thing, so there is nothing more to read. No gate waits for it.
    bool isUnsupported = false;
};

/// Problems that differ only in their GPU and evidence, as they are told.
struct ProblemGroup {
    std::string_view code;
    std::vector<int> gpus;
    std::vector<std::string> evidence; ///< Each line starts with its GPUs.
    std::string cost;
    std::string remedy;
};

/// Whether a host is well, as far as what was read of it tells.
struct Health {
    Host host;                         ///< With boards.
    std::vector<HostProblem> problems; ///< The gravest kind first.
    std::vector<HostNote> notes;       ///< Differences first.
    std::vector<std::string> checked;
    std::vector<SkippedCheck> notChecked;

    /// "2 problems" or "No problem found", and whether that is the whole story.
    [[nodiscard]] std::string verdict() const;
    /// Whether every check was made that the boards allow.
    [[nodiscard]] bool isComplete() const;
    /// "8 × H100 80GB HBM3 · driver 580.95.05"
    [[nodiscard]] std::string inventory() const;
    [[nodiscard]] std::vector<HostProblem> problemsOf(int gpu) const;
    [[nodiscard]] std::vector<ProblemGroup> problemGroups() const;
};

Health judgeHost(const Host& host);

/// The codes of all problems, the gravest first.
std::vector<std::string> problemCodes();

/// A few words for a problem where it is marked: "PCIe link", "Too hot".
std::string_view problemLabel(std::string_view code);

/// "GPU 3", "GPUs 0–3 and 6".
std::string gpusInWords(std::span<const int> ordinals);

} // namespace warpfit
