#include "warpfit/kernel/library_names.hpp"
#include "warpfit/kernel/untimed_advice.hpp"
#include "warpfit/profile/findings.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace warpfit {
namespace {

using JudgedRow = JudgedStep::Row;

constexpr double farFromPeak = 0.1;

/// The rows that a rule has claimed, most time first.
struct Claim {
    const ProfileSummary& summary;
    const JudgedStep& step;
    std::vector<const JudgedRow*> rows;
    std::int64_t ns = 0;
    bool changesFormat =
        std::ranges::any_of(step.rows(), [](const JudgedRow& row) { return row.traits->isFormatChange; });

    [[nodiscard]] const KernelSummary& kernelOf(const JudgedRow& row) const { return summary.kernels[row.kernel]; }

    /// "36 launches take 4.2 ms a step"
    [[nodiscard]] std::string amount() const {
        std::int64_t calls = 0;
        for (const JudgedRow* row : rows) {
            calls += row->work->calls;
        }
        const std::int64_t each = std::max<std::int64_t>(1, step.perStep(static_cast<double>(calls)));
        return ns == 0 ? launchesText(each) + " of unknown time"
                       : fmt::format("{} {} {}{}", launchesText(each), each == 1 ? "takes" : "take",
                                     formatDuration(step.perStep(ns)), perStepWords(summary));
    }

    /// "aten::mm of 16×768, 768×3072 bf16, in step (train.py:12)", or else its kernel's name.
    [[nodiscard]] std::string example(const JudgedRow& row) const {
        const StepWork& work = *row.work;
        std::string name = work.site.operatorName.empty() ? kernelOf(row).shortName : work.site.operatorName;
        name += work.cost && !work.cost->shapes.empty() ? " of " + work.cost->shapes : "";
        return siteText({name, work.site.source});
    }
    [[nodiscard]] std::string example() const { return example(*rows.front()); }
};

struct WorkRule {
    std::string_view code;
    std::string_view title;
    bool (*applies)(const JudgedRow&, const Claim&);
    double (*recoverableNs)(const JudgedRow&, const GpuPeaks&);
    FindingWords (*words)(const Claim&);
};

template <WorkPattern Pattern>
bool follows(const JudgedRow& row, const Claim& /*claim*/) {
    return row.work->pattern == Pattern;
}

double allOf(const JudgedRow& row, const GpuPeaks& /*peaks*/) {
    return static_cast<double>(row.work->ns);
}

/// All but the time of its arithmetic on the Tensor Cores, in 16 bits.
double beyondHalfPrecision(const JudgedRow& row, const GpuPeaks& peaks) {
    return allOf(row, peaks) - peaks.leastNs(row.work->flops, 0, peaks.halfPrecisionKey()).value_or(0);
}

double beyondThePeak(const JudgedRow& row, const GpuPeaks& peaks) {
    return allOf(row, peaks) * (1 - (row.rate ? row.rate->shareOfPeak.value_or(0) : 0));
}

FindingWords attentionWords(const Claim& claim) {
    const auto softmax = std::ranges::find_if(claim.rows, [](const JudgedRow* row) { return row->traits->isSoftmax; });
    return {
        fmt::format("Attention runs as separate products and a softmax, which write all scores to memory: {}. The "
                    "softmax is {}.",
                    claim.amount(), claim.example(**(softmax != claim.rows.end() ? softmax : claim.rows.begin()))),
        ranPytorch(claim.summary)
            ? "Call F.scaled_dot_product_attention in bf16 or fp16, or pass attn_implementation=\"sdpa\" to a Hugging "
              "Face model. If you already do, it fell back to its math form: under "
              "sdpa_kernel(SDPBackend.FLASH_ATTENTION) it says why."
            : "Use a fused attention kernel, such as cuDNN's or FlashAttention."};
}

/// In NCHW a batch norm has a block for each channel, and a convolution's rows are as long as its picture.
bool isSlowInNchw(const JudgedRow& row, const Claim& claim) {
    const bool isSlowNorm = row.traits->isNchwBatchNorm && row.rate && row.rate->shareOfPeak.value_or(1) < farFromPeak;
    return claim.changesFormat &&
           (isSlowNorm || (row.work->kind == KernelKind::Convolution && missedAlignment(claim.kernelOf(row).name)));
}

bool isUnalignedProduct(const JudgedRow& row, const Claim& claim) {
    return missedAlignment(claim.kernelOf(row).name) && !isSlowInNchw(row, claim);
}

FindingWords unalignedWords(const Claim& claim) {
    const auto known = std::ranges::find_if(
        claim.rows, [](const JudgedRow* row) { return row->work->cost && row->work->cost->misalignedSize; });
    const JudgedRow& row = **(known != claim.rows.end() ? known : claim.rows.begin());
    const int elements = missedAlignment(claim.kernelOf(row).name).value_or(0);
    const std::string evidence =
        fmt::format("The library falls back on slow kernels for sizes or addresses that are not aligned: {}, as in {}.",
                    claim.amount(), claim.example(row));
    if (const auto size = row.work->cost ? row.work->cost->misalignedSize : std::nullopt; size && *size < INT32_MAX) {
        // Whole tiles are best, where they add little.
        constexpr std::int64_t tile = 64;
        return {fmt::format("{} The misaligned dimension is {}.", evidence, formatCount(*size)),
                fmt::format("Pad it from {} to {}.", formatCount(*size),
                            formatCount(roundUp(*size, *size > 16 * tile ? tile : elements)))};
    }
    return {evidence,
            fmt::format("Pad each dimension, such as a vocabulary or hidden size, to a multiple of {}.{}", elements,
                        claim.step.profile().hasShapes ? " A slice that starts at an odd place has the same effect."
                                                       : " In PyTorch, record_shapes=True shows the sizes.")};
}

bool missesTensorCores(const JudgedRow& row, const Claim& claim) {
    const GpuPeaks& peaks = claim.step.peaks();
    const auto capability = peaks.device() ? peaks.device()->capability() : std::nullopt;
    return row.traits->isPlainFp32 && (peaks.rate(peaks.halfPrecisionKey()) || !capability || capability->major >= 8);
}

double beyondTensorCores(const JudgedRow& row, const GpuPeaks& peaks) {
    const auto plain = peaks.rate("peak_fp32_flops");
    const auto tensor = peaks.rate(peaks.halfPrecisionKey());
    if (row.work->flops > 0) {
        return allOf(row, peaks) -
               peaks.leastNs(row.work->flops, row.work->bytes / 2, peaks.halfPrecisionKey()).value_or(0);
    }
    return allOf(row, peaks) * (1 - (plain && tensor ? *plain / *tensor : 0));
}

FindingWords fp32Words(const Claim& claim) {
    const GpuPeaks& peaks = claim.step.peaks();
    const auto plain = peaks.rate("peak_fp32_flops");
    const auto tensor = peaks.rate(peaks.halfPrecisionKey());
    const std::string evidence = fmt::format(
        "Products run in FP32, without the Tensor Cores' speed: {}, as in {}.{}", claim.amount(), claim.example(),
        plain && tensor
            ? fmt::format(" This GPU's peak is {} times as high in 16 bits.", formatDecimal(*tensor / *plain, 0))
            : "");
    if (!ranPytorch(claim.summary)) {
        return {evidence,
                "Use 16-bit inputs or TF32, as with cublasSetMathMode(CUBLAS_TF32_TENSOR_OP_MATH). Both round more."};
    }
    return {evidence,
            tensor && !peaks.rate("peak_tensor_bf16_flops")
                ? "Run the model under torch.autocast(\"cuda\", torch.float16), with a GradScaler in training. It "
                  "rounds more."
                : "Run the model under torch.autocast(\"cuda\", torch.bfloat16), or for part of the gain call "
                  "torch.set_float32_matmul_precision(\"high\"). Both round more."};
}

double savedByFusedUpdate(const JudgedRow& row, const GpuPeaks& peaks) {
    // AdamW's separate kernels pass over a parameter's size 20 times, and the fused one 7 times.
    return (allOf(row, peaks) * 13 / 20) + static_cast<double>(row.work->launchIdleNs);
}

FindingWords optimizerWords(const Claim& claim) {
    return {
        fmt::format("The optimizer has a kernel for each operation{}, and each passes over the data again: {}.",
                    claim.rows.front()->traits->isOverTensorList ? "" : " of each parameter", claim.amount()),
        "Pass fused=True to Adam, AdamW, SGD or Adagrad. For another optimizer, compile its step with torch.compile."};
}

bool isForLayout(const JudgedRow& row, const Claim& claim) {
    return row.work->pattern == WorkPattern::LayoutConversion || isSlowInNchw(row, claim);
}

double savedByOneLayout(const JudgedRow& row, const GpuPeaks& peaks) {
    return row.work->pattern == WorkPattern::LayoutConversion ? allOf(row, peaks) : beyondThePeak(row, peaks);
}

FindingWords layoutWords(const Claim& claim) {
    std::int64_t formatNs = 0;
    for (const JudgedRow* row : claim.rows) {
        formatNs += row->traits->isStridedCopy ? 0 : row->work->ns;
    }
    const bool slowsOthers =
        std::ranges::any_of(claim.rows, [&claim](const JudgedRow* row) { return isSlowInNchw(*row, claim); });
    const std::string channelsLast = "model.to(memory_format=torch.channels_last), and the same for its input";
    if (2 * formatNs >= claim.ns) {
        return {fmt::format("cuDNN turns tensors from NCHW to NHWC and back around convolutions{}: {}, as in {}.",
                            slowsOthers ? ", and other kernels are slow in NCHW" : "", claim.amount(), claim.example()),
                ranPytorch(claim.summary) ? fmt::format("Keep them in NHWC: {}.", channelsLast)
                                          : "Keep the tensors in NHWC."};
    }
    std::int64_t convolutionsNs = 0;
    for (const JudgedRow& row : claim.step.rows()) {
        convolutionsNs += row.work->kind == KernelKind::Convolution ? row.work->ns : 0;
    }
    const bool convolves = convolutionsNs > claim.step.workNs() / 10;
    return {
        fmt::format("Copies only change the order of data in memory: {}, as in {}.", claim.amount(), claim.example()),
        fmt::format(
            "Look for .contiguous() or .reshape() after a permute or transpose, and keep one layout throughout{}. "
            "torch.compile can fold such copies into their neighbours.",
            convolves ? ": " + channelsLast : "")};
}

double beyondTheLongest(const JudgedRow& row, const GpuPeaks& /*peaks*/) {
    return static_cast<double>(row.work->ns - row.work->longestInChainNs);
}

FindingWords chainWords(const Claim& claim) {
    return {fmt::format(
                "Elementwise kernels follow one another over data of one size, and each reads and writes all of it: "
                "{}, as in {}.",
                claim.amount(), claim.example()),
            "Fuse them: wrap the function or model in torch.compile, or use a built-in such as F.gelu, F.silu or "
            "F.rms_norm."};
}

bool isFarFromPeak(const JudgedRow& row, const Claim& claim) {
    // A short one is bound by latency, whatever it does.
    constexpr std::int64_t shortestNs = 100'000;
    const StepWork& work = *row.work;
    const bool hasPeak = row.rate && row.rate->shareOfPeak;
    return work.ns / std::max<std::int64_t>(1, work.calls) >= shortestNs && work.ns >= claim.step.workNs() / 50 &&
           (hasPeak ? row.rate->shareOfPeak < farFromPeak : row.traits->isIndexedSum);
}

FindingWords slowKernelWords(const Claim& claim) {
    const JudgedRow& row = *claim.rows.front();
    const std::string& name = claim.kernelOf(row).shortName;
    std::string evidence = fmt::format("{} takes {} a call{}. {}", name,
                                       formatDuration(row.work->ns / std::max<std::int64_t>(1, row.work->calls)),
                                       row.work->site.operatorName.empty() ? "" : ", for " + claim.example(),
                                       row.rate ? describeRate(*row.rate)
                                                : "It adds up the rows of one index one after another, so repeated "
                                                  "indices keep it far under any limit of the GPU.");
    evidence += claim.rows.size() > 1 ? fmt::format(" With others like it, {}.", claim.amount()) : "";
    if (row.traits->isIndexedSum) {
        return {evidence,
                "This is the backward pass of x[indices], which is slow where indices repeat. Use F.embedding, "
                "torch.index_select or torch.gather in its place."};
    }
    if (row.work->kind == KernelKind::Convolution) {
        return {evidence,
                "Let cuDNN try its other kernels with torch.backends.cudnn.benchmark = True. Very few channels, or "
                "a number that is no multiple of 8, suit the Tensor Cores badly."};
    }
    const auto words = split(kernelStem(claim.kernelOf(row).name), ":");
    return {
        evidence,
        fmt::format(
            "Try another shape or layout for it, or torch.compile. To see inside it: ncu --set full -k {} -c 1 COMMAND",
            words.empty() ? "NAME" : shellWord("regex:" + std::string(words.back())))};
}

using enum WorkPattern;

// The first that applies claims a row.
// clang-format off
constexpr auto workRules = std::to_array<WorkRule>({
    {"unfused_attention",   "Unfused attention",          follows<UnfusedAttention>, beyondHalfPrecision, attentionWords},
    {"unaligned_gemm",      "Unaligned matrix products",  isUnalignedProduct,        beyondThePeak,       unalignedWords},
    {"fp32_matmul",         "Products in FP32",           missesTensorCores,         beyondTensorCores,   fp32Words},
    {"unfused_optimizer",   "Unfused optimizer",          follows<UnfusedOptimizer>, savedByFusedUpdate,  optimizerWords},
    {"layout_conversion",   "Layout conversions",         isForLayout,               savedByOneLayout,    layoutWords},
    {"unfused_elementwise", "Unfused elementwise kernels", follows<ElementwiseChain>, beyondTheLongest,   chainWords},
    {"slow_kernel",         "A kernel far from its limit", isFarFromPeak,            beyondThePeak,       slowKernelWords},
});
// clang-format on

Finding findingOf(const WorkRule& rule, Claim& claim, std::int64_t recoverableNs) {
    std::ranges::stable_sort(claim.rows, std::greater(), [](const JudgedRow* row) { return row->work->ns; });
    auto [evidence, nextStep] = rule.words(claim);
    Finding finding{.code = rule.code,
                    .title = rule.title,
                    .affectedNs = claim.ns,
                    .evidence = std::move(evidence),
                    .nextStep = std::move(nextStep)};
    if (claim.step.workNs() > 0) {
        finding.share = static_cast<double>(claim.ns) / static_cast<double>(claim.step.workNs());
        finding.recoverableNs = recoverableNs;
    }
    for (const JudgedRow* row : claim.rows) {
        finding.kernels.push_back(row->kernel);
    }
    std::ranges::sort(finding.kernels);
    finding.kernels.erase(std::ranges::unique(finding.kernels).begin(), finding.kernels.end());
    if (const KernelSummary& kernel = claim.kernelOf(*claim.rows.front()); kernel.origin != KernelOrigin::Library) {
        finding.measureWith = replayCommandFor(kernel.name);
    }
    return finding;
}

} // namespace

std::vector<Finding> findingsOnWork(const ProfileSummary& summary, const JudgedStep& step, std::vector<bool>& claimed) {
    const TimeSplit& time = step.profile().time;
    // A whole run may be mostly set-up.
    const std::int64_t wholeNs = step.profile().source == StepSource::Whole ? time.kernelsNs : time.elapsedNs();
    std::vector<Finding> findings;
    for (const WorkRule& rule : workRules) {
        Claim claim{summary, step};
        double recoverableNs = 0;
        for (std::size_t i = 0; i < step.rows().size(); ++i) {
            if (const JudgedRow& row = step.rows()[i]; !claimed[i] && rule.applies(row, claim)) {
                claim.rows.push_back(&row);
                claim.ns += row.work->ns;
                recoverableNs += std::max(0.0, rule.recoverableNs(row, step.peaks()));
            }
        }
        recoverableNs = std::min(recoverableNs, static_cast<double>(time.elapsedNs()));
        if (!claim.rows.empty() && recoverableNs >= leastStepShare * static_cast<double>(wholeNs)) {
            for (const JudgedRow* row : claim.rows) {
                claimed[row - step.rows().data()] = true;
            }
            findings.push_back(findingOf(rule, claim, step.perStep(recoverableNs)));
        }
    }
    return findings;
}

} // namespace warpfit
