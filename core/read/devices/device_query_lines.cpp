#include "warpfit/read/devices/device_query_lines.hpp"

#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace warpfit::device_query {

enum class Form : std::uint8_t {
    Numbers,
    Bytes,
    Clock,
    Flag,
    Version,
    CopyEngines,
    ComputeMode,
    DriverMode,
    CountBefore
};

struct Label {
    std::string_view text;
    Form form;
    std::string_view keys; ///< Separated by spaces; "-" passes over a number.
};

namespace {

// The first that a line contains wins. Printed core counts are left out: they are a guess where deviceQuery does
// not know the architecture.
// clang-format off
constexpr auto labels = std::to_array<Label>({
    {"cuda driver version / runtime version", Form::Version, "driver_cuda_version"},
    {"cuda driver version:", Form::Version, "driver_cuda_version"},
    {"capability major/minor version number", Form::Numbers, "compute_capability_major compute_capability_minor"},
    {"major revision number", Form::Numbers, "compute_capability_major"},
    {"minor revision number", Form::Numbers, "compute_capability_minor"},
    {"total amount of global memory", Form::Bytes, "global_memory_bytes"},
    {"multiprocessors x cores/mp = cores", Form::Numbers, "multiprocessors - -"},
    {"number of multiprocessors", Form::Numbers, "multiprocessors"},
    {") multiprocessors", Form::CountBefore, "multiprocessors"},
    {"memory clock rate", Form::Clock, "memory_clock_khz"},
    {"clock rate", Form::Clock, "clock_khz"},
    {"gpu clock speed", Form::Clock, "clock_khz"},
    {"memory bus width", Form::Numbers, "memory_bus_width_bits"},
    {"l2 cache size", Form::Bytes, "l2_cache_bytes"},
    {"texture dimension size", Form::Numbers, "max_texture_1d_width max_texture_2d_width max_texture_2d_height "
                                              "max_texture_3d_width max_texture_3d_height max_texture_3d_depth"},
    {"layered 1d texture size", Form::Numbers, "max_texture_1d_layered_width max_texture_1d_layered_layers"},
    {"layered 2d texture size", Form::Numbers,
     "max_texture_2d_layered_width max_texture_2d_layered_height max_texture_2d_layered_layers"},
    {"max layered texture size", Form::Numbers,
     "max_texture_1d_layered_width max_texture_1d_layered_layers max_texture_2d_layered_width "
     "max_texture_2d_layered_height max_texture_2d_layered_layers"},
    {"total amount of constant memory", Form::Bytes, "constant_memory_bytes"},
    {"total amount of shared memory per block", Form::Bytes, "shared_per_block_bytes"},
    {"shared memory per multiprocessor", Form::Bytes, "shared_per_sm_bytes"},
    {"registers available per block", Form::Numbers, "max_registers_per_block"},
    {"registers available per sm", Form::Numbers, "registers_per_sm"},
    {"registers available per multiprocessor", Form::Numbers, "registers_per_sm"},
    {"warp size", Form::Numbers, "warp_size"},
    {"number of threads per multiprocessor", Form::Numbers, "max_threads_per_sm"},
    {"number of blocks per multiprocessor", Form::Numbers, "max_blocks_per_sm"},
    {"number of threads per block", Form::Numbers, "max_threads_per_block"},
    {"dimension size of a thread block", Form::Numbers, "max_block_dim_x max_block_dim_y max_block_dim_z"},
    {"each dimension of a block", Form::Numbers, "max_block_dim_x max_block_dim_y max_block_dim_z"},
    {"dimension size of a grid", Form::Numbers, "max_grid_dim_x max_grid_dim_y max_grid_dim_z"},
    {"each dimension of a grid", Form::Numbers, "max_grid_dim_x max_grid_dim_y max_grid_dim_z"},
    {"maximum memory pitch", Form::Bytes, "max_pitch_bytes"},
    {"texture alignment", Form::Bytes, "texture_alignment_bytes"},
    {"concurrent copy and", Form::CopyEngines, "gpu_overlap"},
    {"concurrent kernel execution", Form::Flag, "concurrent_kernels"},
    {"run time limit on kernels", Form::Flag, "kernel_timeout"},
    {"integrated gpu sharing host memory", Form::Flag, "integrated"},
    {"integrated:", Form::Flag, "integrated"},
    {"host page-locked memory mapping", Form::Flag, "can_map_host_memory"},
    {"device has ecc support", Form::Flag, "ecc_enabled"},
    {"using tcc driver mode", Form::Flag, "tcc_driver"},
    {"driver mode (tcc or wddm)", Form::DriverMode, "tcc_driver"},
    {"supports unified addressing", Form::Flag, "unified_addressing"},
    {"supports managed memory", Form::Flag, "managed_memory"},
    {"direct mgd access from host", Form::Flag, "direct_managed_access_from_host"},
    {"supports compute preemption", Form::Flag, "compute_preemption"},
    {"supports cooperative kernel launch", Form::Flag, "cooperative_launch"},
    {"multidevice co-op kernel launch", Form::Flag, "cooperative_multi_device_launch"},
    {"pci domain id / bus id / location id", Form::Numbers, "pci_domain pci_bus pci_device"},
    {"pci bus id / pci location id", Form::Numbers, "pci_bus pci_device"},
    {"compute mode", Form::ComputeMode, "compute_mode"},
});
// clang-format on

constexpr std::string_view digits = "0123456789";
constexpr std::int64_t largestNumber = std::int64_t{1} << 50;

/// With `grouped`, "1,024" is one number. The digit of "2d=" is none.
std::vector<std::int64_t> numbersIn(std::string_view text, bool grouped) {
    std::vector<std::int64_t> numbers;
    const auto digitsAt = [&text](std::size_t at) {
        return text.substr(std::min(at, text.size()), text.find_first_not_of(digits, at) - at);
    };
    for (auto at = text.find_first_of(digits); at != std::string_view::npos; at = text.find_first_of(digits, at)) {
        std::string number(digitsAt(at));
        at += number.size();
        for (; grouped && text.substr(at).starts_with(',') && digitsAt(at + 1).size() == 3; at += 4) {
            number += digitsAt(at + 1);
        }
        if (!text.substr(at).starts_with("d=")) {
            numbers.push_back(std::min(toInteger(number).value_or(largestNumber), largestNumber));
        }
    }
    return numbers;
}

/// The word before `unit`, without separators of thousands.
std::optional<double> amountBefore(std::string_view text, std::string_view unit) {
    const auto end = text.find(unit);
    text = trimmed(text.substr(0, end));
    const auto word = text.substr(text.find_last_not_of("0123456789,.") + 1);
    const auto whole = numbersIn(word.substr(0, word.find('.')), true);
    const auto fraction = word.substr(std::min(word.find('.'), word.size() - 1) + 1);
    // "1.755 MHz" and "1,75 GHz" were retyped in another locale, and are left unknown.
    if (end == std::string_view::npos || whole.size() != 1 || fraction.size() > 2) {
        return std::nullopt;
    }
    return static_cast<double>(whole.front()) +
           (static_cast<double>(toInteger(fraction).value_or(0)) / std::pow(10, fraction.size()));
}

std::optional<std::int64_t> scaled(std::optional<double> amount, double factor) {
    return amount && *amount * factor < largestNumber ? std::optional(std::llround(*amount * factor)) : std::nullopt;
}

/// The value of the first of `choices` that is a word of the text.
std::optional<std::int64_t> choiceIn(std::string_view text,
                                     std::initializer_list<std::pair<std::string_view, int>> choices) {
    const auto words = split(text, " :<>()*|`");
    for (const auto& [word, value] : choices) {
        if (std::ranges::count(words, word) > 0) {
            return value;
        }
    }
    return std::nullopt;
}

std::optional<std::int64_t> singleValue(Form form, std::string_view text) {
    const auto numbers = numbersIn(text, false);
    switch (form) {
    case Form::Bytes: return scaled(amountBefore(text, " bytes"), 1);
    case Form::Clock:
        return contains(text, "mhz") ? scaled(amountBefore(text, "mhz"), 1e3) : scaled(amountBefore(text, "ghz"), 1e6);
    case Form::Version:
        // CUDA 3 printed 3.2 as 3.20.
        return numbers.size() < 2
                   ? std::nullopt
                   : std::optional((1000 * numbers[0]) + (numbers[1] * (numbers[0] <= 3 && numbers[1] > 9 ? 1 : 10)));
    case Form::CountBefore: return numbers.empty() ? std::nullopt : std::optional(numbers.back());
    case Form::ComputeMode:
        return choiceIn(text, {{"default", 0}, {"prohibited", 2}, {"process", 3}, {"exclusive", 1}});
    case Form::DriverMode: return choiceIn(text, {{"tcc", 1}, {"wddm", 0}});
    default: return choiceIn(text, {{"yes", 1}, {"no", 0}, {"disabled", 0}, {"enabled", 1}});
    }
}

} // namespace

std::optional<LabelledLine> findLabel(std::string_view line) {
    for (const Label& label : labels) {
        if (const auto at = line.find(label.text); at != std::string_view::npos) {
            const std::string_view rest = line.substr(at + label.text.size());
            return LabelledLine{&label, label.form == Form::CountBefore ? line.substr(0, at)
                                                                        : trimmed(rest.substr(rest.find(':') + 1))};
        }
    }
    return std::nullopt;
}

Values valuesOf(const LabelledLine& line) {
    Values values;
    const auto keys = split(line.label->keys);
    if (line.label->form == Form::Numbers) {
        auto numbers = numbersIn(line.value, false);
        if (numbers.size() != keys.size()) {
            numbers = numbersIn(line.value, true);
        }
        for (std::size_t i = 0; numbers.size() == keys.size() && i < keys.size(); ++i) {
            if (keys[i] != "-" && numbers[i] < largestNumber) {
                values.emplace_back(keys[i], numbers[i]);
            }
        }
    } else if (const auto value = singleValue(line.label->form, line.value)) {
        values.emplace_back(keys.front(), *value);
    }
    if (const auto engines = scaled(amountBefore(line.value, " copy"), 1);
        engines && line.label->form == Form::CopyEngines) {
        values.emplace_back("async_engines", *engines);
    }
    return values;
}

} // namespace warpfit::device_query
