#pragma once

#include "warpfit/profile/kernel_kind.hpp"

#include <span>
#include <unordered_map>

namespace warpfit {

/// The demangled names that GpuEvent::kernel stands for, which must outlive it. Each is read once, when it is asked
/// for.
class NamedKernels {
public:
    explicit NamedKernels(std::span<const std::string_view> names) : m_names(names) {}

    [[nodiscard]] std::string_view nameOf(std::uint32_t kernel) const { return m_names[kernel]; }
    const KernelTraits& traitsOf(std::uint32_t kernel) {
        const auto [known, isNew] = m_traits.try_emplace(kernel);
        if (isNew) {
            known->second = traitsOfKernel(m_names[kernel]);
        }
        return known->second;
    }

private:
    std::span<const std::string_view> m_names;
    std::unordered_map<std::uint32_t, KernelTraits> m_traits;
};

} // namespace warpfit
