#include "tests/support/programs.hpp"
#include "warpfit/profile/profile_summary.hpp"
#include "warpfit/read/input_file.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <sqlite3.h>

using namespace warpfit;
using namespace warpfit::test;
namespace fs = std::filesystem;

namespace {

std::string sample(const std::string& name) {
    return readAll(InputFile{.bytes = Bytes(contentsOf(dataFile("profiles/" + name)))}.stream());
}

Profile profileOf(std::string bytes) {
    const OpenedFile file = openText(std::move(bytes));
    if (!file.profile || !file.errors.empty()) {
        throw std::runtime_error("no whole profile: " + joined(file.errors, "; "));
    }
    return *file.profile;
}

std::string refusalOf(const std::string& bytes) {
    return errorOf([&] { openText(bytes); });
}

std::string notesOf(const Profile& profile) {
    return joined(profile.notes, "\n");
}

LaunchGroup groupOf(const Profile& profile, std::string_view name) {
    for (const ProfiledKernel& kernel : profile.kernels) {
        if (kernel.name == name) {
            return kernel.launches.at(0);
        }
    }
    throw std::runtime_error("no kernel " + std::string(name));
}

Device deviceOf(const Profile& profile, std::size_t gpu = 0) {
    return profile.gpus.at(gpu).device.value_or(Device());
}

Activity activityOf(const Profile& profile) {
    return profile.gpus.at(0).activity.value_or(Activity{});
}

std::string filtered(const QString& program, const std::string& bytes) {
    return runProgram(program, {}, {}, QByteArray::fromStdString(bytes)).output;
}

/// The bytes of a database after some statements.
std::string databaseAfter(const std::string& statements, const std::string& before = sample("nsys-two-gpus.sqlite")) {
    const Folder folder;
    const fs::path path = folder.write("run.sqlite", before);
    sqlite3* database = nullptr;
    sqlite3_open(path.c_str(), &database);
    const int status = sqlite3_exec(database, statements.c_str(), nullptr, nullptr, nullptr);
    sqlite3_close(database);
    if (status != SQLITE_OK) {
        throw std::runtime_error("cannot run " + statements);
    }
    return contentsOf(path);
}

/// 3 << 12 launches.
std::string largeDatabase() {
    std::string statements;
    for (int doubling = 0; doubling < 12; ++doubling) {
        statements += "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL SELECT * FROM CUPTI_ACTIVITY_KIND_KERNEL;";
    }
    return databaseAfter(statements);
}

std::string transposed(const std::string& csv) {
    const auto rows = records(csv);
    std::string result;
    for (const std::string_view heading : split(split(csv, "\n").at(0), ",")) {
        result += heading;
        for (const Record& row : rows) {
            result += ",\"" + row.at(std::string(heading)) + '"';
        }
        result += '\n';
    }
    return result;
}

QStringList onlyProgramsOf(const Folder& folder) {
    fs::create_directories(folder.path("tmp"));
    return {"PATH=" + asQString(folder.path("bin").string()), "CUDA_HOME=/nonexistent",
            "TMPDIR=" + asQString(folder.path("tmp").string())};
}

void writeProgram(const Folder& folder, const std::string& name, const std::string& script) {
    permissions(folder.write("bin/" + name, "#!/bin/sh\n" + script), fs::perms::owner_all);
}

} // namespace

/// What Nsight Compute, Nsight Systems and nvprof write.
class NsightFilesTest : public QObject {
    Q_OBJECT

    std::string m_timesOnly =
        R"csv("ID","Kernel Name","Block Size","Grid Size","Device","CC","Metric Name","Metric Unit","Metric Value"
"0","fill","(256, 1, 1)","(4096, 1, 1)","0","9.0","gpu__time_duration.sum","ns","4,960"
)csv";

private slots:
    void computeAgreesWithTheTruth_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<int>("kernelRows");
        QTest::addColumn<int>("toleranceNsPerCall");
        QTest::newRow("csv") << "science.ncu.csv.gz" << 46 << 0;
        QTest::newRow("text") << "science.ncu.txt.gz" << 0 << 5;
    }
    void computeAgreesWithTheTruth() {
        QFETCH(QString, file);
        QFETCH(int, kernelRows);
        QFETCH(int, toleranceNsPerCall);
        using Key = std::array<std::int64_t, 3>;
        std::map<Key, CallTally> truth;
        std::map<Key, double> achievedPercent;
        for (const Record& row : records(sample("science.truth.csv"))) {
            const Key key{std::stoi(row.at("threads")), std::stoi(row.at("grid")), std::stoi(row.at("registers"))};
            truth[key] += {1, 1, std::stoll(row.at("duration_ns"))};
            achievedPercent[key] += std::stod(row.at("achieved_percent"));
        }
        const Profile profile = profileOf(sample(file.toStdString()));
        std::map<Key, CallTally> read;
        for (const ProfiledKernel& kernel : profile.kernels) {
            for (const LaunchGroup& group : kernel.launches) {
                const LaunchShape& shape = group.shape;
                const Key key{shape.threads.value_or(0).count(), shape.grid.value_or(0).count(),
                              shape.registers.value_or(0)};
                read[key] += group.tally;
                achievedPercent[key] -= group.achievedOccupancySum * 100;
                QVERIFY(!shape.stackBytes);
            }
        }
        QCOMPARE(read.size(), truth.size());
        for (const auto& [key, tally] : truth) {
            QCOMPARE(read[key].calls, tally.calls);
            QVERIFY(std::abs(read[key].totalNs - tally.totalNs) <= toleranceNsPerCall * tally.calls);
            QVERIFY(std::abs(achievedPercent[key]) < 1e-6);
        }
        QCOMPARE(profile.gpus.size(), 1U);
        QVERIFY(!profile.gpus[0].activity);
        QCOMPARE(deviceOf(profile).number("multiprocessors"), 132);
        QCOMPARE(contains(notesOf(profile), "rounded"), toleranceNsPerCall > 0);
        QCOMPARE(std::ssize(openText(sample(file.toStdString())).singleLaunches), kernelRows);
    }

    void timesWithoutResourcesGiveNoKernelRows() {
        const Profile profile = profileOf(m_timesOnly);
        QCOMPARE(profile.tally().totalNs, 4960);
        QVERIFY(!groupOf(profile, "fill").shape.registers);
        VERIFY_CONTAINS(notesOf(profile), "--section LaunchStats");
        QVERIFY(openText(m_timesOnly).singleLaunches.empty());
        for (const auto& [cells, ns] : std::map<std::string, std::int64_t>{{R"("usecond","4,96")", 4960},
                                                                           {R"("ms","1,204.50")", 1'204'500'000},
                                                                           {R"("second","1.25")", 1'250'000'000},
                                                                           {R"("nsecond","4.960")", 4960}}) {
            QCOMPARE(profileOf(replaced(m_timesOnly, R"("ns","4,960")", cells)).tally().totalNs, ns);
        }
    }

    void aBadTimeLosesOnlyItself() {
        const std::string csv = replaced(sample("science.ncu.csv.gz"), "\"42,176\"", "\"soon\"");
        QCOMPARE(openText(csv).singleLaunches.size(), 46U);
        QCOMPARE(profileOf(csv).tally().timedCalls, 45);
        VERIFY_CONTAINS(notesOf(profileOf(csv)), "\"soon\" is not a number");
        VERIFY_CONTAINS(notesOf(profileOf(replaced(csv, "gpu__time_duration", "other__time"))),
                        "--metrics gpu__time_duration.sum");
    }

    void joinedRunsKeepTheirGpus() {
        const Profile profile = profileOf(m_timesOnly + replaced(m_timesOnly, "9.0", "8.6") + m_timesOnly);
        QCOMPARE(profile.gpus.size(), 2U);
        QCOMPARE(profile.gpus[0].tally.calls, 2);
        QCOMPARE(deviceOf(profile, 1).text("compute_capability"), "8.6");
        QVERIFY(!deviceOf(profile, 1).text("name"));
    }

    void quotedTextAndOlderHeaders() {
        const std::string text = sample("ncu-text-quoted-h100.txt");
        const LaunchGroup group = groupOf(profileOf(text), "void relax_tile<32>(int, int *)");
        QCOMPARE(group.shape.threads, Extent(32, 32));
        QCOMPARE(group.shape.grid, Extent(128, 128));
        QCOMPARE(group.shape.registers, 31);
        QCOMPARE(group.shape.staticSharedBytes, 12288);
        QCOMPARE(group.shape.sharedToleranceBytes, 5);
        QCOMPARE(group.achievedOccupancySum, 0.914);
        QVERIFY(!group.tally.timeNs());

        const std::string tables = text.substr(text.find('\n') + 1);
        const Profile older = profileOf("  k(int, int), 2021-Mar-04 12:00:01, Context 1, Stream 7\n" + tables);
        QCOMPARE(groupOf(older, "k(int, int)").shape.grid, Extent(16384));
        QVERIFY(!older.gpus.at(0).device);

        const Profile fragments = profileOf(tables + tables);
        QCOMPARE(groupOf(fragments, "unnamed kernel").tally.calls, 2);
        QCOMPARE(groupOf(fragments, "unnamed kernel").shape.threads, Extent(1024));
        QVERIFY(!fragments.gpus.at(0).device);
        VERIFY_CONTAINS(refusalOf(tables.substr(tables.find("Section: Occupancy"))), "--section LaunchStats");
    }

    void theRawPageAndTheSummary() {
        for (const char* name : {"ncu-raw-page.txt.gz", "ncu-summary.txt"}) {
            const Profile profile = profileOf(sample(name));
            QCOMPARE(groupOf(profile, "fill(float *, int)").tally.calls, 2);
            QCOMPARE(profile.tally().totalNs, 4800 + 2750 + 4800);
            QCOMPARE(groupOf(profile, "scale(float *)").shape.staticSharedBytes, 4400);
            QCOMPARE(deviceOf(profile).number("multiprocessors"), 132);
        }
        const auto devices = openText(sample("ncu-raw-page.txt.gz")).devices;
        QCOMPARE(devices.size(), 1U);
        COMPARE_TEXT(devices[0].name(), "NVIDIA H100 80GB HBM3");
    }

    void cutTextSaysSo() {
        const std::string text = sample("science.ncu.txt.gz");
        for (const char* place : {"Registers Per Thread", "gpu__time_duration"}) {
            VERIFY_CONTAINS(openText(text.substr(0, text.rfind(place))).errors.at(0), "cut short");
        }
    }

    void theWindowsExport() {
        const std::string csv = sample("ncu-window.csv");
        for (const std::string& form : {csv, transposed(csv)}) {
            const Profile profile = profileOf(form);
            const LaunchGroup group = groupOf(profile, "void relax<32>(int, int *)");
            QCOMPARE(group.tally.totalNs, 1'204'500);
            QCOMPARE(group.shape.threads, Extent(32, 32));
            QCOMPARE(group.shape.grid, Extent(128, 128));
            QCOMPARE(group.shape.registers, 32);
            QCOMPARE(group.shape.staticSharedBytes, 12288);
            QCOMPARE(groupOf(profile, "fill(float *, int)").shape.dynamicSharedBytes, 2048);
            COMPARE_TEXT(deviceOf(profile).name(), "NVIDIA H100 80GB HBM3");
            QCOMPARE(deviceOf(profile).number("multiprocessors"), 132);
            QCOMPARE(openText(form).singleLaunches.size(), 2U);
            QCOMPARE(profileOf(form + form).tally().calls, 4);
            VERIFY_CONTAINS(openText(form.substr(0, form.size() - 10)).errors.at(0), "cut short");
        }
    }

    void aPackedReportReachesNcuUnpacked() {
        const Folder folder;
        const QString command =
            "profile " + quotedPath(folder.write("my run.ncu-repz", filtered("zstd", std::string("NVR\0data", 8))));
        const Run without = cli(command, onlyProgramsOf(folder));
        QCOMPARE(without.status, 3);
        VERIFY_CONTAINS(without.errors, "my run.ncu-repz' --csv --page raw");
        writeProgram(folder, "ncu",
                     "[ \"$(/usr/bin/head -c3 \"$2\")\" = NVR ] && /bin/cat " +
                         shellWord(folder.write("raw.csv", m_timesOnly).string()));
        QCOMPARE(cliJson(command, onlyProgramsOf(folder))["total_ns"], 4960);
        QVERIFY(fs::is_empty(folder.path("tmp")));
    }

    void publicDatabases() {
        const fs::path folder = sharedFile("samples/public-profiles");
        if (!exists(folder)) {
            QSKIP("needs ../shared");
        }
        const QJsonObject expected = jsonOf(contentsOf(folder / "expected.json"));
        for (const QString& name : expected.keys().filter(".sqlite")) {
            const Profile profile = profileOf(contentsOf(folder / name.toStdString()));
            QCOMPARE(profile.tally().calls, expected[name]["calls"].toInteger());
            QCOMPARE(profile.tally().totalNs, expected[name]["total_ns"].toInteger());
            QCOMPARE(profile.gpus.size(), name.startsWith("training") ? 2U : 1U);
        }
        QCOMPARE(profileOf(contentsOf(folder / "v100.cuda_gpu_trace.csv")).tally().totalNs, 13'935'631);
    }

    void ordinalsBelongToTheirProcess() {
        const Profile profile = profileOf(sample("nsys-two-gpus.sqlite"));
        const LaunchGroup staged = groupOf(profile, "void staged<256>(float*)");
        COMPARE_TEXT(deviceOf(profile, staged.gpu).name(), "Large test GPU");
        COMPARE_TEXT(deviceOf(profile, groupOf(profile, "fill").gpu).name(), "Small test GPU");
        QCOMPARE(deviceOf(profile).number("clock_khz"), 1'500'000);
        QVERIFY(!deviceOf(profile, 1).get("clock_khz"));
        QCOMPARE(staged.tally.totalNs, 3000);
        QCOMPARE(staged.shape.sharedBytes(), 1536);
        QCOMPARE(staged.shape.cluster, Extent(2));
        QCOMPARE(staged.shape.stackBytes, 64);
        QVERIFY(!groupOf(profile, "fill").shape.stackBytes && !groupOf(profile, "fill").shape.cluster);
        QCOMPARE(activityOf(profile).spanNs, 6000);
        QCOMPARE(activityOf(profile).copiesNs, 700);
        QVERIFY(!profileOf(databaseAfter("DROP TABLE TARGET_INFO_GPU")).gpus.at(0).device);
    }

    void rangesAndCallsExplainADatabasesSteps() {
        // In each step of 10 ms, a kernel runs for 6 ms while the CPU waits, and then the CPU frees memory for 1 ms.
        const ProfileSummary summary = summarize(profileOf(databaseAfter(R"(
            DELETE FROM CUPTI_ACTIVITY_KIND_KERNEL; DELETE FROM CUPTI_ACTIVITY_KIND_MEMCPY;
            ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL ADD correlationId;
            INSERT INTO StringIds VALUES (4, 'cudaLaunchKernel_v7000'), (5, 'cudaDeviceSynchronize_v3020'),
                                         (6, 'cudaFree_v3020'), (7, 'solve');
            CREATE TABLE s AS SELECT column1 AS i, column1 * 10000000 AS t, 281475664576512 AS p FROM (VALUES (1), (2), (3));
            INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, globalPid, demangledName, correlationId)
                SELECT t + 2000, t + 6002000, 0, p, 3, i FROM s;
            CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId);
            INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME SELECT t + 100, t + 900, p + 41, i, 4 FROM s
                UNION SELECT t + 1000, t + 6002000, p + 41, i + 10, 5 FROM s
                UNION SELECT t + 6100000, t + 7100000, p + 41, i + 20, 6 FROM s;
            CREATE TABLE NVTX_EVENTS (start, end, globalTid, text, textId);
            INSERT INTO NVTX_EVENTS SELECT t, t + 10000000, p + 41, 'iteration ' || i, NULL FROM s
                UNION SELECT t + 50, t + 950, p + 41, NULL, 7 FROM s UNION SELECT t, NULL, p + 41, 'step', NULL FROM s;
        )")));
        const StepSummary steps = summary.steps.value_or(StepSummary());
        QCOMPARE(steps.source, StepSource::Marked);
        QCOMPARE(steps.time.elapsedNs(), 10'000'000);
        QVERIFY(std::abs(steps.idleNs(IdleCause::Allocation) - 1'000'000) < 10'000);
        COMPARE_TEXT(steps.groupsBy(Grouping::Annotation).at(0).name, "solve");
        VERIFY_CONTAINS(summary.findings.at(0).evidence, "follows cudaDeviceSynchronize.");
    }

    void aDatabaseIsReadFromAnywhereAndLeftAlone() {
        const Folder folder;
        const std::string bytes = databaseAfter("PRAGMA journal_mode = WAL");
        const fs::path path = folder.write("in/a?b#c%41 d.sqlite", bytes);
        QCOMPARE(openFile(path).profile.value_or(Profile{}).tally().calls, 3);
        QCOMPARE(std::distance(fs::directory_iterator(path.parent_path()), {}), 1);
        QVERIFY(contentsOf(path) == bytes);
        QCOMPARE(profileOf(filtered("gzip", bytes)).tally().calls, 3);
        const fs::path archive = folder.path("runs.a");
        runProgram("ar", {"rcS", asQString(archive.string()), asQString(path.string())});
        QCOMPARE(profileOf(contentsOf(archive)).tally().calls, 3);
        const FileSource nameless{"run", Bytes::open(path, 0)};
        fs::remove(path);
        QCOMPARE(openFile(nameless).profile.value_or(Profile{}).tally().calls, 3);
        const std::string longName(250, 'a');
        const fs::path deep = folder.write(longName + '/' + longName + "/run.sqlite", bytes);
        QCOMPARE(openFile(deep).profile.value_or(Profile{}).tally().calls, 3);
    }

    void nothingOfADatabaseIsRun() {
        const std::string rename = "ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL RENAME TO kept;";
        for (const char* kernels : {"VIEW CUPTI_ACTIVITY_KIND_KERNEL AS SELECT * FROM kept", "TABLE other(a)"}) {
            const Profile profile = profileOf(databaseAfter(rename + "CREATE " + kernels));
            QCOMPARE(profile.tally().calls, 0);
            VERIFY_CONTAINS(notesOf(profile), "nsys profile --trace cuda");
        }
        const Profile generated =
            profileOf(databaseAfter("ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL RENAME registersPerThread TO kept;"
                                    "ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL ADD registersPerThread AS (kept + 1)"));
        QVERIFY(!groupOf(generated, "fill").shape.registers);
    }

    void wholeGraphsCountWithTheirTime() {
        const auto withGraph = [](int ns) {
            return databaseAfter(
                "CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE AS SELECT end AS start, end + " + std::to_string(ns) +
                " AS end, deviceId, globalPid FROM CUPTI_ACTIVITY_KIND_KERNEL ORDER BY end DESC LIMIT 1");
        };
        const Profile profile = profileOf(withGraph(4000));
        QCOMPARE(groupOf(profile, wholeGraphs).tally.totalNs, 4000);
        VERIFY_CONTAINS(notesOf(profile), "--cuda-graph-trace=node");
        const Folder folder;
        QCOMPARE(cli("diff --fail-on time " + quotedPath(folder.write("old.sqlite", withGraph(4000))) + ' ' +
                     quotedPath(folder.write("new.sqlite", withGraph(16'000'000))))
                     .status,
                 1);
    }

    void aCarveoutOrCacheConfigurationIsKept() {
        const auto carveoutWith = [](const std::string& column, int value) {
            const std::string table = "CUPTI_ACTIVITY_KIND_KERNEL";
            return groupOf(profileOf(databaseAfter("CREATE TABLE other AS SELECT start, end, deviceId, globalPid, "
                                                   "demangledName, registersPerThread, "
                                                   "16384 AS staticSharedMemory, 0 AS dynamicSharedMemory, "
                                                   "gridX, gridY, gridZ, blockX, blockY, blockZ, " +
                                                   std::to_string(value) + " AS " + column + " FROM " + table +
                                                   "; DROP TABLE " + table + "; ALTER TABLE other RENAME TO " + table)),
                           "fill")
                .shape.carveoutPercent;
        };
        QCOMPARE(carveoutWith("sharedMemoryRequestedPercentage", 10), 10);
        QVERIFY(carveoutWith("sharedMemoryExecuted", 32768) < 33);
        QVERIFY(carveoutWith("sharedMemoryExecuted", 32768).has_value());
        QCOMPARE(carveoutWith("cacheConfig", 1), std::nullopt);
        QCOMPARE(carveoutWith("cacheConfig", 3), 0);
    }

    void rowsInAWriteAheadLogAreMissed() {
        const Folder folder;
        const fs::path database = folder.write("run.sqlite", sample("nsys-two-gpus.sqlite"));
        std::ignore = folder.write("run.sqlite-wal", "");
        QVERIFY(openFile(database).errors.empty());
        std::ignore = folder.write("run.sqlite-wal", "more rows");
        VERIFY_CONTAINS(openFile(database).errors.at(0), "run.sqlite-wal");
    }

    void badRowsAreCounted() {
        const OpenedFile file =
            openText(databaseAfter("UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET end = 0 WHERE gridX = 8"));
        VERIFY_CONTAINS(file.errors.at(0), "2 launches are left out");
    }

    void aCutDatabaseGivesWhatIsThere() {
        const std::string bytes = largeDatabase();
        const OpenedFile file = openText(bytes.substr(0, bytes.size() / 2));
        VERIFY_CONTAINS(file.errors.at(0), "cut short");
        const std::int64_t calls = file.profile.value_or(Profile{}).tally().calls;
        QVERIFY(calls > 0 && calls < 3 << 12);
        for (const std::size_t size : {16, 100, 700}) {
            VERIFY_CONTAINS(refusalOf(bytes.substr(0, size)), "cut short");
        }
    }

    void aCutPageGivesNoRows() {
        const Folder folder;
        const std::string bytes = largeDatabase();
        constexpr std::size_t pageBytes = 512;
        const std::size_t pageEnd = bytes.size() / 2 / pageBytes * pageBytes;
        const auto callsIn = [&](std::size_t size) {
            return openFile(folder.write("run.sqlite", bytes.substr(0, size)))
                .profile.value_or(Profile{})
                .tally()
                .calls;
        };
        QVERIFY(callsIn(pageEnd) > 0);
        QCOMPARE(callsIn(pageEnd + pageBytes - 1), callsIn(pageEnd));
    }

    void aDatabaseThatShrinksWhileItIsReadIsAnError() {
        const Folder folder;
        const fs::path path = folder.write("run.sqlite", largeDatabase());
        const auto shrink = [&path](double share) {
            if (share > 0.3) {
                fs::resize_file(path, 4096);
            }
        };
        VERIFY_CONTAINS(openFile(path, {.onProgress = shrink}).errors.at(0), "damaged");
    }

    void readingADatabaseCanBeStopped() {
        static std::stop_source stop; // On the stack, GCC 12 takes it for uninitialised at -Og.
        const OpenOptions options{.onProgress =
                                      [](double share) {
                                          if (share > 0.3) {
                                              stop.request_stop();
                                          }
                                      },
                                  .stop = stop.get_token()};
        QVERIFY_THROWS_EXCEPTION(Cancelled, openFile(FileSource{"run", Bytes(largeDatabase())}, options));
    }

    void otherDatabasesAreNoErrorInAFolder() {
        const Folder folder;
        const std::string other = databaseAfter("CREATE TABLE notes(text)", "");
        VERIFY_CONTAINS(refusalOf(other), "no export of Nsight Systems");
        std::ignore = folder.write("notes.db", other);
        std::ignore = folder.write("damaged.db", other.substr(0, 200));
        std::ignore = folder.write("old.txt", sample("nvprof-trace.txt"));
        std::ignore = folder.write("a.log", logOf("a", 32));
        const OpenedFile file = openFile(folder.path(""));
        QVERIFY(file.errors.empty() && file.gaps.empty() && !file.profile);
    }

    void theTraceReport() {
        const std::string csv = sample("nsys-gpu-trace.csv");
        const std::string copy = "900,50,9,,,,,,,None,,,1.000,1.000,Pinned,Device,"
                                 "NVIDIA GeForce RTX 3050 6GB Laptop GPU (0),1,,13,[CUDA memcpy Host-to-Device]\n";
        const std::string plain = "Processing [run.sqlite] with [cuda_gpu_trace.py]...\n" + csv + copy;
        const std::string german = replaced(replaced(plain, ",", ";"), ".", ",");
        for (const std::string& form : {plain, german}) {
            const Profile profile = profileOf(form);
            const LaunchGroup group = groupOf(profile, "tile_mm_large");
            QCOMPARE(profile.tally().calls, 2);
            QCOMPARE(group.tally.totalNs, 19000);
            QCOMPARE(group.shape.grid, Extent(16, 1, 2));
            QCOMPARE(group.shape.registers, 118);
            QCOMPARE(group.shape.staticSharedBytes, 49152);
            QCOMPARE(group.shape.dynamicSharedBytes, 24576);
            QCOMPARE(group.shape.sharedToleranceBytes, 1000);
            QCOMPARE(activityOf(profile).spanNs, 34800);
            QCOMPARE(activityOf(profile).copiesNs, 50);
            COMPARE_TEXT(deviceOf(profile).name(), "NVIDIA GeForce RTX 3050 6GB Laptop GPU");
        }
        const Profile scaled = profileOf(replaced(replaced(csv, "(ns)", "(us)"), "SMem (MB)", "SMem (MiB)"));
        QCOMPARE(scaled.tally().totalNs, 25'800'000);
        QCOMPARE(groupOf(scaled, "tile_mm_large").shape.staticSharedBytes, 51200);

        const Profile known = profileOf(replaced(csv, "GeForce RTX 3050 6GB Laptop GPU", "H200"));
        QCOMPARE(deviceOf(known).number("multiprocessors"), 132);
        QCOMPARE(deviceOf(known).source(), DeviceSource::File);
        VERIFY_CONTAINS(notesOf(known), "the catalog's");
        VERIFY_CONTAINS(openText(csv.substr(0, csv.size() - 60)).errors.at(0), "line 4 is cut short");
    }

    void aSummaryGetsTheCommandForTheTrace() {
        const std::string summary =
            "Time (%),Total Time (ns),Instances,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),Name\n"
            "100.0,25800,2,12900.0,12900.0,6800,19000,8626.7,tile_mm\n";
        VERIFY_CONTAINS(refusalOf(summary), "nsys stats --report cuda_gpu_trace");
        QCOMPARE(profileOf(summary + sample("nsys-gpu-trace.csv") + summary).tally().calls, 2);
    }

    void aSystemsReportOpensThroughNsysOrGetsTheCommand() {
        const Folder folder;
        const fs::path report = folder.write("in/my run.nsys-rep", "NVIDIA Tegra Profiler Report 2025");
        const QString command = "profile " + quotedPath(report);
        const Run without = cli(command, onlyProgramsOf(folder));
        QCOMPARE(without.status, 3);
        VERIFY_CONTAINS(without.errors, "nsys export --type sqlite --output");

        writeProgram(folder, "nsys", "echo part > \"$5\"; echo too new >&2; exit 1");
        VERIFY_CONTAINS(cli(command, onlyProgramsOf(folder)).errors, "too new");
        writeProgram(folder, "nsys",
                     "[ \"$1 $2 $3 $4\" = 'export --type sqlite --output' ] && [ -f \"$6\" ] && /bin/cp " +
                         shellWord(dataFile("profiles/nsys-two-gpus.sqlite").string()) + " \"$5\"");
        QCOMPARE(cliJson(command, onlyProgramsOf(folder))["total_ns"], 3300);
        QVERIFY(fs::is_empty(folder.path("tmp")));
        QCOMPARE(std::distance(fs::directory_iterator(report.parent_path()), {}), 1);

        std::ignore = folder.write("in/a.log", logOf("a", 32));
        VERIFY_CONTAINS(openFile(report.parent_path()).warnings.at(0), "opened by itself");
    }

    void nvprofGetsTheCommandOfItsSuccessor() {
        const std::string trace = sample("nvprof-trace.txt");
        for (const std::string& text :
             {trace, std::string(" GPU activities:   99.00%  2.9000ms  1  2.9000ms  2.9000ms  2.9000ms  shade(int)\n"),
              std::string("==7== Profiling result:\n\"Type\",\"Time(%)\",\"Time\",\"Calls\",\"Name\"\n")}) {
            VERIFY_CONTAINS(refusalOf(text), "nsys profile --export sqlite");
        }
        for (const std::string& other : {logOf("a", 32), contentsOf(dataFile("device-query.txt"))}) {
            const OpenedFile file = openText(trace + other);
            QVERIFY(file.errors.empty() && file.passedOver.empty());
        }
    }
};

QTEST_GUILESS_MAIN(NsightFilesTest)
#include "nsight_files_test.moc"
