#include "warpfit/profile/timeline/work_patterns.hpp"

#include "warpfit/support/text.hpp"

#include <algorithm>
#include <cmath>

namespace warpfit {
namespace {

using Sequence = std::vector<KernelWork*>;
using enum KernelKind;

bool onlyMovesData(const KernelWork& kernel) {
    return kernel.kind == Elementwise || kernel.kind == Reduction || kernel.kind == Layout;
}

/// The place of the next product in that direction, past a few kernels such as a mask's. Absent if there is none,
/// or if it is known not to be a batch of products.
std::optional<std::int64_t> nextBatchedProduct(const Sequence& kernels, std::int64_t from, int direction,
                                               const HostSide& host) {
    constexpr std::int64_t reach = 12;
    for (std::int64_t i = from + direction; i >= 0 && i < std::ssize(kernels) && std::abs(i - from) <= reach;
         i += direction) {
        if (kernels[i]->traits->kind == Matmul) {
            const std::string_view name = host.nameAt(kernels[i]->operatorPlace);
            return name.empty() || contains(name, "bmm") ? std::optional(i) : std::nullopt;
        }
        if (kernels[i]->traits->kind == Convolution || kernels[i]->traits->kind == Attention) {
            break;
        }
    }
    return std::nullopt;
}

void findAttention(const Sequence& kernels, const HostSide& host) {
    for (std::int64_t i = 0; i < std::ssize(kernels); ++i) {
        const KernelWork& softmax = *kernels[i];
        auto first = softmax.traits->isSoftmax ? nextBatchedProduct(kernels, i, -1, host) : std::nullopt;
        auto last = first ? nextBatchedProduct(kernels, i, 1, host) : std::nullopt;
        // Without operators, a router's or a classifier's softmax shows by being tiny beside its products.
        if (!first || !last ||
            (softmax.operatorPlace == SpanContext::none &&
             5 * softmax.event->durationNs() < kernels[*first]->event->durationNs())) {
            continue;
        }
        if (softmax.traits->isBackward) {
            // Each product of the forward pass has two gradients.
            first = nextBatchedProduct(kernels, *first, -1, host).value_or(*first);
            last = nextBatchedProduct(kernels, *last, 1, host).value_or(*last);
        }
        for (std::int64_t each = *first; each <= *last; ++each) {
            kernels[each]->pattern = WorkPattern::UnfusedAttention;
            kernels[each]->kind = Attention;
        }
    }
}

bool couldBeUnfusedUpdate(const KernelWork* kernel) {
    return kernel->traits->isFromPytorch && kernel->traits->kind == Elementwise;
}

void findOptimizer(const Sequence& kernels) {
    const auto mark = [](KernelWork* kernel) {
        kernel->pattern = WorkPattern::UnfusedOptimizer;
        kernel->kind = Optimizer;
    };
    for (auto each = kernels.begin(); each != kernels.end(); ++each) {
        KernelWork* kernel = *each;
        // A fused optimizer counts its steps in a kernel before its own.
        const bool leadsFusedOne = each + 1 != kernels.end() && each[1]->traits->kind == Optimizer;
        if (kernel->event->context.phase == Phase::Optimizer && couldBeUnfusedUpdate(kernel) && !leadsFusedOne) {
            mark(kernel);
        } else if (kernel->event->context.phase == Phase::Unknown && kernel->traits->isAdamUpdate) {
            // Without ranges, Adam shows by its last kernel. Seven come before it, or any number over lists.
            int left = 8;
            for (auto earlier = std::make_reverse_iterator(each + 1);
                 earlier != kernels.rend() && couldBeUnfusedUpdate(*earlier) &&
                 (*earlier)->pattern == WorkPattern::None &&
                 (kernel->traits->isOverTensorList ? (*earlier)->traits->isOverTensorList : left-- > 0);
                 ++earlier) {
                mark(*earlier);
            }
        }
    }
}

void findLayoutConversions(const Sequence& kernels, const HostSide& host) {
    for (KernelWork* kernel : kernels) {
        // These copy into a part of a larger tensor.
        const auto assembles = [&] {
            return containsAny(host.nameAt(kernel->event->context.outerOperator),
                               {"slice_backward", "select_backward", "pad", "aten::cat", "stack", "repeat"});
        };
        if (kernel->pattern == WorkPattern::None && kernel->kind == Layout &&
            (kernel->traits->isFormatChange || (kernel->traits->isStridedCopy && !assembles()))) {
            kernel->pattern = WorkPattern::LayoutConversion;
        }
    }
}

/// How many times as much data `one` has. Without shapes their times stand in, which differ more.
double sizeRatio(const KernelWork& one, const KernelWork& other) {
    if (one.cost && other.cost && one.cost->elements > 0 && other.cost->elements > 0) {
        return one.cost->elements / other.cost->elements;
    }
    return std::sqrt(static_cast<double>(one.event->durationNs() + 1) /
                     static_cast<double>(other.event->durationNs() + 1));
}

void findChains(const Sequence& kernels) {
    Sequence chain;
    const auto close = [&chain] {
        // Casts in a row are mostly of different tensors.
        if (std::ranges::count_if(chain, [](const KernelWork* each) { return !each->traits->isCopyOrFill; }) >= 3) {
            for (KernelWork* kernel : chain) {
                kernel->pattern = WorkPattern::ElementwiseChain;
            }
            std::ranges::max(chain, {}, [](const KernelWork* each) {
                return each->event->durationNs();
            })->isLongestInChain = true;
        }
        chain.clear();
    };
    for (KernelWork* kernel : kernels) {
        if (kernel->pattern != WorkPattern::None || !kernel->traits->isFusible || !onlyMovesData(*kernel)) {
            close();
            continue;
        }
        const double ratio = chain.empty() ? 1 : sizeRatio(*kernel, *chain.back());
        // One on far less data, such as a norm's scale for each row, is neither a link nor a break.
        if (ratio < 0.2) {
            continue;
        }
        if (ratio < 0.5 || ratio > 2) {
            close();
        }
        chain.push_back(kernel);
    }
    close();
}

} // namespace

void findPatterns(std::span<KernelWork> kernels, const HostSide& host) {
    Sequence sequence;
    for (KernelWork& kernel : kernels) {
        // Collectives run beside the rest, and break no sequence.
        if (kernel.kind != Communication) {
            sequence.push_back(&kernel);
        }
    }
    findAttention(sequence, host);
    findOptimizer(sequence);
    findLayoutConversions(sequence, host);
    findChains(sequence);
}

} // namespace warpfit
