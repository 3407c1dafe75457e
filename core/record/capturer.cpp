#include "warpfit/record/capturer.hpp"

#include "warpfit/documents/snapshot.hpp"
#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/record/payload.hpp"
#include "warpfit/record/socket_address.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <fstream>
#include <utility>

namespace warpfit {
namespace {

constexpr std::size_t mostDescribedBytes = 256 * mebibyte;
// One capture takes its memory twice at most, before and after the launch. The rest is for those that are held.
constexpr std::uint64_t capturesInTheRoom = 8;

/// The launches until the next offer. Otherwise that comes when they have doubled, which keeps the cost low.
std::uint64_t untilSoon(std::uint64_t launchNumber) {
    return 1 + (launchNumber / 16);
}

CaptureChoice::Key keyOfStep(const CapturedStep& step) {
    return {step.symbol, {step.sizes.grid, step.sizes.threads, step.sizes.dynamicSharedBytes}};
}

CaptureChoice::Key keyOfLaunch(const std::string& symbol, const messages::Shape& shape) {
    using Sizes = std::array<std::uint32_t, 3>;
    return {symbol, {std::bit_cast<Sizes>(shape.grid), std::bit_cast<Sizes>(shape.threads), shape.dynamicSharedBytes}};
}

/// The program and the libraries that it has loaded, but for NVIDIA's and PyTorch's.
std::map<std::string, std::size_t> programFilesOf(pid_t process) {
    std::map<std::string, std::size_t> files;
    std::ifstream maps(fmt::format("/proc/{}/maps", process));
    for (std::string line; std::getline(maps, line);) {
        const std::string path = line.substr(std::min(line.find('/'), line.size()));
        if (std::error_code ignored;
            contains(line, " r-xp ") && !isInLibraryFile(path) && std::filesystem::is_regular_file(path, ignored)) {
            files.emplace(path, changeStamp(path));
        }
    }
    return files;
}

} // namespace

Capturer::Capturer(CaptureSettings settings) : m_settings(std::move(settings)), m_choice(m_settings.kernelNames) {}

Capturer::~Capturer() {
    while (!m_processes.empty()) {
        close(m_processes.begin()->first);
    }
}

CaptureLink Capturer::linkTo(int process) {
    int& link = m_processes[process].link;
    if (link < 0) {
        // It connected before it sent anything that needs an answer.
        for (pollfd waiting{m_settings.listener, POLLIN, 0}; poll(&waiting, 1, 0) > 0 && waiting.revents == POLLIN;) {
            const int socket = accept4(m_settings.listener, nullptr, nullptr, SOCK_CLOEXEC);
            if (socket < 0) {
                break;
            }
            if (hasTrustedPeer(socket)) {
                m_unclaimedLinks.emplace(peerOf(socket).pid, socket);
            } else {
                ::close(socket);
            }
        }
        // A process that has replaced its program has connected twice.
        const auto [first, end] = m_unclaimedLinks.equal_range(peerOf(process).pid);
        for (auto each = first; each != end; ++each) {
            ::close(std::exchange(link, each->second));
        }
        m_unclaimedLinks.erase(first, end);
    }
    return CaptureLink(link);
}

void Capturer::takeMessage(int process, messages::Kind kind, std::string_view payload) {
    Process& sender = m_processes[process];
    if (kind == messages::Kind::Module) {
        const auto module = takeFixed<messages::Module>(payload);
        sender.loadedNsByModule[module.handle] = module.loadedNs;
    } else if (kind == messages::Kind::Ran) {
        takeRan(process, takeFixed<messages::Interval>(payload));
    } else if (kind == messages::Kind::Update) {
        sender.describedWork = takeFixed<std::uint64_t>(payload);
    } else if (kind == messages::Kind::Work) {
        sender.describedWork = takeFixed<std::uint64_t>(payload);
        m_describedBytes -= std::exchange(sender.works[sender.describedWork], {}).heldBytes();
        if (sender.describedWork != 0 && m_describedBytes > mostDescribedBytes) {
            sender.works.erase(sender.describedWork);
        }
    } else if (const auto found = sender.works.find(sender.describedWork); found != sender.works.end()) {
        OfferedWork& work = found->second;
        m_describedBytes -= work.heldBytes();
        if (kind == messages::Kind::Step) {
            work.addStep(payload);
        } else {
            work.addEdges(payload);
        }
        m_describedBytes += work.heldBytes();
    }
}

void Capturer::takeLaunch(int process, std::size_t group, const std::string& symbol, const messages::Launch& launch) {
    const auto keyOf = [&] { return keyOfLaunch(symbol, launch.shape); };
    m_choice.addLaunch(group, keyOf, static_cast<std::int64_t>(launch.interval.endNs - launch.interval.startNs));
    if (m_watch && m_watch->process == process && !m_watch->isOver) {
        if (CaptureChoice::Key key = keyOf(); m_watch->stepsByKey.contains(key)) {
            m_watch->launches.emplace_back(std::move(key), launch.interval);
        }
    }
}

void Capturer::takeOffer(int process, const messages::Offer& offer, const Offerer& offerer) {
    using enum CaptureChoice::Interest;
    const CaptureLink link = linkTo(process);
    if (m_watch && m_watch->isOver) {
        settleWatch();
    }
    const OfferedWork& work = m_processes[process].works[offer.work];
    if (m_watch || !offerer.isInSpan) {
        for (std::size_t place = 0; offerer.isInSpan && place < work.nodes().size(); ++place) {
            m_choice.noteBusy(work.nodes()[place].step.symbol);
        }
        link.finish(untilSoon(offer.launchNumber));
        return;
    }
    auto watch = std::make_unique<Watch>();
    watch->launchNumber = offer.launchNumber;
    std::map<CaptureChoice::Key, std::uint64_t> countsByKey;
    for (std::size_t place = 0; place < work.nodes().size(); ++place) {
        if (const CapturedStep& step = work.nodes()[place].step; !step.symbol.empty()) {
            watch->stepsByKey.try_emplace(keyOfStep(step), place);
            ++countsByKey[keyOfStep(step)];
        }
    }
    CaptureChoice::Interest interest = Never;
    std::uint64_t mostSavedBytes = m_settings.kernelNames.empty() ? m_blindBytesLeft : UINT64_MAX;
    for (const auto& [key, count] : countsByKey) {
        const CaptureChoice::Interest own = m_choice.offer(key, count * offer.launchNumber, watch->isFirstLaunch());
        interest = std::max(interest, own);
        if (own == Now) {
            mostSavedBytes = std::max(mostSavedBytes, m_choice.mostBytesWorthSaving(key));
        }
    }
    switch (interest) {
    case Never: link.finish(messages::neverAgain); break;
    case NotNow: link.finish(offer.launchNumber); break;
    case Soon: link.finish(untilSoon(offer.launchNumber)); break;
    default: startWatch(process, work, offerer, std::move(watch), mostSavedBytes); break;
    }
}

void Capturer::startWatch(int process, const OfferedWork& work, const Offerer& offerer, std::unique_ptr<Watch> watch,
                          std::uint64_t mostSavedBytes) {
    const CaptureLink link = linkTo(process);
    const auto& loadedNsByModule = m_processes[process].loadedNsByModule;
    CapturedWork captured{.snapshot = writeSnapshot({.devices = {offerer.gpu}}),
                          .isFirstLaunch = watch->isFirstLaunch()};
    std::vector<LoadedModule> modules;
    try {
        if (const std::string reason = work.whyNotReplayable(); !reason.empty()) {
            throw InputError(reason);
        }
        for (const OfferedWork::Node& node : work.nodes()) {
            CapturedStep& step = captured.steps.emplace_back(node.step);
            if (step.symbol.empty()) {
                continue;
            }
            const auto loaded = loadedNsByModule.find(node.module);
            step.cubin = offerer.code.cubinOf(step.symbol, extentOf(step.sizes.threads), node.registers,
                                              loaded != loadedNsByModule.end() ? loaded->second : 0);
            if (std::ranges::count(modules, step.cubin, &LoadedModule::cubinName) == 0) {
                modules.push_back({node.module, step.cubin, offerer.keeper.cubinNamed(step.cubin)});
            }
        }
    } catch (const InputError& error) {
        for (const auto& [key, place] : watch->stepsByKey) {
            m_choice.refuse(key, error.what());
        }
        link.finish(messages::neverAgain);
        return;
    }
    m_watch = std::move(watch);
    m_watch->process = process;
    m_watch->name = std::to_string(++m_captureCount);
    m_watch->job =
        std::make_unique<CaptureJob>(link, m_settings.folder / m_watch->name, std::move(captured), std::move(modules));
    const std::uint64_t limitBytes = m_settings.diskBytes / capturesInTheRoom;
    const bool isByName = !m_settings.kernelNames.empty();
    const MemoryLimits limits{limitBytes, limitBytes / (isByName ? 2 : 16), isByName};
    m_watch->outcome = std::async(std::launch::async, [=, &state = *m_watch] {
        try {
            state.isOver = !state.job->takeMemoryBefore(limits, mostSavedBytes);
        } catch (...) {
            state.isOver = true;
            link.finish(messages::neverAgain);
            throw;
        }
        if (state.isOver) {
            link.finish(untilSoon(state.launchNumber));
        } else {
            link.watch();
        }
        return std::uint64_t{0};
    });
}

void Capturer::takeRan(int process, const messages::Interval& interval) {
    const CaptureLink link = linkTo(process);
    if (!m_watch || m_watch->process != process || m_watch->isOver) {
        link.finish(messages::neverAgain);
        return;
    }
    Watch& watch = *m_watch;
    watch.outcome.wait();
    std::uint64_t untilNextOffer = watch.launchNumber;
    std::map<std::string, std::size_t> stepsByName;
    std::ranges::sort(watch.launches, {}, [](const auto& launch) { return launch.second.startNs; });
    std::map<std::string, CaptureChoice::Key> keysBySymbol;
    for (const auto& [key, place] : watch.stepsByKey) {
        if (interval.endNs == 0) {
            m_choice.refuse(key, fmt::format("it failed, or did not end within {} s", messages::gpuPatienceSeconds));
        } else if (m_choice.isWorthHolding(key, watch.isFirstLaunch(),
                                           static_cast<std::int64_t>(interval.endNs - interval.startNs))) {
            if (watch.job->imageBytes() > m_choice.mostBytesWorthSaving(key)) {
                untilNextOffer = untilSoon(watch.launchNumber);
                continue;
            }
            const auto [held, isNew] = keysBySymbol.try_emplace(key.first, key);
            if (!isNew && m_choice.isHeavier(key, held->second)) {
                held->second = key;
            }
        }
    }
    for (const auto& [symbol, key] : keysBySymbol) {
        stepsByName[demangled(symbol)] = watch.stepsByKey[key];
        const auto own = std::ranges::find_if(watch.launches, [&, &wanted = key](const auto& launch) {
            return launch.first == wanted && launch.second.startNs >= interval.startNs;
        });
        watch.heldTimesNs[key] = own != watch.launches.end()
                                     ? std::optional<std::int64_t>(own->second.endNs - own->second.startNs)
                                     : std::nullopt;
    }
    watch.outcome = std::async(std::launch::async, [=, &watch, id = peerOf(process).pid] {
        const std::shared_ptr<void> answer(nullptr, [&](void*) {
            watch.isOver = true;
            link.finish(untilNextOffer);
        });
        return stepsByName.empty() ? 0 : watch.job->save(stepsByName, programFilesOf(id));
    });
}

void Capturer::settleWatch() {
    const std::unique_ptr<Watch> watch = std::move(m_watch);
    try {
        const std::uint64_t bytes = watch->outcome.get();
        if (!watch->isOver) {
            throw InputError("the program ended while it ran");
        }
        for (const auto& [key, place] : watch->stepsByKey) {
            m_choice.noteSize(key, watch->job->imageBytes());
        }
        m_blindBytesLeft -= std::min(m_blindBytesLeft, watch->job->bytesSavedAtOnce());
        for (const auto& [key, timeNs] : watch->heldTimesNs) {
            m_choice.hold(key, watch->name, watch->isFirstLaunch(), timeNs);
            m_bytesByCapture[watch->name] = bytes;
        }
    } catch (const std::exception& error) {
        for (const auto& [key, place] : watch->stepsByKey) {
            m_choice.refuse(key, error.what());
        }
    }
    trimCaptures();
}

void Capturer::trimCaptures() {
    auto kept = m_choice.trim(m_bytesByCapture, m_settings.diskBytes / capturesInTheRoom * (capturesInTheRoom - 2));
    for (const auto& [name, bytes] : m_bytesByCapture) {
        if (std::error_code ignored; !kept.contains(name)) {
            std::filesystem::remove_all(m_settings.folder / name, ignored);
        }
    }
    m_bytesByCapture = std::move(kept);
}

void Capturer::close(int process) {
    const auto closed = m_processes.extract(process);
    if (!closed) {
        return;
    }
    if (m_watch && m_watch->process == process) {
        shutdown(closed.mapped().link, SHUT_RDWR);
        settleWatch();
    }
    ::close(closed.mapped().link);
    for (const auto& [handle, work] : closed.mapped().works) {
        m_describedBytes -= work.heldBytes();
    }
}

void Capturer::finish(Recording& recording) {
    while (!m_processes.empty()) {
        close(m_processes.begin()->first);
    }
    m_choice.finish(recording);
    trimCaptures();
}

} // namespace warpfit
