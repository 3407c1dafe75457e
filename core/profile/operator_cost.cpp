#include "warpfit/profile/operator_cost.hpp"

#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

namespace warpfit {
namespace {

using Operands = std::span<const Operand>;
using Sizes = std::span<const std::int64_t>;

struct TensorType {
    std::string_view name;
    std::string_view shortName;
    int bytes = 0;
    NumberType number = NumberType::Other;
};

// clang-format off
constexpr auto tensorTypes = std::to_array<TensorType>({
    {"float", "fp32", 4, NumberType::Fp32},        {"c10::BFloat16", "bf16", 2, NumberType::Bf16},
    {"c10::Half", "fp16", 2, NumberType::Fp16},    {"double", "fp64", 8, NumberType::Fp64},
    {"c10::Float8_e4m3fn", "fp8", 1, NumberType::Fp8}, {"c10::Float8_e5m2", "fp8", 1, NumberType::Fp8},
    {"signed char", "int8", 1, NumberType::Int8},  {"unsigned char", "uint8", 1}, {"bool", "bool", 1},
    {"short int", "int16", 2}, {"int", "int32", 4}, {"long int", "int64", 8}, {"long", "int64", 8},
    {"c10::complex<float>", "complex64", 8}, {"c10::complex<double>", "complex128", 16},
});

/// With the place of the first of its two factors.
constexpr auto productOperators = std::to_array<std::pair<std::string_view, std::size_t>>({
    {"aten::mm", 0}, {"aten::bmm", 0}, {"aten::mv", 0}, {"aten::_scaled_mm", 0}, {"aten::_int_mm", 0},
    {"aten::addmm", 1}, {"aten::addmm_", 1}, {"aten::_addmm_activation", 1}, {"aten::baddbmm", 1},
    {"aten::baddbmm_", 1}, {"aten::addmv", 1}, {"aten::addmv_", 1},
});

/// With the place of is_causal.
constexpr auto attentionOperators = std::to_array<std::pair<std::string_view, std::size_t>>({
    {"aten::_scaled_dot_product_flash_attention", 4},     {"aten::_scaled_dot_product_flash_attention_backward", 11},
    {"aten::_scaled_dot_product_efficient_attention", 6}, {"aten::_scaled_dot_product_efficient_attention_backward", 11},
    {"aten::_scaled_dot_product_cudnn_attention", 6},     {"aten::_scaled_dot_product_cudnn_attention_backward", 14},
});
// clang-format on

constexpr std::string_view forwardConvolution = "aten::convolution";
constexpr std::string_view backwardConvolution = "aten::convolution_backward";

template <std::size_t Size>
std::optional<std::size_t> placeIn(const std::array<std::pair<std::string_view, std::size_t>, Size>& table,
                                   std::string_view name) {
    const auto found = std::ranges::find(table, name, &std::pair<std::string_view, std::size_t>::first);
    return found != table.end() ? std::optional(found->second) : std::nullopt;
}

/// Without bytes for what is no tensor.
TensorType typeOf(const Operand& operand) {
    const auto* found = std::ranges::find(tensorTypes, operand.type, &TensorType::name);
    return found != tensorTypes.end() ? *found : TensorType();
}

double productOf(Sizes sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), 1.0,
                           [](double all, std::int64_t size) { return all * static_cast<double>(size); });
}

/// An expanded tensor has fewer elements in memory than its sizes say.
double storedBytesOf(const Operand& tensor) {
    double elements = 1;
    for (std::size_t i = 0; i < tensor.sizes.size(); ++i) {
        elements *= i < tensor.strides.size() && tensor.strides[i] == 0 ? 1 : static_cast<double>(tensor.sizes[i]);
    }
    return elements * typeOf(tensor).bytes;
}

double storedBytesOf(Operands operands) {
    return std::accumulate(operands.begin(), operands.end(), 0.0,
                           [](double all, const Operand& each) { return all + storedBytesOf(each); });
}

double listedElementsOf(const Operand& list) {
    return std::accumulate(list.itemSizes.begin(), list.itemSizes.end(), 0.0,
                           [](double all, const auto& sizes) { return all + productOf(sizes); });
}

/// The last stands for all that follow, as in PyTorch.
std::int64_t valueAt(Operands operands, std::size_t place, std::size_t i = 0) {
    const Sizes values = place < operands.size() ? Sizes(operands[place].values) : Sizes();
    return values.empty() ? 0 : values[std::min(i, values.size() - 1)];
}

std::string shapesOf(Operands operands) {
    constexpr std::size_t mostShown = 3;
    std::vector<std::string> shapes;
    std::string_view type;
    for (const Operand& operand : operands) {
        if (shapes.size() < mostShown && !operand.itemSizes.empty()) {
            return fmt::format("{} tensors", operand.itemSizes.size());
        }
        if (shapes.size() < mostShown && !operand.sizes.empty()) {
            shapes.push_back(fmt::format("{}", fmt::join(operand.sizes, "×")));
            type = type.empty() ? typeOf(operand).shortName : type;
        }
    }
    // Operands of one shape need it only once.
    shapes.erase(std::ranges::unique(shapes).begin(), shapes.end());
    return std::string(trimmed(fmt::format("{} {}", joined(shapes, ", "), type)));
}

OperatorCost productCost(Operands factors) {
    if (factors.size() < 2 || factors[0].sizes.size() < 2 || factors[1].sizes.empty()) {
        return {};
    }
    const Sizes left = factors[0].sizes;
    const std::int64_t columns = factors[1].sizes.size() > 1 ? factors[1].sizes.back() : 1;
    const TensorType type = typeOf(factors[0]);
    OperatorCost cost{.shapes = shapesOf(factors.first(2)), .type = type.number};
    cost.flops = 2 * productOf(left) * static_cast<double>(columns);
    cost.bytes = storedBytesOf(factors.first(2)) +
                 (productOf(left.first(left.size() - 1)) * static_cast<double>(columns) * type.bytes);
    // The rows matter only where they are the inner dimension in memory.
    const bool isTransposed = factors[0].strides.size() != left.size() || factors[0].strides.back() != 1;
    for (const std::int64_t size : {isTransposed ? left[left.size() - 2] : 0, left.back(), columns}) {
        if (size > cost.misalignedSize.value_or(1) && (size % 16) * type.bytes % 16 != 0) {
            cost.misalignedSize = size;
        }
    }
    return cost;
}

/// The arguments are those of aten::convolution: input, weight, bias, stride, padding, dilation, transposed,
/// output_padding and groups.
std::optional<double> outputElementsOf(Operands arguments) {
    const Sizes input = arguments[0].sizes;
    const Sizes weight = arguments[1].sizes;
    const bool isTransposed = valueAt(arguments, 6) != 0;
    const auto number = [&arguments](std::size_t place, std::size_t i = 0) {
        return static_cast<double>(valueAt(arguments, place, i));
    };
    double elements = productOf(input.first(1)) *
                      (isTransposed ? static_cast<double>(weight[1]) * number(8) : static_cast<double>(weight[0]));
    for (std::size_t i = 0; i + 2 < input.size(); ++i) {
        const double stride = number(3, i);
        if (stride <= 0) {
            return std::nullopt;
        }
        const double overhang = (number(5, i) * static_cast<double>(weight[i + 2] - 1)) - (2 * number(4, i));
        const auto steps = static_cast<double>(input[i + 2] - 1);
        elements *=
            1 + (isTransposed ? (steps * stride) + overhang + number(7, i) : std::floor((steps - overhang) / stride));
    }
    return elements > 0 ? std::optional(elements) : std::nullopt;
}

OperatorCost convolutionCost(Operands operands, bool isBackward) {
    // The backward one has the output's gradient first, and a mask of what is wanted last.
    const Operands arguments = operands.subspan(std::min<std::size_t>(isBackward ? 1 : 0, operands.size()));
    if (arguments.size() < 9 || arguments[1].sizes.size() < 3 ||
        arguments[0].sizes.size() != arguments[1].sizes.size()) {
        return {};
    }
    const TensorType type = typeOf(arguments[0]);
    OperatorCost cost{.shapes = shapesOf(arguments.first(2)), .type = type.number};
    const Sizes weight = arguments[1].sizes;
    const double input = productOf(arguments[0].sizes);
    if (const auto output = outputElementsOf(arguments)) {
        const double passes =
            isBackward ? (valueAt(arguments, 9, 0) != 0 ? 1 : 0) + (valueAt(arguments, 9, 1) != 0 ? 1 : 0) : 1;
        cost.tensorElements = {input, productOf(weight), *output};
        cost.flops = passes * 2 * (valueAt(arguments, 6) != 0 ? input : *output) * productOf(weight.subspan(1));
        cost.bytes = (*output + (passes * (input + productOf(weight)))) * type.bytes;
    }
    return cost;
}

OperatorCost attentionCost(Operands operands, bool isBackward, bool isCausal) {
    const Operands qkv = operands.subspan(std::min<std::size_t>(isBackward ? 1 : 0, operands.size()));
    if (qkv.size() < 3 ||
        std::ranges::any_of(qkv.first(3), [](const Operand& each) { return each.sizes.size() != 4; })) {
        return {};
    }
    const auto size = [&qkv](std::size_t operand, std::size_t i) { return static_cast<double>(qkv[operand].sizes[i]); };
    const double queries = size(0, 0) * size(0, 1) * size(0, 2);
    const double scores = queries * size(1, 2) * (isCausal && size(0, 2) == size(1, 2) ? 0.5 : 1);
    const TensorType type = typeOf(qkv[0]);
    // Backward has four products, and works out the scores again.
    return {.shapes = shapesOf(qkv.first(2)),
            .type = type.number,
            .flops = 2 * scores * (isBackward ? (3 * size(0, 3)) + (2 * size(2, 3)) : size(0, 3) + size(2, 3)),
            .bytes = (storedBytesOf(qkv.first(3)) + (queries * size(2, 3) * type.bytes)) * (isBackward ? 2 : 1)};
}

bool isAnyOf(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
}

/// Each tensor is read once, and the result written once. `name` is without "aten::".
double bytesOfElementwise(std::string_view name, Operands operands, const Operand& largest) {
    const double firstBytes = productOf(operands[0].sizes) * typeOf(operands[0]).bytes;
    if (isAnyOf(name, {"copy_", "fill_", "normal_", "uniform_", "bernoulli_", "random_", "exponential_"})) {
        return firstBytes + storedBytesOf(operands.subspan(1));
    }
    int resultBytes = 1;
    if (!isAnyOf(name, {"eq", "ne", "lt", "le", "gt", "ge"}) && !name.starts_with("is")) {
        for (const Operand& operand : operands) {
            resultBytes = std::max(resultBytes, operand.sizes.empty() ? 0 : typeOf(operand).bytes);
        }
    }
    return storedBytesOf(operands) + (name.ends_with('_') ? firstBytes : productOf(largest.sizes) * resultBytes);
}

double bytesOfLists(std::string_view name, Operands operands, int elementBytes) {
    double read = 0;
    for (const Operand& operand : operands) {
        read += listedElementsOf(operand);
    }
    const double first = listedElementsOf(operands[0]);
    if (name.starts_with("_fused_")) {
        // All is written back but the gradients.
        return ((2 * read) - first) * elementBytes;
    }
    const bool writesOnly = isAnyOf(name, {"_foreach_zero_", "_foreach_copy_"});
    return (read + (writesOnly || name == "_foreach_norm" ? 0 : first)) * elementBytes;
}

/// 0 where the shapes do not say, as where indices choose what is touched.
double bytesMovedBy(std::string_view name, Operands operands, const Operand& largest, const KernelTraits& kernel) {
    if (name.starts_with("triton_")) {
        // Inductor passes its results too.
        return storedBytesOf(operands);
    }
    if (!name.starts_with("aten::")) {
        return 0;
    }
    name.remove_prefix(std::string_view("aten::").size());
    if (!operands[0].itemSizes.empty()) {
        return bytesOfLists(name, operands, kernel.elementBytes);
    }
    if (name == "_index_put_impl_" && operands.size() > 2) {
        return storedBytesOf(operands[2]);
    }
    if (containsAny(name, {"index", "gather", "scatter", "embedding", "nll_loss", "masked_select", "take"})) {
        return 0;
    }
    if (containsAny(name, {"softmax", "layer_norm", "rms_norm", "batch_norm", "group_norm", "cumsum"})) {
        // Their later arguments are small, or a workspace.
        return storedBytesOf(operands.first(std::min<std::size_t>(name.ends_with("_norm") ? 1 : 2, operands.size()))) +
               (productOf(operands[0].sizes) * typeOf(operands[0]).bytes);
    }
    if (kernel.kind == KernelKind::Reduction) {
        return storedBytesOf(operands);
    }
    return kernel.isFusible ? bytesOfElementwise(name, operands, largest) : 0;
}

OperatorCost movingCost(std::string_view name, Operands operands, const KernelTraits& kernel) {
    const Operand& largest =
        *std::ranges::max_element(operands, {}, [](const Operand& each) { return productOf(each.sizes); });
    const bool isCopy = name == "aten::copy_" && operands.size() > 1;
    return {.shapes = shapesOf(operands),
            .type = typeOf(largest).number,
            .bytes = bytesMovedBy(name, operands, largest, kernel),
            .elements = productOf(largest.sizes),
            .castsOrExpands = isCopy && storedBytesOf(operands[0]) != storedBytesOf(operands[1])};
}

} // namespace

std::optional<KernelKind> kindOfOperator(std::string_view operatorName) {
    if (placeIn(productOperators, operatorName)) {
        return KernelKind::Matmul;
    }
    if (operatorName == forwardConvolution || operatorName == backwardConvolution) {
        return KernelKind::Convolution;
    }
    return placeIn(attentionOperators, operatorName) ? std::optional(KernelKind::Attention) : std::nullopt;
}

bool needsValues(std::string_view operatorName) {
    return operatorName.starts_with(forwardConvolution) || operatorName.starts_with("aten::_scaled_dot_product");
}

bool isCountedWhole(std::string_view operatorName) {
    return kindOfOperator(operatorName).has_value();
}

OperatorCost costOf(std::string_view operatorName, const std::vector<Operand>& operands, const KernelTraits& kernel) {
    if (operands.empty()) {
        return {};
    }
    const bool isBackward = operatorName.ends_with("_backward");
    OperatorCost cost;
    if (const auto first = placeIn(productOperators, operatorName)) {
        cost = productCost(Operands(operands).subspan(*first));
    } else if (const auto causal = placeIn(attentionOperators, operatorName)) {
        cost = attentionCost(operands, isBackward, valueAt(operands, *causal) != 0);
    } else if (isCountedWhole(operatorName)) {
        cost = convolutionCost(operands, isBackward);
    } else {
        cost = movingCost(operatorName, operands, kernel);
    }
    // No real operator comes near this, and sums of such figures stay finite.
    constexpr double most = 1e24;
    return cost.flops < most && cost.bytes < most && cost.elements < most ? cost : OperatorCost();
}

int bytesOf(NumberType type) {
    return type != NumberType::Other ? std::ranges::find(tensorTypes, type, &TensorType::number)->bytes : 0;
}

} // namespace warpfit
