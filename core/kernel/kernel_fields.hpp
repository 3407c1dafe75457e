#pragma once

#include "warpfit/kernel/kernel_fit.hpp"

#include <variant>

namespace warpfit {

/// Null where the kernel's source does not say.
using FieldValue = std::variant<std::nullptr_t, bool, std::int64_t, double, std::string, std::vector<std::string>>;

/// One thing that is known of a kernel. Tables, JSON, CSV and the comparison of builds all follow these rows.
struct KernelField {
    enum class Shown : std::uint8_t { Always, IfCompiled, IfProfiled, IfKnown, IfSeveralFiles, IfTensorMemory };

    std::string_view key;       ///< In JSON and CSV; empty if it is only a column.
    std::string_view diffLabel; ///< Empty if builds are not compared by it.
    std::string_view title;     ///< Empty if it is no column.
    std::string_view meaning;
    FieldValue (*value)(const Kernel&, const KernelFit&);
    std::string (*ownText)(const Kernel&, const KernelFit&) = nullptr;
    /// Where the window says more than the command line's table, whose cells are released.
    std::string (*plainerText)(const Kernel&, const KernelFit&) = nullptr;
    Shown shown = Shown::Always;
    bool isNumber = true;
    std::size_t usualLetters = 0; ///< Where its text is wider than its title.

    /// For reading; "-" if it is unknown.
    [[nodiscard]] std::string text(const Kernel& kernel, const KernelFit& fit) const;
    /// The same for the window.
    [[nodiscard]] std::string cellText(const Kernel& kernel, const KernelFit& fit) const {
        return plainerText != nullptr ? plainerText(kernel, fit) : text(kernel, fit);
    }
    /// Whether the column says anything about these kernels.
    [[nodiscard]] bool isShownFor(std::span<const Kernel> kernels, std::span<const KernelFit> fits) const;
};

/// In the order of the CSV columns, which is released: a new key goes last.
std::span<const KernelField> kernelFields();

/// "37.5 %", "12.5–50 %", "cannot launch", or "-" where it is not modelled.
std::string occupancyText(const KernelFit& fit);

} // namespace warpfit
