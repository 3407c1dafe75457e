#pragma once

#include "warpfit/documents/capture_file.hpp"
#include "warpfit/kernel/replay.hpp"

// What a replay and the process that runs its kernels say to each other, as a line of JSON each.
namespace warpfit {

/// warpfit-cli's first argument, which makes it that process. Its standard input is the socket.
inline constexpr std::string_view replayWorkerArgument = "--serve-replay";

struct WorkerRequest {
    enum class Kind : std::uint8_t {
        Open,     ///< Sets up the memory of the capture at `path`, to time its step `number`.
        RunAsRun, ///< Checks the unchanged launch against the program's output, and against itself.
        Probe,    ///< Spoils what the kernel overwrites behind its pointer `number`.
        Check,    ///< Loads the cubin at `path`, runs it once with `sizes`, and compares.
        Time,     ///< Runs that and the unchanged launch in turns, `number` times.
    };

    Kind kind = Kind::Open;
    std::string path;
    std::size_t number = 0;
    LaunchSizes sizes;
    bool spoilsAll = false;   ///< For a second round of probes, which finds the zeros that it writes.
    bool looksAtLoad = false; ///< Open notes a busy GPU, and Time a throttled one.

    static void fields(auto& self, auto visit) {
        visit("kind", self.kind);
        visit("path", self.path);
        visit("number", self.number);
        visit("sizes", self.sizes);
        visit("spoils_all", self.spoilsAll);
        visit("looks_at_load", self.looksAtLoad);
    }
};

struct WorkerReply {
    enum class Status : std::uint8_t {
        Done,
        Refused,      ///< The driver would not launch it, and the process goes on.
        Fault,        ///< These end the process.
        Timeout,      ///< Only the replay says this.
        AddressTaken, ///< Another process may have better luck.
        Unavailable,
    };

    Status status = Status::Done;
    std::string detail; ///< A phrase.
    VariantOutput output = VariantOutput::Same;
    std::size_t count = 0;  ///< Pointers to probe, bytes that were probed, or blocks per SM.
    bool hasEffect = false; ///< A variant that does nothing would differ.
    std::vector<std::int64_t> timesNs;
    std::vector<std::int64_t> asRunTimesNs;
    std::vector<std::string> notes;

    static void fields(auto& self, auto visit) {
        visit("status", self.status);
        visit("detail", self.detail);
        visit("output", self.output);
        visit("count", self.count);
        visit("has_effect", self.hasEffect);
        visit("times_ns", self.timesNs);
        visit("as_run_times_ns", self.asRunTimesNs);
        visit("notes", self.notes);
    }
};

} // namespace warpfit
