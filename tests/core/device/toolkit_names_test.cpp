#include "tests/support/testing.hpp"
#include "warpfit/device/api_names.hpp"

#include <QRegularExpression>

using namespace warpfit;
using namespace warpfit::test;

/// Holds the property table to the names in the Toolkit's headers.
class ToolkitNamesTest : public QObject {
    Q_OBJECT

    static QString header(const char* name) {
        return asQString(contentsOf(std::filesystem::path(TOOLKIT_INCLUDE_DIR) / name));
    }

private slots:
    void knowsEveryAttribute_data() {
        QTest::addColumn<QString>("prefix");
        QTest::addColumn<int>("leastCount");
        QTest::newRow("cuda.h") << "CU_DEVICE_ATTRIBUTE_" << 147;
        QTest::newRow("driver_types.h") << "cudaDevAttr" << 130;
    }
    void knowsEveryAttribute() {
        QFETCH(const QString, prefix);
        QFETCH(const int, leastCount);
        constexpr int lastIdOfCuda13 = 147;
        const bool isCuda13 = header("cuda.h").contains("#define CUDA_VERSION 13000");
        int count = 0;
        for (const auto& match :
             QRegularExpression("(" + prefix + R"(\w+)\s*=\s*(\d+))").globalMatch(header(QTest::currentDataTag()))) {
            const int id = match.captured(2).toInt();
            if (isCuda13 || id <= lastIdOfCuda13) {
                QCOMPARE(findField(match.captured(1).toStdString()).components.at(0)->attributeId, id);
                ++count;
            }
        }
        QVERIFY(count >= leastCount);
    }

    void knowsEveryDevicePropField() {
        const QString body =
            header("driver_types.h").section("struct __device_builtin__ cudaDeviceProp\n", 1).section("};", 0, 0);
        int count = 0;
        for (const auto& match : QRegularExpression(R"((\w+)\s+(\w+)(?:\[(\d+)\])?;)").globalMatch(body)) {
            if (match.captured(2) == "reserved") {
                continue;
            }
            const auto fields = apiFields("cudaDeviceProp");
            const auto field = std::ranges::find(fields, match.captured(2).toStdString(), &ApiField::name);
            QVERIFY2(field != fields.end(), qPrintable(match.captured(2)));
            QCOMPARE(std::ssize(field->components),
                     match.captured(1) == "char" ? 1 : std::max(1, match.captured(3).toInt()));
            ++count;
        }
        QVERIFY(count > 85);
    }
};

QTEST_GUILESS_MAIN(ToolkitNamesTest)
#include "toolkit_names_test.moc"
