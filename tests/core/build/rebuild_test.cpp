#include "tests/support/programs.hpp"
#include "tests/support/triton_cache.hpp"
#include "warpfit/build/rebuild.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/kernel/kernel_origin.hpp"

using namespace warpfit;
using namespace warpfit::test;

class RebuildTest : public QObject {
    Q_OBJECT

    static std::vector<Kernel> named(const QStringList& names) {
        std::vector<Kernel> kernels;
        for (const QString& name : names) {
            kernels.push_back({.name = name.toStdString()});
        }
        return kernels;
    }
    static QString successorName(const std::vector<Kernel>& before, const std::vector<Kernel>& after) {
        const auto pointers = [](const std::vector<Kernel>& kernels) {
            std::vector<const Kernel*> all(kernels.size());
            std::ranges::transform(kernels, all.begin(), [](const Kernel& kernel) { return &kernel; });
            return all;
        };
        const Kernel* found = successorOf(before.front(), pointers(before), pointers(after)).kernel;
        return found != nullptr ? asQString(found->name + found->file) : QString();
    }

private slots:
    void whatGotWorseLeads() {
        const auto change = [](const Kernel& before, const Kernel& after) {
            const Device& device = catalogDevice("H100");
            return changeText(
                changeOfRebuild(before, launchOf(before), after, launchOf(after), device, launchOf(after)));
        };
        const Kernel roomy{.registers = 128, .stackBytes = 0};
        const Kernel squeezed{.registers = 64, .stackBytes = 272};
        COMPARE_TEXT(change(roomy, squeezed), "stack 0 → 272, occupancy 25 % → 50 %, registers 128 → 64");
        COMPARE_TEXT(change(squeezed, roomy), "occupancy 50 % → 25 %, registers 64 → 128, stack 272 → 0");
        COMPARE_TEXT(change({.registers = 32}, {.registers = 30, .staticSharedBytes = 64}),
                     "static shared 0 → 64, registers 32 → 30");
    }

    void aStemHasNoSignature() {
        COMPARE_TEXT(kernelStem("void ns::scale<4, (bool)1>(float*)"), "ns::scale");
        COMPARE_TEXT(kernelStem("a::(anonymous namespace)::k(int)"), "a::(anonymous namespace)::k");
        COMPARE_TEXT(kernelStem("plain"), "plain");
    }

    void aNewSignatureIsFollowed_data() {
        QTest::addColumn<QStringList>("before");
        QTest::addColumn<QStringList>("after");
        QTest::addColumn<QString>("successor");
        QTest::newRow("a parameter") << QStringList{"k(int)", "k(char)"} << QStringList{"k(char)", "k(int, int)"}
                                     << "k(int, int)";
        QTest::newRow("a tile size") << QStringList{"void k<16>(int)"} << QStringList{"void k<32>(int)"}
                                     << "void k<32>(int)";
        QTest::newRow("all instances") << QStringList{"void k<2>(int)", "void k<1>(int)"}
                                       << QStringList{"void k<1>(long)", "void k<2>(long)"} << "void k<2>(long)";
        QTest::newRow("an overload is left") << QStringList{"k(int)", "k(char)"} << QStringList{"k(char)"} << "";
        QTest::newRow("either of two") << QStringList{"k(int)"} << QStringList{"k(char)", "k(long)"} << "";
    }
    void aNewSignatureIsFollowed() {
        QFETCH(const QStringList, before);
        QFETCH(const QStringList, after);
        QFETCH(const QString, successor);
        QCOMPARE(successorName(named(before), named(after)), successor);
    }

    void aVariantIsFollowedByItsOptions() {
        const auto variant = [](const char* file, int stages) {
            return Kernel{.name = "k", .file = file, .isTriton = true, .pipelineStages = stages};
        };
        QCOMPARE(successorName({variant("/a", 3)}, {variant("/b", 2), variant("/c", 3)}), "k/c");
        QCOMPARE(successorName({variant("/a", 3)}, {variant("/b", 2)}), "");
    }

    void theUsersLaunchStays() {
        const Kernel before{.registers = 64, .launchBoundThreads = 256};
        const Kernel after{.registers = 40, .staticSharedBytes = 512, .launchBoundThreads = 512};
        const Launch from = launchOf(before);
        const Launch to = compiledAfterRebuild(before, after, from);
        QCOMPARE(carriedOver(from, from, to), launchOf(after));
        Launch chosen = from;
        chosen.threads = {32, 4};
        chosen.grid = 900;
        chosen.registers = 48;
        Launch expected = launchOf(after);
        expected.threads = chosen.threads;
        expected.grid = chosen.grid;
        QCOMPARE(carriedOver(chosen, from, to), expected);
        QCOMPARE(replacedWhatIfs(chosen, from, to), std::vector{Input::Registers});

        const Launch unbound = compiledAfterRebuild(after, {.registers = 40}, to);
        QVERIFY(unbound.threads == 512 && !unbound.launchBoundThreads);
    }

    void aBuildInStagesIsOneBuild() {
        const auto isStage = [](const QStringList& first, const QStringList& middle, const QStringList& last) {
            return isStageOfOneBuild(named(first), named(middle), named(last));
        };
        QVERIFY(isStage({"a", "b", "c"}, {"a"}, {"a", "b"}));
        QVERIFY(isStage({"a", "b", "c"}, {"a", "b"}, {"a"}));
        QVERIFY(!isStage({"a", "b"}, {"a"}, {"a"}));
        QVERIFY(!isStage({"a", "b"}, {"a", "b"}, {"a"}));
    }

    void variantsSitTogetherWithWhatDiffers() {
        const Folder folder;
        addTritonVariant(folder, "A", 4, 131'072);
        for (const std::string name : {"row_sum.json", "row_sum.cubin"}) {
            std::ignore = folder.write("cache/B/" + name, contentsOf(dataFile("triton/" + name)));
        }
        const QString cache = quotedPath(addTritonVariant(folder, "C", 2, 65'536));
        const QStringList lines = asQString(cli("kernels " + cache).output).trimmed().split('\n');
        QVERIFY(lines.at(lines.size() - 3).endsWith("row_sum"));
        QVERIFY(lines.at(lines.size() - 2).endsWith("tile_product  1 of 2: num_stages 2, shared 65536"));
        QVERIFY(lines.last().endsWith("tile_product  2 of 2: num_stages 4, shared 131072"));
        const QJsonValue group = cliJson("kernels " + cache).value("variants")[0];
        QCOMPARE(group["differ_in"], (QJsonArray{"num_stages", "dynamic_shared_bytes"}));
        QCOMPARE(group["kernels"], (QJsonArray{1, 2}));
    }

    void variantsPairByTheirOptions() {
        const Folder before;
        const Folder after;
        addTritonVariant(before, "A", 2, 1000);
        addTritonVariant(after, "B", 2, 4000);
        const Run run = cli(QString("diff %1 %2")
                                .arg(quotedPath(addTritonVariant(before, "C", 3, 2000)),
                                     quotedPath(addTritonVariant(after, "D", 3, 3000))));
        VERIFY_CONTAINS(run.output, "dynamic shared 1000 → 4000  tile_product (1 of 2: num_stages 2");
    }
};

QTEST_GUILESS_MAIN(RebuildTest)
#include "rebuild_test.moc"
