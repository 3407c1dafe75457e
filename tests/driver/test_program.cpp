// A program for `record` to run, with the stand-in CUPTI for a GPU. Its arguments are steps:
//   init                  what the driver does at its start: load the injected library, and make a context
//   reset                 destroy the context
//   load FILE             a cubin
//   launch NAME REGISTERS COUNT   of 10 µs each, 30 µs apart, in 264 blocks of 128 threads
//   threads COUNT         as many threads launch 1,000 kernels each
//   gpu ORDINAL, green SMS, cache CONFIGURATION, shared BYTES, pause MICROSECONDS   for later launches
//   synchronize, hold     wait for the GPU; keep all buffers from now on
//   worker                the later steps are done by a forked child
//   drop COUNT            records
//   subscribe, take-over  as another profiler would
//   until-off             launch until recording is switched off
//   fork                  a child that launches nothing and exits normally
//   retitle               move the environment and blank its place, as setproctitle does
//   reuse FILE            close all descriptors, and open the file under each number
//   say TEXT, sleep MS, wait-for FILE, count-interrupts, signal NUMBER, _exit STATUS
#include "app/recorder/cupti.hpp"
#include "app/recorder/symbols.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <thread>
#include <utility>
#include <vector>

using namespace warpfit::cupti;

extern "C" {
int cuInit(unsigned);
Result cuptiSubscribe(void**, Callback, void*);
Result cuptiActivityRegisterCallbacks(BufferRequest, BufferReturn);
void testCuptiCreateContext();
void testCuptiCreateGreenContext(std::uint32_t id, std::uint16_t multiprocessors);
void testCuptiSynchronize();
void testCuptiHoldBuffers();
void testCuptiDestroyContext();
void testCuptiLoad(const char* cubin, std::size_t bytes);
bool testCuptiLaunch(KernelRecord record, std::uint64_t durationNs, std::uint64_t pauseNs);
void testCuptiDrop(std::size_t count);
}

namespace {

char** nextArgument;
std::uint64_t pauseNs = 30'000;
KernelRecord usual{.kind = kernelKind, .grid = {264, 1, 1}, .threads = {128, 1, 1}};

const char* word() {
    return *nextArgument++;
}

int number() {
    return std::stoi(word());
}

void sleepMs(int count) {
    std::this_thread::sleep_for(std::chrono::milliseconds(count));
}

void init() {
    cuInit(0);
    const char* path = std::getenv("CUDA_INJECTION64_PATH");
    void* library = path != nullptr ? dlopen(path, RTLD_NOW) : nullptr;
    if (int (*start)() = nullptr;
        library != nullptr && warpfit::recorder::resolve(library, "InitializeInjection", start)) {
        start();
    }
    testCuptiCreateContext();
}

bool launch(const char* name, int registers, int count) {
    KernelRecord record = usual;
    record.registers = static_cast<std::uint16_t>(registers);
    record.name = name;
    bool isRecorded = false;
    while (count-- > 0) {
        isRecorded = testCuptiLaunch(record, 10'000, pauseNs);
    }
    return isRecorded;
}

void launchNamed() {
    const char* name = word();
    const int registers = number();
    launch(name, registers, number());
}

void launchOnThreads() {
    std::vector<std::jthread> threads(number());
    for (std::jthread& thread : threads) {
        thread = std::jthread(launch, "threaded", 32, 1000);
    }
}

void launchUntilOff() {
    while (launch("endless", 32, 100)) {
        sleepMs(1);
    }
}

void loadCubin() {
    std::ostringstream cubin;
    cubin << std::ifstream(word()).rdbuf();
    testCuptiLoad(cubin.view().data(), cubin.view().size());
}

void takeOver() {
    cuptiActivityRegisterCallbacks(
        [](std::uint8_t** buffer, std::size_t*, std::size_t*) { *buffer = nullptr; },
        [](void*, std::uint32_t, std::uint8_t* buffer, std::size_t, std::size_t) { std::free(buffer); });
}

void retitle() {
    for (char** entry = environ; *entry != nullptr; ++entry) {
        char* first = std::exchange(*entry, strdup(*entry));
        std::memset(first, 0, std::strlen(first));
    }
}

void forkIdleChild() {
    if (fork() == 0) {
        std::exit(0);
    }
    wait(nullptr);
}

void goOnInAChild() {
    if (fork() != 0) {
        wait(nullptr);
        std::exit(0);
    }
}

void reuseDescriptors() {
    const char* path = word();
    for (int descriptor = STDERR_FILENO + 1; descriptor < 16; ++descriptor) {
        close(descriptor);
        open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    }
}

void waitForFile() {
    for (const char* path = word(); !std::filesystem::exists(path);) {
        sleepMs(10);
    }
}

void countInterrupts() {
    static volatile std::sig_atomic_t count = 0;
    std::signal(SIGINT, [](int) { count = count + 1; });
    std::cout << "ready\n" << std::flush;
    while (count == 0) {
        sleepMs(1);
    }
    sleepMs(300);
    std::cout << "interrupts " << count << '\n';
}

} // namespace

int main(int /*count*/, char** arguments) {
    const std::map<std::string, void (*)()> steps{
        {"init", init},
        {"reset", testCuptiDestroyContext},
        {"load", loadCubin},
        {"launch", launchNamed},
        {"threads", launchOnThreads},
        {"gpu", [] { usual.device = number(); }},
        {"green", [] { testCuptiCreateGreenContext(++usual.context, static_cast<std::uint16_t>(number())); }},
        {"cache", [] { usual.cacheConfigurations = static_cast<std::uint8_t>(number()); }},
        {"shared", [] { usual.staticSharedBytes = number(); }},
        {"synchronize", testCuptiSynchronize},
        {"pause", [] { pauseNs = number() * 1000ULL; }},
        {"hold", testCuptiHoldBuffers},
        {"worker", goOnInAChild},
        {"drop", [] { testCuptiDrop(number()); }},
        {"subscribe", [] { cuptiSubscribe(nullptr, [](void*, int, std::uint32_t, const void*) {}, nullptr); }},
        {"take-over", takeOver},
        {"until-off", launchUntilOff},
        {"fork", forkIdleChild},
        {"retitle", retitle},
        {"reuse", reuseDescriptors},
        {"say", [] { std::cout << word() << '\n'
                               << std::flush; }},
        {"sleep", [] { sleepMs(number()); }},
        {"wait-for", waitForFile},
        {"count-interrupts", countInterrupts},
        {"signal", [] { kill(getpid(), number()); }},
        {"_exit", [] { std::_Exit(number()); }}};
    for (nextArgument = arguments + 1; *nextArgument != nullptr;) {
        steps.at(word())();
    }
}
