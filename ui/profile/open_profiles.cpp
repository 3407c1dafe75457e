#include "ui/profile/open_profiles.hpp"

#include "warpfit/support/error.hpp"

namespace warpfit::ui {
namespace {

ProfilePointer readProfile(const std::vector<FileSource>& sources, const Task::Control& control) {
    ReadFiles read = readFiles(sources, std::nullopt, control);
    if (!read.failures.isEmpty()) {
        throw InputError(read.failures.front().toStdString());
    }
    for (const OpenedFile& file : read.files) {
        if (!file.profile) {
            throw InputError(QObject::tr("%1 holds no profile").arg(sourcesName({file.source})).toStdString());
        }
    }
    return makeFreedInBackground<const OpenedProfile>(read);
}

} // namespace

OpenProfiles::OpenProfiles(QObject* parent) : QObject(parent), m_task(new Task(this)) {
    connect(m_task, &Task::failed, this, &OpenProfiles::fallBackToShown);
    connect(m_task, &Task::cancelled, this, &OpenProfiles::fallBackToShown);
}

void OpenProfiles::open(ProfilePointer profile, std::optional<Device> device) {
    m_wanted = {.profile = std::move(profile), .build = m_wanted.build, .device = std::move(device)};
    m_unreadEarlier.clear();
    update();
}

void OpenProfiles::close() {
    m_task->cancel();
    m_shown = {};
    fallBackToShown();
    emit rowsChanged(nullptr);
}

void OpenProfiles::setDevice(std::optional<Device> device) {
    if (device != m_wanted.device) {
        m_wanted.device = std::move(device);
        update();
    }
}

void OpenProfiles::setBuild(BuildPointer build) {
    if (build != m_wanted.build) {
        m_wanted.build = std::move(build);
        update();
    }
}

void OpenProfiles::compareWith(std::vector<FileSource> earlier) {
    m_unreadEarlier = std::move(earlier);
    update();
}

void OpenProfiles::stopComparing() {
    m_wanted.earlier.reset();
    compareWith({});
}

void OpenProfiles::fallBackToShown() {
    // The build is the Kernels page's, which has it whether or not it was joined.
    m_shown.build = m_wanted.build;
    m_wanted = m_shown;
    m_unreadEarlier.clear();
}

void OpenProfiles::update() {
    if (!m_wanted.profile) {
        return;
    }
    const auto& sources = m_unreadEarlier.empty() ? m_wanted.profile->sources : m_unreadEarlier;
    m_task->start(tr("Reading %1").arg(sourcesName(sources)),
                  [this, wanted = m_wanted, earlier = m_unreadEarlier](const Task::Control& control) -> Continuation {
                      ProfileRows::Inputs inputs = wanted;
                      if (!earlier.empty()) {
                          inputs.earlier = readProfile(earlier, control);
                      }
                      return [this, rows = makeFreedInBackground<const ProfileRows>(std::move(inputs))] {
                          m_shown = m_wanted = rows->inputs();
                          m_unreadEarlier.clear();
                          emit rowsChanged(rows);
                      };
                  });
}

} // namespace warpfit::ui
