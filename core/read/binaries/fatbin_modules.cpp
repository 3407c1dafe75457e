#include "warpfit/read/binaries/fatbin_modules.hpp"

#include "warpfit/kernel/code_module.hpp"
#include "warpfit/read/binaries/code_versions.hpp"
#include "warpfit/read/binaries/cubin.hpp"
#include "warpfit/read/binaries/fatbin.hpp"
#include "warpfit/read/binaries/ptx.hpp"
#include "warpfit/support/containers.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/parallel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>

namespace warpfit {
namespace {

/// Linking adds a module without kernels, as does a source file that has none. Nothing loads those.
constexpr std::uint64_t largestEmptyModuleBytes = 32 * kibibyte;
constexpr std::int64_t mostTargetsInAFile = 200;

/// A cubin or PTX in its entry.
struct PackedImage {
    const FatbinEntry* entry;
    const FatbinCode* code;

    [[nodiscard]] bool isPtx() const { return code->kind == FatbinCode::Kind::Ptx; }
    [[nodiscard]] std::string_view unpack(Unpacker& unpacker) const {
        return unpacker.unpack(*entry).substr(code->offset, code->size);
    }
};

class ModuleLister {
public:
    ModuleLister(const InputFile& input, bool isLoadedAsItIs, Sink& sink)
        : m_input(input), m_isLoadedAsItIs(isLoadedAsItIs), m_sink(sink) {}

    void list(const Bytes& fatbins) {
        forEachFatbin(
            fatbins, [this](std::vector<FatbinEntry> entries) { add(std::move(entries)); },
            [this](const std::string& message) { m_sink.fail(m_input.name, message); });
        readToolkits();
        std::vector<Unpacker> unpackers(std::min(workerCount(), m_modules.size()));
        std::atomic<std::size_t> done = 0;
        forEachInParallel(m_modules.size(), [&](std::size_t index, std::size_t worker) {
            read(m_modules[index], unpackers[worker]);
            m_input.onProgress(static_cast<double>(++done) / static_cast<double>(m_modules.size()));
        });
        for (PackedModule& each : m_modules) {
            for (const std::string& error : each.errors) {
                m_sink.fail(m_input.name, error);
            }
            if (!each.module.images.empty()) {
                m_sink.request().modules.take(std::move(each.module));
            }
        }
        noteUnknownKinds(m_input, m_unknownKinds, m_sink);
        if (m_ltoModules > 0) {
            m_sink.addGap(m_input.name, fmt::format("it has {} only as LTO code, which gets its targets when it is "
                                                    "linked",
                                                    formatCount(m_ltoModules, "module")));
        }
        m_sink.addKernels(m_input, {});
    }

private:
    struct PackedModule {
        std::vector<FatbinEntry> entries;
        std::vector<PackedImage> images;
        CodeModule module;
        std::vector<std::string> errors;
    };

    void add(std::vector<FatbinEntry> entries) {
        m_input.onProgress(0);
        PackedModule packed{std::move(entries)};
        bool hasLto = false;
        for (const FatbinEntry& entry : packed.entries) {
            for (const FatbinCode& code : entry.parts) {
                if (code.kind == FatbinCode::Kind::Cubin || code.kind == FatbinCode::Kind::Ptx) {
                    packed.images.push_back({&entry, &code});
                } else if (code.kind == FatbinCode::Kind::Lto) {
                    hasLto = true;
                } else {
                    ++m_unknownKinds[static_cast<int>(code.kind)];
                }
            }
        }
        if (!packed.images.empty()) {
            m_modules.push_back(std::move(packed));
        } else if (hasLto) {
            ++m_ltoModules;
        }
    }

    /// Headers do not name the Toolkit, so each target's smallest cubin speaks for the file.
    void readToolkits() {
        std::map<Target, PackedImage> smallest;
        for (const PackedModule& packed : m_modules) {
            for (const PackedImage& image : packed.images) {
                if (!image.isPtx()) {
                    PackedImage& sample = smallest.try_emplace(image.code->target, image).first->second;
                    if (image.entry->unpackedBytes < sample.entry->unpackedBytes) {
                        sample = image;
                    }
                }
            }
        }
        // Each may cost the unpacking of a whole entry.
        input_limits::check(smallest.size(), mostTargetsInAFile, "targets");
        Unpacker unpacker;
        for (const auto& [target, image] : smallest) {
            m_input.onProgress(0);
            try {
                m_toolkits[target] = toolkitOfCubin(image.unpack(unpacker));
            } catch (const InputError& error) {
                m_toolkits[target] = std::nullopt;
                m_sink.fail(m_input.name, fmt::format("its code for {}: {}", target.toString(), error.what()));
            }
        }
    }

    static bool isEmpty(const PackedModule& packed, Unpacker& unpacker) {
        const PackedImage smallest =
            std::ranges::min(packed.images, {}, [](const PackedImage& image) { return image.code->size; });
        if (smallest.code->size > largestEmptyModuleBytes) {
            return false;
        }
        try {
            const std::string_view code = smallest.unpack(unpacker);
            return smallest.isPtx() ? ptxEntries(code).empty() : readCubin(code, true).kernels.empty();
        } catch (const InputError&) {
            // The damage is reported if a device would load it.
            return false;
        }
    }

    void read(PackedModule& packed, Unpacker& unpacker) {
        if (isEmpty(packed, unpacker)) {
            return;
        }
        CodeModule& module = packed.module;
        module.file = m_input.name;
        for (const PackedImage& image : packed.images) {
            module.images.push_back({.isPtx = image.isPtx(),
                                     .target = image.code->target,
                                     .version = image.isPtx() ? image.code->version : m_toolkits.at(image.code->target),
                                     .isZstd = image.entry->packing == FatbinEntry::Packing::Zstd,
                                     .isConcatenated = image.entry->isConcatenated});
        }
        std::set<std::size_t> wanted;
        for (const ComputeCapability device : m_sink.request().modules.devices) {
            if (const CodeImage* image = imageFor(device, module.images); image != nullptr && !image->isPtx) {
                wanted.insert(image - module.images.data());
            }
        }
        for (const std::size_t index : wanted) {
            readKernels(packed.images[index], packed, unpacker);
        }
        input_limits::check(m_kernelCount += module.kernels.size(), input_limits::kernels, "kernels");
    }

    void readKernels(const PackedImage& image, PackedModule& packed, Unpacker& unpacker) const {
        const Target target = image.code->target;
        try {
            Cubin cubin = readCubin(image.unpack(unpacker), m_isLoadedAsItIs);
            for (Kernel& kernel : cubin.kernels) {
                kernel.target = target;
                kernel.file = m_input.name;
            }
            moveOnto(packed.module.kernels, cubin.kernels);
            if (!cubin.isUnlinked) {
                packed.module.readTargets.push_back(target);
            }
        } catch (const InputError& error) {
            packed.errors.push_back(fmt::format("its code for {}: {}", target.toString(), error.what()));
        }
    }

    const InputFile& m_input;
    bool m_isLoadedAsItIs;
    Sink& m_sink;
    std::deque<PackedModule> m_modules;
    std::map<Target, std::optional<CudaVersion>> m_toolkits;
    std::map<int, std::int64_t> m_unknownKinds;
    std::int64_t m_ltoModules = 0;
    std::atomic<std::size_t> m_kernelCount = 0;
};

} // namespace

void listFatbinModules(const InputFile& input, const Bytes& fatbins, bool isLoadedAsItIs, Sink& sink) {
    ModuleLister(input, isLoadedAsItIs, sink).list(fatbins);
}

} // namespace warpfit
