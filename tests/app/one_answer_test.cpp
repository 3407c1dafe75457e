#include "tests/support/programs.hpp"
#include "tests/support/window_driver.hpp"
#include "ui/pages/kernels/kernel_model.hpp"
#include "ui/pages/profile/profile_model.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/report/kernel_report.hpp"
#include "warpfit/report/occupancy_report.hpp"
#include "warpfit/report/profile_report.hpp"
#include "warpfit/support/numbers.hpp"

#include <QCheckBox>
#include <QDirIterator>
#include <QJsonArray>
#include <QTableView>

using namespace warpfit;
using namespace warpfit::test;

namespace {

struct Question {
    QString command;
    QStringList files;
    QString device;
    QString kernel;
};

struct Answer {
    QJsonObject json; ///< Empty if there is none.
    QStringList messages;
};

Answer askCommandLine(const Question& question) {
    QStringList words = QStringList{question.command, "--format", "json"} + question.files;
    if (!question.device.isEmpty()) {
        words << "--device" << question.device;
    }
    if (!question.kernel.isEmpty()) {
        words << "--kernel" << question.kernel;
    }
    const Run run = runProgram(BIN_DIR "/warpfit-cli", words, {"LD_LIBRARY_PATH=" TEST_DRIVER_DIR});
    return {jsonOf(run.output), asQString(run.errors).remove("warpfit-cli: ").split('\n', Qt::SkipEmptyParts)};
}

QJsonObject jsonOfReport(const Report& report) {
    return jsonOf(reportText(report, Format::Json));
}

/// The window names a file that gave nothing in its banner, and does not open it.
QJsonObject withoutMissing(QJsonObject json) {
    json.remove("complete");
    json.remove("missing");
    return json;
}

/// The first that no other row shares, or nothing.
QString uniqueSymbolIn(const QJsonObject& list) {
    QStringList symbols;
    for (const QJsonValue kernel : list["kernels"].toArray()) {
        symbols << kernel["symbol"].toString();
    }
    const auto found =
        std::ranges::find(symbols, 1, [&symbols](const QString& symbol) { return symbols.count(symbol); });
    return found != symbols.end() ? *found : QString();
}

QStringList allFixtures() {
    QStringList names{"triton"};
    for (QDirIterator each(".", QDir::Files, QDirIterator::Subdirectories); each.hasNext();) {
        names << each.next().mid(2);
    }
    names.sort();
    return names;
}

} // namespace

/// Asks the command line, Python and the window the same questions about the same files.
class OneAnswerTest : public QObject {
    Q_OBJECT

    QProcess m_python;
    std::optional<WindowDriver> m_window;

    [[nodiscard]] WindowDriver& user() { return m_window.value(); } // NOLINT(bugprone-unchecked-optional-access)
    [[nodiscard]] ui::OpenWorkload& workload() { return user().workbench().workload(); }

    template <typename Model>
    [[nodiscard]] const Model& modelOf(const QString& table) {
        user().waitUntilSettled();
        return *qobject_cast<const Model*>(user().find<QTableView>(table)->model());
    }

    Answer askPython(const Question& question) {
        const QJsonObject line{{"command", question.command},
                               {"files", QJsonArray::fromStringList(question.files)},
                               {"device", question.device},
                               {"kernel", question.kernel}};
        m_python.write(QJsonDocument(line).toJson(QJsonDocument::Compact) + '\n');
        while (!m_python.canReadLine() && m_python.waitForReadyRead(120'000)) {
        }
        const QJsonObject reply = QJsonDocument::fromJson(m_python.readLine()).object();
        return {reply["json"].toObject(), reply["messages"].toVariant().toStringList()};
    }

    /// Returns the command line's JSON.
    QJsonObject askBoth(const Question& question) {
        const Answer typed = askCommandLine(question);
        compareWithPython(typed, question);
        return typed.json;
    }

    void compareWithPython(const Answer& typed, const Question& question) {
        const Answer scripted = askPython(question);
        if (scripted.json.isEmpty()) {
            // It raises for any file that gives nothing, where the command line says so and goes on with the others.
            QCOMPARE(scripted.messages.size(), 1);
            VERIFY_CONTAINS(typed.messages.join('\n'), scripted.messages.front());
            return;
        }
        QCOMPARE(scripted.json, typed.json);
        QCOMPARE(QSet(scripted.messages.begin(), scripted.messages.end()),
                 QSet(typed.messages.begin(), typed.messages.end()));
    }

    void showKernelsOn(const QString& device) {
        user().press("Ctrl+3");
        if (!device.isEmpty()) {
            user().workbench().selectDevice(catalogDevice(device.toStdString()));
        }
        for (auto* box : user().find("kernels")->findChildren<QCheckBox*>()) {
            if (box->text().remove('&') == "All architectures") {
                box->setChecked(device.isEmpty());
            }
        }
    }

    void compareKernels(const QStringList& files, const QString& device) {
        const QJsonObject list = askBoth({"kernels", files, device});
        showKernelsOn(device);
        const auto& model = modelOf<ui::KernelModel>("kernelTable");
        QCOMPARE(withoutMissing(model.allRows()
                                    ? jsonOfReport(kernelReport(model.allRows()->listOf(model.filtered().rows)))
                                    : QJsonObject()),
                 withoutMissing(list));
        const auto& fields = ui::KernelModel::fields();
        const auto isOccupancy = [](const KernelField* field) { return field != nullptr && field->key == "occupancy"; };
        const auto column = static_cast<int>(std::ranges::find_if(fields, isOccupancy) - fields.begin());
        for (int row = 0; row < model.rowCount(); ++row) {
            if (const QJsonValue kernel = list["kernels"][row]; kernel["occupancy"].toDouble() > 0) {
                VERIFY_CONTAINS(model.index(row, column).data().toString(),
                                formatPercent(kernel["max_occupancy"].toDouble()));
            }
        }
        compareOneKernel({"occupancy", files, device, uniqueSymbolIn(list)}, model);
    }

    void compareOneKernel(const Question& question, const ui::KernelModel& model) {
        const QJsonObject result = askBoth(question);
        if (question.kernel.isEmpty() || result.isEmpty()) {
            return;
        }
        // With a device, the list may lack a namesake that is not for it.
        if (const Answer ofRow = askPython({"row", question.files, question.device, question.kernel});
            !ofRow.json.isEmpty()) {
            QCOMPARE(ofRow.json, result);
        }
        int row = 0;
        while (asQString(model.rowAt(row)->kernel->symbol) != question.kernel) {
            ++row;
        }
        // The window always has a device, so it is asked only where the question or the profile names one.
        if (const KernelRunPointer& run = model.rowAt(row)->fit->run;
            question.device.isEmpty() && (!run || !run->gpu)) {
            return;
        }
        auto* table = user().find<QTableView>("kernelTable");
        table->selectRow(row);
        QTest::keyClick(table, Qt::Key_Return);
        const ui::Workbench& bench = user().workbench();
        const ui::OpenKernel open = bench.kernel().value_or(ui::OpenKernel());
        QCOMPARE(
            jsonOfReport(occupancyReport(bench.device(), bench.launch(), {.kernel = open.kernel, .run = open.run})),
            withoutMissing(result));
    }

    void compareProfiles(const QStringList& files, const QString& device) {
        const QJsonObject summary = askBoth({"profile", files, device});
        if (!device.isEmpty()) {
            user().workbench().selectDevice(catalogDevice(device.toStdString()));
        } else if (const QString gpu = summary["gpus"][0]["name"].toString(); !gpu.isEmpty()) {
            COMPARE_TEXT(user().workbench().device().name(), gpu);
        }
        const auto& model = modelOf<ui::ProfileModel>("profileTable");
        QCOMPARE(
            withoutMissing(model.allRows() ? jsonOfReport(profileReport(model.allRows()->summary())) : QJsonObject()),
            withoutMissing(summary));
        for (int row = 0; row < model.rowCount(); ++row) {
            COMPARE_TEXT(model.index(row, ui::ProfileModel::columnOf("calls")).data().toString(),
                         formatCount(summary["kernels"][row]["calls"].toInteger()));
        }
    }

    /// Python has no `diff`.
    void compareChanges(const QString& earlier, const QString& later) {
        const QJsonObject diff = askCommandLine({"diff", {earlier, later}, "H100"}).json;
        open({later});
        showKernelsOn("H100");
        for (const ui::FileKind kind : {ui::FileKind::Code, ui::FileKind::Profile}) {
            workload().compareWith(kind, {{earlier.toStdString()}});
        }
        const ui::KernelRowsPointer& rows = modelOf<ui::KernelModel>("kernelTable").allRows();
        const QJsonObject changes = rows && rows->diff() ? jsonOfReport(diffReport(rows->diff())) : QJsonObject();
        const ui::ProfileRowsPointer& profile = workload().profileRows();
        const QJsonObject times =
            profile && profile->diff() ? jsonOfReport(timeDiffReport(profile->diff())) : QJsonObject();
        for (const char* key : {"added", "removed", "changed"}) {
            QCOMPARE(changes[key], diff[key]);
        }
        QCOMPARE(times["times"], diff["times"]);
    }

    void open(const QStringList& files) {
        workload().close(ui::FileKind::Code);
        workload().close(ui::FileKind::Profile);
        std::vector<std::filesystem::path> paths;
        for (const QString& file : files) {
            paths.emplace_back(file.toStdString());
        }
        user().dropFiles(paths);
    }

private slots:
    void initTestCase() {
        REQUIRE_OUTSIDE_CI(QFile::exists(PYTHON), "the Python module")
        QDir::setCurrent(asQString(dataFile("").string()));
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PYTHONPATH", BIN_DIR "/../python");
        environment.insert("LD_LIBRARY_PATH", TEST_DRIVER_DIR);
        m_python.setProcessEnvironment(environment);
        m_python.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        m_python.start(PYTHON, {"-B", SOURCE_DIR "/tests/python/answerer.py"});
        m_window.emplace();
    }

    void cleanupTestCase() {
        m_window.reset();
        m_python.closeWriteChannel();
        m_python.waitForFinished();
    }

    /// Every fixture alone and with one of the main kinds, and those in all pairs. WARPFIT_SLOW_TESTS=1 takes every
    /// pair.
    void allAgree_data() {
        QTest::addColumn<QStringList>("files");
        const QStringList mainKinds{"zoo-zstd.fatbin",
                                    "recording-v1.json",
                                    "triton",
                                    "zoo-h200-raw.csv",
                                    "zoo-sm90-cuda12.log",
                                    "profiles/science.json.gz",
                                    "profiles/nsys-two-gpus.sqlite"};
        const QStringList fixtures = allFixtures();
        for (qsizetype i = 0; i < fixtures.size(); ++i) {
            QStringList partners{mainKinds[i % mainKinds.size()]};
            if (!qEnvironmentVariableIsEmpty("WARPFIT_SLOW_TESTS")) {
                partners = fixtures.mid(i + 1);
            } else if (mainKinds.contains(fixtures[i])) {
                partners = mainKinds.mid(mainKinds.indexOf(fixtures[i]) + 1);
            }
            const QString path = QDir::current().absoluteFilePath(fixtures[i]);
            QTest::newRow(qPrintable(fixtures[i])) << QStringList{path};
            for (const QString& partner : std::as_const(partners)) {
                QTest::newRow(qPrintable(fixtures[i] + " with " + partner))
                    << QStringList{path, QDir::current().absoluteFilePath(partner)};
            }
        }
    }

    void allAgree() {
        QFETCH(const QStringList, files);
        open(files);
        for (const QString& device : {QString(), QString("RTX 4090")}) {
            compareProfiles(files, device);
        }
        for (const QString& device : {QString("H100"), QString()}) {
            compareKernels(files, device);
        }
        if (files.size() == 2) {
            compareChanges(files.front(), files.back());
        }
    }

    void theGpuThatATraceNamesIsUsed() {
        const QStringList trace{"profiles/gpt.json.gz"};
        const QJsonArray kernels = askBoth({"kernels", trace})["kernels"].toArray();
        QCOMPARE(kernels.size(), 95);
        for (const QJsonValue kernel : kernels) {
            QCOMPARE(kernel["device"].toString(), "NVIDIA H100 80GB HBM3");
            QVERIFY(kernel["reachable_occupancy"].toDouble() > 0);
        }
        open({QDir::current().absoluteFilePath(trace.front())});
        QCOMPARE(modelOf<ui::KernelModel>("kernelTable").rowCount(), 95);
    }

    void aRecordedKernelOfTheBuildHasOneRow() {
        const QJsonArray built = askBoth({"kernels", {"zoo-sm90-cuda12.log"}})["kernels"].toArray();
        const QJsonArray both = askBoth({"kernels", {"recording-v1.json", "zoo-sm90-cuda12.log"}})["kernels"].toArray();
        QCOMPARE(both.size(), built.size());
        int calls = 0;
        for (const QJsonValue kernel : both) {
            QCOMPARE(kernel["file"].toString(), "zoo-sm90-cuda12.log");
            calls += kernel["calls"].toInt();
        }
        QCOMPARE(calls, 8);
    }

    void aPastedTritonErrorNeedsNoGpu() {
        const Question question{"occupancy", {"pastes/triton-oor-3090.txt"}};
        const QJsonObject result = askBoth(question);
        QCOMPARE(result["compute_capability"].toString(), "8.6");
        QCOMPARE(result["can_run"], false);
        const QString symbol = uniqueSymbolIn(askBoth({"kernels", question.files}));
        QCOMPARE(askPython({"row", question.files, "", symbol}).json, result);
    }
};

QTEST_MAIN(OneAnswerTest)
#include "one_answer_test.moc"
