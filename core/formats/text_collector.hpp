#pragma once

#include "warpfit/formats/code_collector.hpp"
#include "warpfit/formats/open_file.hpp"

#include <utility>

namespace warpfit {

/// Records that the member `name` could not be read, unless a great many already could not.
void addError(OpenedFile& file, const std::string& name, const std::string& message);

/// Recognises each kind of text, and adds what it holds to an opened file.
class TextCollector {
public:
    /// Scenarios count only in the file that the user chose, and not in a folder or archive.
    TextCollector(std::string chosenName, CodeCollector& code, OpenedFile& result)
        : m_chosenName(std::move(chosenName)), m_code(code), m_result(result) {}

    /// False for text of no known kind. Throws InputError.
    bool read(const std::string& name, std::string_view text);
    /// Reads the snapshots, which wait so that every core can take some.
    void finish();

    [[nodiscard]] bool sawTritonMetadata() const { return m_sawTritonMetadata; }

private:
    bool readJson(const std::string& name, std::string_view text);
    bool readKernelText(const std::string& name, std::string_view text);
    void addHost(const std::string& name, Host host);
    void addScenarios(ScenarioSet set);
    void addMessages(const std::string& name, const std::vector<std::string>& warnings,
                     const std::vector<std::string>& errors);

    std::string m_chosenName;
    CodeCollector& m_code;
    OpenedFile& m_result;
    std::vector<std::pair<std::string, std::string>> m_snapshots; ///< Names and texts.
    bool m_sawTritonMetadata = false;
};

} // namespace warpfit
