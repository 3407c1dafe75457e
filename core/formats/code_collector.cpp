#include "warpfit/formats/code_collector.hpp"

#include "warpfit/formats/cubin.hpp"
#include "warpfit/formats/input_limits.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/parallel.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <utility>

namespace warpfit {
namespace {

// Queued code keeps its files open, or its archive members in memory.
constexpr std::size_t mostHeldFiles = 128;
constexpr std::uint64_t mostHeldBytes = 128 * mebibyte;

void label(std::vector<Kernel>& kernels, const std::string& file) {
    for (Kernel& kernel : kernels) {
        kernel.file = file;
        kernel.name = demangled(kernel.symbol);
    }
}

void moveOnto(std::vector<Kernel>& all, std::vector<Kernel>& more) {
    input_limits::check(all.size() + more.size(), input_limits::kernels, "kernels");
    all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
    more = {};
}

} // namespace

CodeCollector::CodeCollector(const OpenOptions& options,
                             std::function<void(const std::string&, const std::string&)> onError,
                             std::function<void(double)> onProgress)
    : m_device(options.device), m_onPtx(options.onPtx), m_onError(std::move(onError)),
      m_onProgress(std::move(onProgress)) {}

void CodeCollector::addCubin(const std::string& file, const Bytes& image) {
    m_jobs.push_back({file, {.payload = image, .unpackedBytes = image.size()}, false});
    holdUntilUnpacked(image);
}

void CodeCollector::addFatbins(const std::string& file, const FatbinSection& section) {
    forEachFatbin(
        section.fatbins,
        [&](std::vector<FatbinEntry> entries) { queue(file, std::move(entries), section.isLoadedAsItIs); },
        [&](const std::string& message) { m_onError(file, message); });
    holdUntilUnpacked(section.fatbins);
}

void CodeCollector::addPtx(std::string_view text) {
    m_sawCode = m_sawPtx = true;
    if (m_onPtx) {
        m_onPtx(text.substr(0, text.find('\0')));
    }
}

void CodeCollector::addKernels(const std::string& file, std::vector<Kernel> kernels) {
    m_sawCode = true;
    label(kernels, file);
    moveOnto(m_loose, kernels);
}

void CodeCollector::addTritonLaunch(const std::string& cubinFile, const TritonLaunch& launch) {
    m_tritonLaunches[cubinFile] = launch;
}

void CodeCollector::queue(const std::string& file, std::vector<FatbinEntry> entries, bool isLoadedAsItIs) {
    using Kind = FatbinEntry::Kind;
    std::optional<Target> picked;
    bool canJit = false;
    for (const FatbinEntry& entry : entries) {
        m_sawPtx = m_sawPtx || entry.kind == Kind::Ptx;
        m_sawLto = m_sawLto || entry.kind == Kind::Lto;
        m_sawCode = m_sawCode || entry.kind != Kind::Cubin;
        canJit = canJit || (entry.kind == Kind::Ptx && (!m_device || entry.target.compilesFor(*m_device)));
        if (entry.kind == Kind::Cubin) {
            m_targets.insert(entry.target);
            picked =
                !m_device || entry.target.runsOn(*m_device) ? std::max(picked, std::optional(entry.target)) : picked;
        }
    }
    m_fatbinsLeftToJit += !picked && canJit ? 1 : 0;
    m_sawCode = m_sawCode || ((m_onPtx || !picked) && !entries.empty());
    for (FatbinEntry& entry : entries) {
        if (m_onPtx && entry.kind == Kind::Ptx) {
            m_onProgress(0);
            addPtx(Unpacker().unpack(entry));
        } else if (!m_onPtx && entry.kind == Kind::Cubin && (!m_device || entry.target == picked)) {
            m_jobs.push_back({file, std::move(entry), true, isLoadedAsItIs});
        }
    }
}

void CodeCollector::holdUntilUnpacked(const Bytes& bytes) {
    m_heldBytes += bytes.isInMemory() ? bytes.size() : 0;
    if (++m_heldFiles >= mostHeldFiles || m_heldBytes >= mostHeldBytes) {
        unpackQueued();
    }
}

void CodeCollector::unpackQueued() {
    const std::vector<Job> jobs = std::exchange(m_jobs, {});
    m_heldFiles = m_heldBytes = 0;
    std::vector<Cubin> cubins(jobs.size());
    std::vector<std::string> errors(jobs.size());
    std::vector<Unpacker> unpackers(std::min(workerCount(), jobs.size()));
    std::atomic<std::size_t> done = 0;
    std::atomic<std::size_t> kernelCount = 0;
    forEachInParallel(jobs.size(), [&](std::size_t index, std::size_t worker) {
        const Job& job = jobs[index];
        try {
            cubins[index] = readCubin(unpackers[worker].unpack(job.entry), job.isLoadedAsItIs);
        } catch (const InputError& error) {
            errors[index] = job.fromFatbin
                                ? fmt::format("its code for {}: {}", job.entry.target.toString(), error.what())
                                : error.what();
        }
        label(cubins[index].kernels, job.file);
        input_limits::check(kernelCount += cubins[index].kernels.size(), input_limits::kernels, "kernels");
        m_onProgress(static_cast<double>(++done) / static_cast<double>(jobs.size()));
    });
    // A large library is one batch, and growing by steps would copy its kernels many times.
    m_fromFatbins.reserve(kernelCount);
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        if (!errors[index].empty()) {
            m_onError(jobs[index].file, errors[index]);
            continue;
        }
        Cubin& cubin = cubins[index];
        m_sawCode = true;
        m_sawUnlinked = m_sawUnlinked || cubin.isUnlinked;
        // The driver goes by the fatbin's word.
        for (Kernel& kernel : cubin.kernels) {
            kernel.target = jobs[index].fromFatbin ? jobs[index].entry.target : cubin.target;
        }
        moveOnto(jobs[index].fromFatbin ? m_fromFatbins : m_loose, cubin.kernels);
    }
}

void CodeCollector::finish(const std::string& name, OpenedFile& result) {
    unpackQueued();
    for (Kernel& kernel : m_loose) {
        if (const auto launch = m_tritonLaunches.find(kernel.file); launch != m_tritonLaunches.end()) {
            launch->second.applyTo(kernel);
        }
        if (kernel.target) {
            m_targets.insert(*kernel.target);
        }
    }
    if (m_device) {
        keepCodeFor(*m_device, m_loose);
    }
    result.holdsCode = m_sawCode;
    result.kernels = std::move(m_fromFatbins);
    moveOnto(result.kernels, m_loose);
    for (const std::string& gap : gaps(!result.kernels.empty())) {
        result.warnings.push_back(fmt::format("{}: {}", name, gap));
    }
}

std::vector<std::string> CodeCollector::gaps(bool foundKernels) const {
    if (foundKernels) {
        if (m_fatbinsLeftToJit == 0) {
            return {};
        }
        return {fmt::format("the kernels of {} are not listed, because they are there only as PTX, which the driver "
                            "compiles at run time",
                            formatCount(m_fatbinsLeftToJit, "module"))};
    }
    const auto runs = [this](const Target& target) { return !m_device || target.runsOn(*m_device); };
    if (m_sawUnlinked) {
        return {"it holds only unlinked (-rdc) code, whose figures are not final; open the device-linked program or "
                "library"};
    }
    if (m_device && !m_targets.empty() && std::ranges::none_of(m_targets, runs)) {
        std::vector<std::string> names;
        std::ranges::transform(m_targets, std::back_inserter(names), &Target::toString);
        return {fmt::format("it has no code for {}, only for {}{}", m_device->targetName(), listInWords(names),
                            m_fatbinsLeftToJit > 0 ? "; the driver would compile its PTX at run time" : "")};
    }
    if (m_sawLto && m_fatbinsLeftToJit == 0) {
        return {
            "it holds only LTO code, which gets its registers when it is linked; open the linked program or library"};
    }
    if (m_sawPtx && (m_targets.empty() || m_fatbinsLeftToJit > 0)) {
        return {"it holds only PTX, which gets its registers when it is compiled; build for a real target, such as "
                "-arch=sm_90"};
    }
    return m_sawCode && !m_targets.empty() ? std::vector<std::string>{"its GPU code has no kernels"}
                                           : std::vector<std::string>();
}

} // namespace warpfit
