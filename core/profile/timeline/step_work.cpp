#include "warpfit/profile/timeline/step_work.hpp"

#include "warpfit/profile/timeline/work_patterns.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace warpfit {
namespace {

using CostPointer = std::shared_ptr<const OperatorCost>;

/// cuDNN's transposes do not say which of a convolution's tensors they are for, but each block moves one tile.
double bytesOfFormatChange(const OperatorCost& cost, std::int64_t blocks) {
    constexpr double tileElements = 32 * 32;
    const auto misfit = [blocks](double elements) {
        return std::abs(std::log2(static_cast<double>(blocks) * tileElements / elements));
    };
    const auto nearest = std::ranges::min_element(cost.tensorElements, {}, misfit);
    return nearest != cost.tensorElements.end() && misfit(*nearest) < 1 ? 2 * *nearest * bytesOf(cost.type) : 0;
}

class WorkAdder {
public:
    WorkAdder(const HostSide& host, NamedKernels& named, StepProfile& profile)
        : m_host(host), m_named(named), m_profile(profile) {}

    void add(std::span<const Launched> events, std::span<const std::int64_t> launchIdleNs, const StepBounds& steps) {
        std::vector<KernelWork> kernels;
        kernels.reserve(events.size());
        for (const Launched& event : events) {
            if (event.isKernel()) {
                kernels.push_back(workOf(event));
            }
        }
        findPatterns(kernels, m_host);
        std::vector<double> operatorsNs(m_host.spans().size());
        const auto sharingNs = [](const KernelWork& kernel) {
            return kernel.traits->isFormatChange
                       ? 0
                       : static_cast<double>(std::max<std::int64_t>(1, kernel.event->durationNs()));
        };
        for (const KernelWork& kernel : kernels) {
            if (kernel.operatorPlace != SpanContext::none) {
                operatorsNs[kernel.operatorPlace] += sharingNs(kernel);
            }
        }
        for (const KernelWork& kernel : kernels) {
            if (!steps.holds(kernel.event->startNs)) {
                continue;
            }
            const bool shares = kernel.operatorPlace != SpanContext::none && sharingNs(kernel) > 0;
            StepWork& row = rowOf(kernel);
            row.launchIdleNs += launchIdleNs[kernel.event - events.data()];
            addTo(row, kernel, shares ? sharingNs(kernel) / operatorsNs[kernel.operatorPlace] : 0);
        }
    }

private:
    KernelWork workOf(const Launched& event) {
        const KernelTraits& traits = m_named.traitsOf(event.kernel);
        const SpanContext& context = event.context;
        // A convolution's bias or a product's copy is an operator of its own.
        const bool isHelper = traits.isFromPytorch && (traits.isFusible || traits.kind == KernelKind::Layout);
        const bool isOfWhole = context.wholeOperator != SpanContext::none && !isHelper;
        KernelWork work{&event, &traits, isOfWhole ? context.wholeOperator : context.innerOperator};
        work.kind = traits.kind;
        if (work.operatorPlace != SpanContext::none && traits.kind != KernelKind::Communication) {
            work.cost = costAt(work.operatorPlace, traits);
            if (const auto kind = kindOfOperator(m_host.nameAt(work.operatorPlace)); kind && !traits.isFormatChange) {
                work.kind = *kind;
            }
        }
        if (traits.isStridedCopy && work.cost && work.cost->castsOrExpands) {
            work.kind = KernelKind::Elementwise;
        }
        if (context.phase == Phase::Optimizer && traits.kind != KernelKind::Communication) {
            work.kind = KernelKind::Optimizer;
        }
        return work;
    }

    CostPointer costAt(std::uint32_t place, const KernelTraits& traits) {
        const HostSpan& span = m_host.spans()[place];
        if (span.operands == 0) {
            return nullptr;
        }
        const std::string_view name = m_host.text(span.name);
        const KernelTraits& told = isCountedWhole(name) ? m_noTraits : traits;
        CostPointer& cost = m_costs[{span.name, span.operands, told.kind, told.elementBytes}];
        if (!cost) {
            cost = std::make_shared<const OperatorCost>(costOf(name, operandsIn(m_host.text(span.operands)), told));
        }
        return cost;
    }

    StepWork& rowOf(const KernelWork& kernel) {
        // Past this, what always changes is no longer told apart.
        constexpr std::size_t mostDetailedRows = 50'000;
        const SpanContext& context = kernel.event->context;
        const TextId name = kernel.operatorPlace != SpanContext::none ? m_host.spans()[kernel.operatorPlace].name : 0;
        const TextId annotation = m_rows.size() < mostDetailedRows ? context.annotation : 0;
        const auto [place, isNew] = m_rows.try_emplace({kernel.event->kernel, kernel.cost.get(), name, annotation,
                                                        context.frame, kernel.kind, kernel.pattern, context.phase},
                                                       m_profile.work.size());
        if (isNew) {
            const auto [number, isNewKernel] = m_numbers.try_emplace(kernel.event->kernel, m_numbers.size());
            if (isNewKernel) {
                m_profile.kernelNames.emplace_back(m_named.nameOf(kernel.event->kernel));
            }
            m_profile.work.push_back({.kernel = number->second,
                                      .kind = kernel.kind,
                                      .pattern = kernel.pattern,
                                      .phase = context.phase,
                                      .site = {std::string(m_host.text(name)), std::string(m_host.text(context.frame))},
                                      .annotation = std::string(m_host.text(annotation)),
                                      .cost = kernel.cost});
        }
        return m_profile.work[place->second];
    }

    /// `share` is its part of its operator's time.
    static void addTo(StepWork& row, const KernelWork& kernel, double share) {
        ++row.calls;
        row.ns += kernel.event->durationNs();
        row.longestInChainNs += kernel.isLongestInChain ? kernel.event->durationNs() : 0;
        row.operatorCalls += share;
        if (kernel.cost) {
            row.flops += kernel.cost->flops * share;
            row.bytes += kernel.traits->isFormatChange ? bytesOfFormatChange(*kernel.cost, kernel.event->size)
                                                       : kernel.cost->bytes * share;
        }
    }

    const HostSide& m_host;
    NamedKernels& m_named;
    StepProfile& m_profile;
    const KernelTraits m_noTraits;
    std::unordered_map<std::uint32_t, std::size_t> m_numbers;
    std::map<std::tuple<TextId, TextId, KernelKind, int>, CostPointer> m_costs;
    std::map<std::tuple<std::uint32_t, const OperatorCost*, TextId, TextId, TextId, KernelKind, WorkPattern, Phase>,
             std::size_t>
        m_rows;
};

} // namespace

void addWork(std::span<const Launched> events, std::span<const std::int64_t> launchIdleNs, const HostSide& host,
             const StepBounds& steps, NamedKernels& named, StepProfile& profile) {
    WorkAdder(host, named, profile).add(events, launchIdleNs, steps);
}

} // namespace warpfit
