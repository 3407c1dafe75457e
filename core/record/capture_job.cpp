#include "warpfit/record/capture_job.hpp"

#include "warpfit/support/bytes.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <future>

namespace warpfit {
namespace {

/// What is not written takes no room.
class SparseFile {
public:
    SparseFile(const std::filesystem::path& path, std::uint64_t bytes) {
        mkdir(path.parent_path().c_str(), S_IRWXU);
        m_descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
        if (m_descriptor < 0 || ftruncate(m_descriptor, static_cast<off_t>(bytes)) != 0) {
            const int code = errno;
            close(m_descriptor);
            refuse(code);
        }
    }
    ~SparseFile() { close(m_descriptor); }
    SparseFile(const SparseFile&) = delete;
    SparseFile& operator=(const SparseFile&) = delete;

    void write(std::uint64_t offset, std::string_view bytes) const {
        if (lseek(m_descriptor, static_cast<off_t>(offset), SEEK_SET) < 0 || !writeAll(m_descriptor, bytes)) {
            refuse(errno);
        }
    }

private:
    [[noreturn]] static void refuse(int code) {
        throw InputError("its capture could not be written: " + std::generic_category().message(code));
    }

    int m_descriptor = -1;
};

/// Visits the region's bytes in pieces, with their offsets in the image. It reads the next piece meanwhile.
void readRegion(const CaptureLink& link, const CapturedRegion& region, std::uint64_t address,
                const std::function<void(std::uint64_t offset, std::string_view bytes)>& visit) {
    std::array<std::string, 2> pieces;
    std::future<void> visiting;
    for (std::uint64_t done = 0; done < region.bytes; done += messages::mostReadBytes) {
        std::string& piece = pieces.at(done / messages::mostReadBytes % pieces.size());
        piece.resize(std::min(messages::mostReadBytes, region.bytes - done));
        link.read(address + done, piece);
        if (visiting.valid()) {
            visiting.get();
        }
        const bool isLast = done + piece.size() == region.bytes;
        visiting = std::async(isLast ? std::launch::deferred : std::launch::async, visit, region.offset + done,
                              std::string_view(piece));
    }
    if (visiting.valid()) {
        visiting.get();
    }
}

} // namespace

CaptureJob::CaptureJob(CaptureLink link, std::filesystem::path folder, CapturedWork work,
                       std::vector<LoadedModule> modules)
    : m_link(link), m_folder(std::move(folder)), m_work(std::move(work)), m_modules(std::move(modules)) {}

CaptureJob::~CaptureJob() {
    if (std::error_code ignored; !m_isSaved) {
        std::filesystem::remove_all(m_folder, ignored);
    }
}

bool CaptureJob::takeMemoryBefore(const MemoryLimits& limits, std::uint64_t mostSavedBytes) {
    m_link.waitForGpu();
    m_work.memory = findReachableMemory(m_link, m_work.steps, m_modules, limits);
    m_stash = imageBytes() > 0 ? m_link.takeStash(imageBytes()) : 0;
    if (m_stash != 0) {
        for (const CapturedRegion& region : m_work.memory.regions) {
            m_link.copyToStash(region.address, region.bytes, region.offset);
        }
    } else if (imageBytes() <= mostSavedBytes) {
        m_bytesSavedAtOnce = imageBytes();
        writeImageBefore();
    }
    return m_stash != 0 || imageBytes() <= mostSavedBytes;
}

void CaptureJob::writeImageBefore() {
    const SparseFile file(m_folder / imageBeforeName, m_work.memory.imageBytes);
    for (const CapturedRegion& region : m_work.memory.regions) {
        readRegion(m_link, region, m_stash != 0 ? m_stash + region.offset : region.address,
                   [&file](std::uint64_t offset, std::string_view bytes) { file.write(offset, bytes); });
    }
}

std::uint64_t CaptureJob::writeChanges() {
    const Bytes before = Bytes::open(m_folder / imageBeforeName, 0);
    const SparseFile file(m_folder / imageAfterName, m_work.memory.imageBytes);
    std::string earlier;
    std::uint64_t changedBytes = 0;
    for (const CapturedRegion& region : m_work.memory.regions) {
        // A variable that the kernel gets a pointer to is replayed as the memory at that address.
        const auto holdsIt = [&region](const CapturedRegion& other) {
            return other.variable.empty() && region.address - other.address < other.bytes;
        };
        if (!region.variable.empty() && std::ranges::any_of(m_work.memory.regions, holdsIt)) {
            continue;
        }
        readRegion(m_link, region, region.address, [&](std::uint64_t offset, std::string_view bytes) {
            if (bytes != before.slice(offset, bytes.size()).view(earlier)) {
                file.write(offset, bytes);
                m_work.changes.emplace_back(offset, bytes.size());
                changedBytes += bytes.size();
            }
        });
    }
    return changedBytes;
}

std::uint64_t CaptureJob::save(std::map<std::string, std::size_t> stepsByName,
                               std::map<std::string, std::size_t> programFiles) {
    if (m_stash != 0) {
        writeImageBefore();
    }
    std::uint64_t bytes = m_work.memory.imageBytes + writeChanges();
    for (const LoadedModule& module : m_modules) {
        SparseFile(m_folder / module.cubinName, 0).write(0, module.cubin);
        bytes += module.cubin.size();
    }
    m_work.stepsByName = std::move(stepsByName);
    m_work.programFiles = std::move(programFiles);
    writeCapturedWork(m_folder, m_work);
    m_isSaved = true;
    return bytes;
}

} // namespace warpfit
