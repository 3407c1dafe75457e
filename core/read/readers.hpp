#pragma once

#include "warpfit/read/sink.hpp"

// The two functions of each format that has no more to offer. Reader, in registry.hpp, says what they must do.
namespace warpfit {

// binaries/

/// Static libraries, and zip files such as Python wheels.
bool isArchive(std::string_view head);
void readArchive(const InputFile& input, Sink& sink);
/// Executables, objects and shared libraries for Linux.
void readHostBinary(const InputFile& input, Sink& sink);
/// The same for Windows: PE and COFF.
bool isWindowsBinary(std::string_view head);
void readWindowsBinary(const InputFile& input, Sink& sink);
/// An `ar` archive as Microsoft's librarian writes it, which libarchive refuses.
bool isWindowsLibrary(const Bytes& archive);
void readWindowsLibrary(const InputFile& input, Sink& sink);

// devices/

/// The output of deviceQuery and deviceQueryDrv as people paste it: quoted, prefixed, abridged or cut off.
bool hasDeviceQuery(std::string_view head);
void readDeviceQuery(const InputFile& input, Sink& sink);
/// What Nsight Compute's occupancy calculator saves.
bool hasNcuOcc(std::string_view head);
void readNcuOcc(const InputFile& input, Sink& sink);
/// What nvidia-smi prints: its table, -L, -q, -q -x and --query-gpu, in any mix and among other lines.
bool hasNvidiaSmi(std::string_view head);
void readNvidiaSmi(const InputFile& input, Sink& sink);
/// Rows of --query-gpu that no word marks as such. They count only in a file that the user named, that holds next to
/// nothing else, and that no other reader knew.
bool mayHaveBareGpuRows(std::string_view head);
void readBareGpuRows(const InputFile& input, Sink& sink);
/// What printing torch.cuda.get_device_properties() gives.
bool hasTorchProperties(std::string_view head);
void readTorchProperties(const InputFile& input, Sink& sink);
/// The files that Warpfit writes.
bool hasSnapshot(std::string_view head);
void readSnapshots(const InputFile& input, Sink& sink);
bool hasScenarios(std::string_view head);
void readScenarios(const InputFile& input, Sink& sink);
bool hasVerification(std::string_view head);
void readVerification(const InputFile& input, Sink& sink);

// logs/

/// The lines of `ptxas -v`, `nvlink -v` and `cuobjdump -res-usage` in a log, whatever precedes them.
bool hasCompilerLines(std::string_view head);
void readCompilerLog(const InputFile& input, Sink& sink);
/// Pasted errors that hold no figures. Each is answered with its meaning and what to do next: as the file's error if no
/// earlier reader found anything in it, and else as a warning.
/// Only a file that the user named is searched, so no mark need show in advance.
bool mayHaveKnownError(std::string_view head);
void readKnownErrors(const InputFile& input, Sink& sink);
/// PyTorch's warning that it was not built for a GPU. It names the GPU, and the targets that it was built for.
bool hasTorchWarning(std::string_view head);
void readTorchWarning(const InputFile& input, Sink& sink);
/// Triton's OutOfResources, in its own words and in Inductor's. Each different one gives a kernel.
bool hasTritonError(std::string_view head);
void readTritonErrors(const InputFile& input, Sink& sink);

// profiles/

/// The traces of PyTorch's profiler and of JAX's.
bool isChromeTrace(std::string_view head);
void readChromeTrace(const InputFile& input, Sink& sink);
/// Gives the profile, the host, and the code of the kernels that ran. A kernel's file is its cubin, if that was kept.
bool isOwnRecording(std::string_view opening);
void readOwnRecording(const InputFile& input, Sink& sink);
/// The raw or details page of `ncu --csv`, among whatever the profiled program printed; or the window's export.
bool hasNsightCsv(std::string_view head);
void readNsightCsv(const InputFile& input, Sink& sink);
/// That export has units in the names, and a row or a column for each launch. False if the input is something else.
bool hasNsightWindowCsv(std::string_view head);
bool readNsightWindowCsv(const InputFile& input, Sink& sink);
/// What ncu prints to a terminal: all of it, or a pasted part.
bool hasNsightText(std::string_view head);
void readNsightText(const InputFile& input, Sink& sink);
/// The cuda_gpu_trace report of `nsys stats`, as CSV.
bool hasSystemsCsv(std::string_view head);
void readSystemsCsv(const InputFile& input, Sink& sink);
/// The SQLite file of `nsys export`.
bool isSqlite(std::string_view head);
void readSystemsDatabase(const InputFile& input, Sink& sink);
/// The own reports of Nsight Compute and Nsight Systems, which only ncu and nsys can read.
bool isNsightReport(std::string_view head);
void readNsightReport(const InputFile& input, Sink& sink);
bool isSystemsReport(std::string_view head);
void readSystemsReport(const InputFile& input, Sink& sink);
/// The output of nvprof, which is recognised only to say what to run in its place.
bool hasNvprof(std::string_view head);
void readNvprof(const InputFile& input, Sink& sink);

} // namespace warpfit
