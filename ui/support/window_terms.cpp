#include "ui/support/window_terms.hpp"

#include "ui/support/qt_text.hpp"

#include <array>

namespace warpfit::ui {
namespace {

struct Remedy {
    const char* onCommandLine;
    const char* inWindow;
};

// clang-format off
constexpr auto remedies = std::to_array<Remedy>({
    // on the command line                                 in the window
    {"Leave them out (--without-bounds) to see what it",   "Tick Ignore launch bounds to see what a cap"},
    {"flags after -- change it",                           "the Flags box of Tune changes it"},
    {"or name its source with --code",                     "or time its source with `warpfit-cli replay --code`"},
    {"name it alone with --kernel",                        "press Time Variants for it alone"},
    {"name it with --kernel",                              "press Time Variants for it"},
    {"tune tries it",                                      "Tune tries it"},
    {"or use warpfit-cli record --keep-code",              "or tick Keep the kernels' code in Record a Program"},
    {"or record with --keep-code and",                     "or tick Keep the kernels' code in Record a Program, and"},
    {"warpfit-cli record -- COMMAND, or nsys",             "Record a Program in the File menu, or nsys"},
    {"--duration cut the runs off",                        "a time limit cut the recordings off"},
    {"`profile --device` judges them",                     "the Profile page shows how they would fit this one"},
    {"name it with --device",                              "open it on its own to see them in the tree"},
    {"or name a --device",                                 "or select its GPU in the tree"},
    {"`runs-on` gives the remedy",                         "Runs On gives the remedy"},
    {"Run `warpfit-cli runs-on PATH` on the library, wheel or package folder,",
     "Open the library, wheel or package folder, and press Runs On"},
    {"Run `warpfit-cli kernels PATH --threads N` on the program or library, with the launch's block size,",
     "Open the program or library, and enter the launch's block size on the Kernels page"},
});
// clang-format on

} // namespace

QString inWindowTerms(std::string_view message) {
    QString text = qs(message);
    for (const Remedy& remedy : remedies) {
        text.replace(QLatin1String(remedy.onCommandLine), QLatin1String(remedy.inWindow));
    }
    return text;
}

QStringList inWindowTerms(const std::vector<std::string>& messages) {
    QStringList texts;
    for (const std::string& message : messages) {
        texts << inWindowTerms(message);
    }
    return texts;
}

} // namespace warpfit::ui
