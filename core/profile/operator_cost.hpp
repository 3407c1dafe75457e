#pragma once

#include "warpfit/profile/kernel_kind.hpp"

#include <optional>
#include <string>
#include <vector>

namespace warpfit {

/// One argument of a PyTorch operator.
struct Operand {
    std::string type; ///< "c10::BFloat16", "Scalar", "TensorList"
    std::vector<std::int64_t> sizes;
    std::vector<std::int64_t> strides;                ///< Empty in older traces.
    std::vector<std::int64_t> values;                 ///< Of a number, a flag or a list of them.
    std::vector<std::vector<std::int64_t>> itemSizes; ///< Of a list of tensors.
};

enum class NumberType : std::uint8_t { Other, Fp64, Fp32, Fp16, Bf16, Fp8, Int8 };

/// The least that one call of an operator has to do. A figure is 0 where it is not known.
struct OperatorCost {
    std::string shapes; ///< "16384×768, 768×3072 bf16"
    NumberType type = NumberType::Other;
    double flops = 0;
    double bytes = 0;
    double elements = 0;                        ///< Of its largest tensor.
    std::vector<double> tensorElements;         ///< Of a convolution's input, weight and output.
    std::optional<std::int64_t> misalignedSize; ///< The longest row of a product that is no multiple of 16 bytes.
    bool castsOrExpands = false;                ///< Of a copy, which is then more than a change of layout.
};

/// Whether costOf() reads the values of this operator's arguments, and not only their sizes.
bool needsValues(std::string_view operatorName);
/// A product, convolution or attention whose work is counted, whatever helpers it calls.
bool isCountedWhole(std::string_view operatorName);

/// Only for products, convolutions and attention.
std::optional<KernelKind> kindOfOperator(std::string_view operatorName);

/// From a JSON array of a trace's "Input Dims", "Input type", "Input Strides" and "Concrete Inputs". The last two may
/// be null. Empty if it makes no sense.
std::vector<Operand> operandsIn(std::string_view json);

/// `kernel` is one that it launched, which tells what an unlisted operator does.
OperatorCost costOf(std::string_view operatorName, const std::vector<Operand>& operands, const KernelTraits& kernel);

/// 0 for NumberType::Other.
int bytesOf(NumberType type);

} // namespace warpfit
