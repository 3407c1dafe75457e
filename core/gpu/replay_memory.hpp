#pragma once

#include "warpfit/documents/capture_file.hpp"
#include "warpfit/gpu/gpu_context.hpp"

#include <span>

namespace warpfit {

struct DeviceSpan {
    CUdeviceptr address = 0;
    std::uint64_t bytes = 0;

    [[nodiscard]] CUdeviceptr end() const { return address + bytes; }
};

/// The program's addresses are in use in this process. Its own are chosen at random, so another may do.
class AddressTakenError : public UnavailableError {
public:
    AddressTakenError() : UnavailableError("the driver would not give its memory the program's addresses") {}
};

/// A capture's memory on the GPU, at the program's own addresses, so that no pointer or tensor map needs patching. It
/// is there three times: live, as each run starts, and as a run should leave it. Whole pages are compared, so a write
/// past the end of an allocation shows. It lasts as long as its process.
class ReplayMemory {
public:
    enum class Image : std::uint8_t { Live, Start, Expected };

    /// From the first word that differs to the last.
    struct Difference {
        DeviceSpan span;
        std::uint64_t words = 0;
    };

    /// Throws AddressTakenError.
    ReplayMemory(GpuContext& context, const CapturedWork& work, const std::filesystem::path& folder,
                 std::int64_t cacheBytes);

    /// A variable has a place of its own here, from which it is copied to each module.
    [[nodiscard]] CUdeviceptr addressOf(const CapturedRegion& region) const;
    /// The whole words of it that are mapped; empty if there are none.
    [[nodiscard]] DeviceSpan mappedPartOf(DeviceSpan span) const;

    void copyAll(Image to, Image from);
    void copy(Image to, Image from, DeviceSpan span);
    void restoreAllBut(DeviceSpan span);
    [[nodiscard]] std::string read(Image image, DeviceSpan span) const;

    [[nodiscard]] std::vector<Difference> differences(Image one, Image other);
    /// From the first live word that is not 0 to the last.
    [[nodiscard]] DeviceSpan nonZeroPartOf(DeviceSpan span);
    /// Makes the live words those of Start, but flips those that are as expected both there and in `evidence`.
    void spoil(DeviceSpan span, Image evidence);

    /// By reading, since writing would leave the next kernel the work of writing L2 back. It takes long enough for that
    /// kernel to be queued meanwhile.
    void emptyCache() const;

private:
    struct Area {
        DeviceSpan live;
        std::uint64_t offset = 0; ///< In the other two.
    };

    void mapPages(const CapturedMemory& memory);
    void upload(const std::filesystem::path& file, const CapturedMemory& memory, std::span<const ImageRange> ranges);
    [[nodiscard]] const Area* areaAround(CUdeviceptr address) const;
    [[nodiscard]] CUdeviceptr addressIn(Image image, CUdeviceptr live) const;
    /// Against zeros where `other` is absent.
    std::vector<Difference> compare(std::span<const DeviceSpan> spans, Image one, std::optional<Image> other);
    void launchOver(CUfunction kernel, std::vector<std::uint64_t> arguments, std::uint64_t bytes) const;

    GpuContext& m_context;
    std::vector<Area> m_areas;
    CUdeviceptr m_variables = 0;
    std::uint64_t m_firstVariableOffset = 0;
    CUdeviceptr m_start = 0;
    CUdeviceptr m_expected = 0;
    CUdeviceptr m_results = 0;
    DeviceSpan m_cacheFiller;
    CUfunction m_compare = nullptr;
    CUfunction m_spoil = nullptr;
};

} // namespace warpfit
