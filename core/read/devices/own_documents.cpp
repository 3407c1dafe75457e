#include "warpfit/documents/document_streams.hpp"
#include "warpfit/read/readers.hpp"
#include "warpfit/support/text.hpp"

namespace warpfit {

bool hasSnapshot(std::string_view head) {
    return contains(head, "\"warpfit-snapshot\"");
}

void readSnapshots(const InputFile& input, Sink& sink) {
    forEachSnapshot(input.lines(), [&](Host host) { sink.addHost(input, std::move(host)); });
}

bool hasScenarios(std::string_view head) {
    return contains(head, "\"warpfit-scenarios\"");
}

// This and the next replace what the window shows, so they count only where the user chose them.
void readScenarios(const InputFile& input, Sink& sink) {
    if (input.isChosen) {
        forEachScenarioSet(input.lines(), [&sink](ScenarioSet set) { sink.addScenarios(std::move(set)); });
    }
}

bool hasVerification(std::string_view head) {
    return contains(head, "\"warpfit-verification\"");
}

void readVerification(const InputFile& input, Sink& sink) {
    if (input.isChosen) {
        forEachVerification(input.lines(), [&sink](VerificationRun run) { sink.addVerification(std::move(run)); });
    }
}

} // namespace warpfit
