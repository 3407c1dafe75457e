#include "tests/support/testing.hpp"

#include <QDir>
#include <QRegularExpression>

using namespace warpfit::test;

class CuptiLayoutTest : public QObject {
    Q_OBJECT

private slots:
    void recordsAreLaidOutAsInTheHeader_data() {
        QTest::addColumn<QString>("folder");
        const QStringList folders = qEnvironmentVariable("CUPTI_INCLUDE_DIRS").split(':', Qt::SkipEmptyParts);
        REQUIRE_OUTSIDE_CI(folders.size() > 1, "the headers of CUPTI 12 and 13 in CUPTI_INCLUDE_DIRS");
        for (const QString& folder : folders) {
            QTest::newRow(qPrintable(folder)) << folder;
        }
    }

    void recordsAreLaidOutAsInTheHeader() {
        QFETCH(QString, folder);
        const QString header = asQString(contentsOf(QDir(folder).filePath("cupti_activity.h").toStdString()));
        // CUPTI writes the newest revision of each record.
        const auto newest = [&header](const QString& record) {
            int revision = 0;
            for (const auto& match : QRegularExpression("} " + record + "(\\d+);").globalMatch(header)) {
                revision = std::max(revision, match.captured(1).toInt());
            }
            return record + QString::number(revision);
        };
        const Run run =
            runProgram(CXX_COMPILER,
                       {"-std=c++20", "-fsyntax-only", "-I" SOURCE_DIR, "-I" BIN_DIR "/../include", "-I" + folder,
                        "-I" TOOLKIT_INCLUDE_DIR, "-DKernel=" + newest("CUpti_ActivityKernel"),
                        "-DCopy=" + newest("CUpti_ActivityMemcpy"), "-DPeerCopy=" + newest("CUpti_ActivityMemcpyPtoP"),
                        "-DContext=" + newest("CUpti_ActivityContext"), "-xc++",
                        SOURCE_DIR "/tests/core/record/cupti_layout.cpp.in"});
        QVERIFY2(run.status == 0, run.errors.c_str());
    }
};

QTEST_GUILESS_MAIN(CuptiLayoutTest)
#include "cupti_layout_test.moc"
