#include "warpfit/profile/kernel_names.hpp"

#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

namespace warpfit {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t longestShortNameBytes = 64;

// PyTorch's kernels of these names do whatever their functor says.
constexpr std::array functorHosts{"elementwise_kernel"sv, "elementwise_grid_stride_kernel"sv, "reduce_kernel"sv,
                                  "multi_tensor_apply_kernel"sv, "elementwise_kernel_with_index"sv};
constexpr std::array functorWrappers{"gpu_kernel_impl"sv,
                                     "gpu_index_kernel"sv,
                                     "BinaryFunctor"sv,
                                     "AUnaryFunctor"sv,
                                     "BUnaryFunctor"sv,
                                     "ReduceOp"sv,
                                     "func_wrapper_t"sv,
                                     "TensorListMetadata"sv,
                                     "TensorListScalarListMetadata"sv,
                                     "FusedOptimizerTensorListMetadata"sv,
                                     "distribution_nullary_kernel"sv,
                                     "_cuda_scatter_gather_internal_kernel"sv};
constexpr std::array plainTypes{"bool"sv,   "char"sv,  "short"sv,  "int"sv,  "long"sv,     "unsigned"sv,
                                "signed"sv, "float"sv, "double"sv, "Half"sv, "BFloat16"sv, "complex"sv};
constexpr std::array keywords{"void"sv, "true"sv, "false"sv, "const"sv, "lambda"sv, "instance"sv, "operator"sv};

bool isWordCharacter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           static_cast<unsigned char>(c) > 127;
}

/// Of "(int)" in "(int)4" and "(bool)1", which are Nsight's spelling, and in "(Mode)2". Otherwise 0.
std::size_t castBytesAt(std::string_view text) {
    const auto close = text.starts_with('(') ? text.substr(0, 128).find(')') : std::string_view::npos;
    const bool isCast = close != std::string_view::npos && text.substr(close + 1, 1).find_first_of("-0123456789") == 0;
    return isCast ? close + 1 : 0;
}

std::string_view wordAt(std::string_view text) {
    return {text.begin(), std::ranges::find_if_not(text, isWordCharacter)};
}

std::string_view withoutNumberSuffix(std::string_view word) {
    return word.front() <= '9' ? word.substr(0, word.find_last_not_of("ulUL") + 1) : word;
}

/// The words of template arguments, without namespaces, casts and the suffixes of numbers.
std::vector<std::string> wordsOf(std::string_view text) {
    std::vector<std::string> words;
    while (!text.empty()) {
        const std::string_view word = wordAt(text);
        text.remove_prefix(std::max({word.size(), castBytesAt(text), std::size_t{1}}));
        if (!word.empty() && !text.starts_with("::")) {
            words.emplace_back(withoutNumberSuffix(word));
        }
    }
    return words;
}

std::string lastComponent(std::string_view qualified) {
    const auto scope = qualified.rfind("::");
    return std::string(scope == std::string_view::npos ? qualified : qualified.substr(scope + 2));
}

std::string withoutSuffixes(std::string name) {
    for (const std::string_view suffix : {"_cuda"sv, "_impl"sv, "_kernel"sv, "_cuda"sv}) {
        if (name.ends_with(suffix) && name.size() > suffix.size()) {
            name.resize(name.size() - suffix.size());
        }
    }
    return name;
}

bool isType(const std::string& word) {
    return std::ranges::count(plainTypes, word) > 0;
}

/// No number, keyword, plain type or wrapper.
bool isTelling(const std::string& word) {
    const auto wraps = [&word](std::string_view wrapper) { return word.starts_with(wrapper); };
    return word.front() > '9' && !isType(word) && std::ranges::count(keywords, word) == 0 &&
           std::ranges::none_of(functorWrappers, wraps);
}

/// Template arguments as a programmer would write them, without namespaces, casts and the suffixes of numbers.
std::string plainArguments(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size();) {
        if (const std::size_t castBytes = castBytesAt(text.substr(at)); castBytes > 0) {
            at += castBytes;
        } else if (const std::string_view word = wordAt(text.substr(at)); !word.empty()) {
            at += word.size();
            if (text.substr(at).starts_with("::")) {
                at += 2;
            } else {
                plain += withoutNumberSuffix(word);
            }
        } else {
            plain += text[at++];
        }
    }
    return replaced(trimmed(plain), " >", ">");
}

std::string functorIn(std::string_view arguments) {
    const std::vector<std::string> words = wordsOf(arguments);
    const auto found = std::ranges::find_if(words, isTelling);
    return found != words.end() ? withoutSuffixes(*found) : "";
}

/// The end of a library's name says most.
std::string withoutMiddle(const std::string& name) {
    constexpr std::size_t endBytes = 26;
    if (name.size() <= longestShortNameBytes || !isAscii(name)) {
        return shortened(name, longestShortNameBytes);
    }
    return name.substr(0, longestShortNameBytes - endBytes - 1) + "…" + name.substr(name.size() - endBytes);
}

std::string shortNameOf(const NameParts& parts) {
    std::string base = lastComponent(parts.qualified);
    const auto hosts = [&base](std::string_view host) { return base.ends_with(host); };
    if (std::string functor = functorIn(parts.arguments); !functor.empty()) {
        if (lowerCase(base) == "kernel" || base == "Kernel2" || base == "device_kernel") {
            return functor;
        }
        if (contains(parts.qualified + parts.arguments, "native::") && std::ranges::any_of(functorHosts, hosts)) {
            return fmt::format("{}<{}>", withoutSuffixes(base), functor);
        }
    }
    return base;
}

using Words = std::vector<std::string>;
using Places = std::vector<std::size_t>;

/// Adds the word in this place to the marks of each group whose members do not all have the same there, and splits it.
void distinguishAt(std::size_t place, const std::vector<Words>& words, std::vector<Places>& alike,
                   std::vector<Words>& marks) {
    constexpr std::size_t mostMarks = 5;
    constexpr std::size_t longestMarkBytes = 32;
    for (const Places& group : std::exchange(alike, {})) {
        std::map<std::string_view, Places> byWord;
        for (const std::size_t i : group) {
            byWord[place < words[i].size() ? std::string_view(words[i][place]) : ""].push_back(i);
        }
        for (auto& [word, members] : byWord) {
            if (byWord.size() > 1 && !word.empty()) {
                for (const std::size_t i : members) {
                    marks[i].push_back(shortened(withoutSuffixes(std::string(word)), longestMarkBytes));
                }
            }
            if (members.size() > 1 && marks[members.front()].size() < mostMarks) {
                alike.push_back(std::move(members));
            }
        }
    }
}

template <typename Holds>
std::vector<Words> wordsThat(const Holds& holds, std::vector<Words> words) {
    for (Words& each : words) {
        std::erase_if(each, std::not_fn(holds));
    }
    return words;
}

/// The words that tell namesakes apart. A type says more than a wrapper, and that more than a number.
std::vector<Words> distinctions(const std::vector<Words>& words) {
    const auto types = wordsThat([](const std::string& word) { return isTelling(word) || isType(word); }, words);
    const auto functors = wordsThat([](const std::string& word) { return word.ends_with("Functor"); }, words);
    std::vector<Words> marks(words.size());
    std::vector<Places> alike{Places(words.size())};
    std::iota(alike.front().begin(), alike.front().end(), 0);
    for (const std::vector<Words>* candidates : {&types, &functors, &words}) {
        const std::size_t longest = std::ranges::max_element(*candidates, {}, &Words::size)->size();
        for (std::size_t place = 0; place < longest && !alike.empty(); ++place) {
            distinguishAt(place, *candidates, alike, marks);
        }
    }
    return marks;
}

/// A name on its way to being short.
struct Shortening {
    std::string_view full;
    NameParts parts;
    std::string whole; ///< Before its middle is cut out.
    std::string name;
};

/// Template arguments that are short stay whole, since "gemm<64>" would pass for all that "gemm<128, 64, 32>" has.
bool addWholeArguments(std::span<Shortening* const> namesakes) {
    constexpr std::size_t longestArgumentsBytes = 36;
    Words arguments;
    for (const Shortening* each : namesakes) {
        arguments.push_back(plainArguments(each->parts.arguments));
        if (arguments.back().size() > longestArgumentsBytes || each->name != lastComponent(each->parts.qualified)) {
            return false;
        }
    }
    for (std::size_t i = 0; i < namesakes.size(); ++i) {
        if (!arguments[i].empty()) {
            namesakes[i]->name += '<' + arguments[i] + '>';
        }
    }
    return true;
}

void addTellingArguments(std::span<Shortening* const> namesakes) {
    std::vector<Words> words;
    for (const Shortening* each : namesakes) {
        words.push_back(wordsOf(each->parts.arguments));
    }
    const std::vector<Words> marks = distinctions(words);
    for (std::size_t i = 0; i < namesakes.size(); ++i) {
        if (std::string& name = namesakes[i]->name; !marks[i].empty()) {
            name = name.ends_with('>') ? fmt::format("{}, {}>", name.substr(0, name.size() - 1), joined(marks[i], ", "))
                                       : fmt::format("{}<{}>", name, joined(marks[i], ", "));
        }
    }
}

/// For long names that differ only in the middle, as a library's do by their tile sizes.
void keepTellingMiddles(std::span<Shortening* const> alike) {
    constexpr std::size_t startBytes = 28;
    std::vector<Words> words;
    for (const Shortening* each : alike) {
        const auto parts = split(each->whole, "_");
        words.emplace_back(parts.begin(), parts.end());
    }
    const std::vector<Words> marks = distinctions(words);
    for (std::size_t i = 0; i < alike.size(); ++i) {
        if (!marks[i].empty() && isAscii(alike[i]->whole)) {
            alike[i]->name = fmt::format("{}…{}…", alike[i]->whole.substr(0, startBytes), joined(marks[i], "…"));
        }
    }
}

std::map<std::string, std::vector<Shortening*>> groupedBy(std::vector<Shortening>& all, std::string Shortening::* key) {
    std::map<std::string, std::vector<Shortening*>> groups;
    for (Shortening& each : all) {
        groups[each.*key].push_back(&each);
    }
    return groups;
}

} // namespace

std::vector<std::string> shortKernelNames(std::span<const std::string_view> names) {
    std::vector<Shortening> all;
    for (const std::string_view name : names) {
        Shortening& each = all.emplace_back(Shortening{name, namePartsOf(name)});
        const std::string plain = shortNameOf(each.parts);
        each.whole = plain.empty() ? name : plain;
        each.name = withoutMiddle(each.whole);
    }
    for (const auto& [name, alike] : groupedBy(all, &Shortening::name)) {
        if (std::ranges::adjacent_find(alike, std::not_equal_to(), &Shortening::whole) != alike.end()) {
            keepTellingMiddles(alike);
        }
    }
    for (const auto& [whole, namesakes] : groupedBy(all, &Shortening::whole)) {
        // The user chose the arguments of their own kernel, and the next build may have others.
        const Shortening& first = *namesakes.front();
        const bool needsArguments = namesakes.size() > 1 || (!first.parts.arguments.empty() &&
                                                             originByName(first.full) != KernelOrigin::Library);
        if (needsArguments && !addWholeArguments(namesakes)) {
            addTellingArguments(namesakes);
        }
    }
    std::vector<std::string> result;
    std::map<std::string, int> uses;
    for (const Shortening& each : all) {
        const int use = ++uses[each.name];
        result.push_back(use > 1 ? fmt::format("{} #{}", each.name, use) : each.name);
    }
    return result;
}

std::string joinKey(std::string_view name) {
    const NameParts parts = namePartsOf(name);
    std::string key = lastComponent(parts.qualified);
    for (const std::string& word : wordsOf(parts.arguments)) {
        key += ' ';
        if (word == "true" || word == "false") {
            key += word == "true" ? '1' : '0';
        } else {
            key += word;
        }
    }
    return key;
}

} // namespace warpfit
