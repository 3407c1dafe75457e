#include "warpfit/device/architecture.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/kernel/code_module.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>
#include <deque>
#include <set>

namespace warpfit {
namespace {

/// Goes by words, since terminals and issue trackers wrap the lines anywhere. It knows three forms:
///     NAME with CUDA capability sm_120 is not compatible ... supports CUDA capabilities sm_80 sm_90.
///     Found GPU0 NAME which is of compute capability (CC) 6.1. ... - 7.5 which supports hardware CC ...
///     Found GPU0 NAME which is of cuda capability 12.1. ... supported by this version of PyTorch is (8.0) - (12.0)
class TorchWarningParser {
public:
    void take(std::string_view word) {
        m_words.emplace_back(word.substr(0, longestWordBytes));
        if (m_words.size() > mostWords) {
            m_words.pop_front();
        }
        const std::string_view bare = word.substr(0, word.find_last_not_of(".,\"'`") + 1);
        if (m_isInList) {
            m_isInList = addImage(bare);
        } else if (endsWith({"supports", "CUDA", "capabilities"})) {
            m_isInList = true;
        } else if (endsWith({"which", "supports", "hardware"}) && m_words.size() > 3) {
            addImage(m_words[m_words.size() - 4]);
        } else if (endsWith({"with", "CUDA", "capability", word})) {
            addGpu(bare, 4);
        } else if (endsWith({"which", "is", "of", "compute", "capability", "(CC)", word})) {
            addGpu(bare, 7);
        } else if (endsWith({"which", "is", "of", "cuda", "capability", word})) {
            addGpu(bare, 6);
        } else if (m_words.size() > 2 && endsWith({"PyTorch", "is", m_words[m_words.size() - 3], "-", word})) {
            takeRange(m_words[m_words.size() - 3], bare);
        }
    }

    [[nodiscard]] bool hasOnlyRange() const { return m_images.empty() && !m_range.empty(); }
    [[nodiscard]] std::vector<CodeImage> images() const {
        const std::set<CodeImage>& images = hasOnlyRange() ? m_range : m_images;
        return {images.begin(), images.end()};
    }
    [[nodiscard]] const std::vector<Device>& devices() const { return m_devices; }

private:
    static constexpr std::size_t mostWords = 16;
    static constexpr std::size_t longestWordBytes = 64;

    [[nodiscard]] bool endsWith(std::initializer_list<std::string_view> words) const {
        return m_words.size() >= words.size() &&
               std::equal(words.begin(), words.end(), m_words.end() - std::ssize(words));
    }

    bool addImage(std::string_view word) {
        const auto target = Target::parse(word);
        if (target) {
            m_images.insert({word.starts_with("compute_"), *target});
        }
        return target.has_value();
    }

    /// Its two ends, and the first capability of each major version between, but for a Jetson's.
    void takeRange(std::string_view oldestWord, std::string_view newestWord) {
        const auto inBrackets = [](std::string_view word) {
            const auto parts = split(word, "()");
            return parts.size() == 1 ? ComputeCapability::parse(parts.front()) : std::nullopt;
        };
        const auto oldest = inBrackets(oldestWord);
        const auto newest = inBrackets(newestWord);
        if (!oldest || !newest) {
            return;
        }
        m_range = {{false, {*oldest}}, {false, {*newest}}};
        for (const Architecture& row : architectures()) {
            if (row.capability > *oldest && row.capability < *newest && row.capability.minor == 0 && !row.isJetson) {
                m_range.insert({false, {row.capability}});
            }
        }
    }

    /// Its name ends `wordsAfterName` back. Nothing marks its start, so it is the longest that the catalog knows.
    void addGpu(std::string_view capabilityWord, std::size_t wordsAfterName) {
        const auto capability = ComputeCapability::parse(capabilityWord);
        if (!capability || !m_seen.insert(*capability).second) {
            return;
        }
        const std::vector<std::string> before(m_words.begin(),
                                              m_words.end() - static_cast<std::ptrdiff_t>(wordsAfterName));
        for (std::size_t first = 0; first < before.size(); ++first) {
            const Device* known = findInCatalog(joined(std::span(before).subspan(first), " "));
            if (known != nullptr && known->capability() == capability) {
                m_devices.push_back(*known);
                return;
            }
        }
        if (const Device* architecture = findInCatalog(capability->targetName())) {
            m_devices.push_back(*architecture);
        }
    }

    std::deque<std::string> m_words;
    std::set<ComputeCapability> m_seen;
    std::set<CodeImage> m_images;
    std::set<CodeImage> m_range;
    std::vector<Device> m_devices;
    bool m_isInList = false;
};

} // namespace

bool hasTorchWarning(std::string_view head) {
    return contains(head, "pytorch") &&
           (contains(head, "capabilities") || contains(head, "maximum") || contains(head, "(cc)"));
}

void readTorchWarning(const InputFile& input, Sink& sink) {
    // In a folder or wheel it is PyTorch's own source, or a page of documentation.
    if (!input.isChosen) {
        return;
    }
    TorchWarningParser parser;
    std::string folded;
    Lines lines = input.lines();
    while (const Line* line = lines.next()) {
        foldBlanks(line->text, folded);
        for (const std::string_view word : split(folded)) {
            parser.take(word);
        }
    }
    if (parser.images().empty()) {
        return;
    }
    for (const Device& device : parser.devices()) {
        sink.addDevice(device);
    }
    sink.addKernels(input, {});
    sink.warn(input.name, "it is PyTorch's warning that it has no code for a GPU; `runs-on` gives the remedy");
    if (sink.request().modules.take) {
        if (parser.hasOnlyRange()) {
            sink.addGap(input.name, "it names only its oldest and newest targets, so those between are assumed");
        }
        sink.request().modules.take({input.name, CodeModule::Source::TorchWarning, parser.images()});
    }
}

} // namespace warpfit
