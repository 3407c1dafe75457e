#include "warpfit/read/binaries/fatbin.hpp"

#include "warpfit/read/binaries/cubin.hpp"
#include "warpfit/read/binaries/fatbin_modules.hpp"
#include "warpfit/read/binaries/ptx.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/parallel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <utility>

namespace warpfit {
namespace {

using Kind = FatbinCode::Kind;

class FatbinReader {
public:
    FatbinReader(const InputFile& input, Sink& sink) : m_input(input), m_sink(sink), m_device(sink.options().device) {}

    void read(const Bytes& fatbins, bool isLoadedAsItIs) {
        forEachFatbin(
            fatbins, [this](std::vector<FatbinEntry> entries) { choose(entries); },
            [this](const std::string& message) { m_sink.fail(m_input.name, message); });
        std::vector<Kernel> kernels = unpackChosen(isLoadedAsItIs);
        noteUnknownKinds(m_input, m_unknownKinds, m_sink);
        m_sink.addOtherCode(m_other);
        m_sink.addKernels(m_input, std::move(kernels), true);
    }

private:
    /// The entries are those of one module, of which the driver loads one target's code.
    void choose(std::vector<FatbinEntry>& entries) {
        m_input.onProgress(0);
        std::optional<Target> picked;
        for (const FatbinEntry& entry : entries) {
            for (const FatbinCode& code : entry.parts) {
                note(code);
                if (code.kind == Kind::Cubin && (!m_device || code.target.runsOn(*m_device))) {
                    picked = std::max(picked, std::optional(code.target));
                }
            }
        }
        if (m_sink.request().visitor.onPtx) {
            handOverPtx(entries);
        }
        if (!picked && !entries.empty()) {
            noteModuleWithoutCode(entries);
        }
        for (FatbinEntry& entry : entries) {
            std::erase_if(entry.parts, [&](const FatbinCode& code) {
                return code.kind != Kind::Cubin || (m_device && code.target != picked);
            });
            if (!entry.parts.empty()) {
                m_chosen.push_back(std::move(entry));
            }
        }
    }

    void note(const FatbinCode& code) {
        switch (code.kind) {
        case Kind::Cubin: m_other.targets.insert(code.target); break;
        case Kind::Ptx: m_other.hasPtx = true; break;
        case Kind::Lto: m_other.hasLto = true; break;
        default: ++m_unknownKinds[static_cast<int>(code.kind)];
        }
    }

    void handOverPtx(const std::vector<FatbinEntry>& entries) {
        for (const FatbinEntry& entry : entries) {
            const bool hasPtx = std::ranges::count(entry.parts, Kind::Ptx, &FatbinCode::kind) > 0;
            const std::string_view unpacked = hasPtx ? m_unpacker.unpack(entry) : "";
            for (const FatbinCode& code : entry.parts) {
                if (code.kind == Kind::Ptx) {
                    const std::string_view text = unpacked.substr(code.offset, code.size);
                    m_sink.request().visitor.onPtx(text.substr(0, text.find('\0')));
                }
            }
        }
    }

    void noteModuleWithoutCode(const std::vector<FatbinEntry>& entries) {
        // A source file without kernels still gives a module, whose PTX is a few lines.
        constexpr std::uint64_t smallPtxBytes = 16 * kibibyte;
        for (const FatbinEntry& entry : entries) {
            for (const FatbinCode& code : entry.parts) {
                if (code.kind != Kind::Ptx || (m_device && !code.target.compilesFor(*m_device))) {
                    continue;
                }
                if (entry.unpackedBytes > smallPtxBytes ||
                    !ptxEntries(m_unpacker.unpack(entry).substr(code.offset, code.size)).empty()) {
                    ++m_other.modulesLeftToJit;
                    m_sink.passOver(m_input.name, "some of its kernels are there only as PTX");
                }
                return;
            }
        }
        m_sink.passOver(m_input.name, fmt::format("some of it has no machine code{}",
                                                  m_device ? " for " + m_device->targetName() : ""));
    }

    std::vector<Kernel> unpackChosen(bool isLoadedAsItIs) {
        std::vector<Cubin> cubins(m_chosen.size());
        std::vector<std::string> errors(m_chosen.size());
        std::vector<Unpacker> unpackers(std::min(workerCount(), m_chosen.size()));
        std::atomic<std::size_t> done = 0;
        std::atomic<std::size_t> kernelCount = 0;
        forEachInParallel(m_chosen.size(), [&](std::size_t index, std::size_t worker) {
            Target target = m_chosen[index].parts.front().target;
            try {
                const std::string_view unpacked = unpackers[worker].unpack(m_chosen[index]);
                for (const FatbinCode& code : m_chosen[index].parts) {
                    target = code.target;
                    const std::string_view image = unpacked.substr(code.offset, code.size);
                    Cubin cubin = readCubin(image, isLoadedAsItIs);
                    // The driver goes by the fatbin's word.
                    std::ranges::for_each(cubin.kernels, [target](Kernel& kernel) { kernel.target = target; });
                    if (const auto& onCubin = m_sink.request().visitor.onCubin) {
                        onCubin({m_input.name, target, image, cubin.kernels});
                    }
                    cubins[index].isUnlinked |= cubin.isUnlinked;
                    moveOnto(cubins[index].kernels, cubin.kernels);
                }
            } catch (const InputError& error) {
                errors[index] = fmt::format("its code for {}: {}", target.toString(), error.what());
            }
            input_limits::check(kernelCount += cubins[index].kernels.size(), input_limits::kernels, "kernels");
            m_input.onProgress(static_cast<double>(++done) / static_cast<double>(m_chosen.size()));
        });
        std::vector<Kernel> kernels;
        kernels.reserve(kernelCount);
        for (std::size_t index = 0; index < cubins.size(); ++index) {
            if (!errors[index].empty()) {
                m_sink.fail(m_input.name, errors[index]);
            } else if (cubins[index].isUnlinked) {
                m_other.hasUnlinked = true;
                m_sink.passOver(m_input.name, "some of it is unlinked (-rdc) code");
            }
            std::ranges::move(std::exchange(cubins[index].kernels, {}), std::back_inserter(kernels));
        }
        return kernels;
    }

    const InputFile& m_input;
    Sink& m_sink;
    std::optional<ComputeCapability> m_device;
    Unpacker m_unpacker;
    std::vector<FatbinEntry> m_chosen;
    OtherCode m_other;
    std::map<int, std::int64_t> m_unknownKinds;
};

} // namespace

void readFatbins(const InputFile& input, const Bytes& fatbins, bool isLoadedAsItIs, Sink& sink) {
    if (sink.request().modules.take) {
        listFatbinModules(input, fatbins, isLoadedAsItIs, sink);
    } else {
        FatbinReader(input, sink).read(fatbins, isLoadedAsItIs);
    }
}

void noteUnknownKinds(const InputFile& input, const std::map<int, std::int64_t>& counts, Sink& sink) {
    for (const auto& [kind, count] : counts) {
        sink.addGap(input.name,
                    fmt::format("it has {} of the unknown kind {:#x}, which a newer Warpfit may read",
                                count == 1 ? "a fatbin entry" : formatCount(count) + " fatbin entries", kind));
    }
}

} // namespace warpfit
