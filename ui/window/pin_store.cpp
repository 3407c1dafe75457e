#include "ui/window/pin_store.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/window/shared_settings.hpp"
#include "warpfit/support/error.hpp"

#include <QDateTime>
#include <QRandomGenerator>

namespace warpfit::ui {
namespace {

/// Keys sort by `position`, and `tag` keeps those of two windows apart.
QString pinKey(qint64 position, quint64 tag) {
    return QStringLiteral("pins/%1-%2").arg(position, 15, 10, QChar(u'0')).arg(tag, 0, 16);
}

QString pinText(const Scenario& scenario) {
    return qs(writeScenarioFile({.current = scenario}));
}

std::optional<ScenarioSet> storedSet(const QSettings& settings, const QString& key) {
    try {
        return readScenarioFile(settings.value(key).toString().toStdString());
    } catch (const InputError&) {
        return std::nullopt;
    }
}

/// Earlier versions keep the pins with the current scenario.
void splitOffEarlierPins(QSettings& settings) {
    const auto set = storedSet(settings, QStringLiteral("scenarios"));
    if (!set || set->pinned.empty()) {
        return;
    }
    qint64 position = 0;
    for (const Scenario& scenario : set->pinned) {
        const QString text = pinText(scenario);
        settings.setValue(pinKey(position++, qHash(text)), text);
    }
    settings.setValue("scenarios", pinText(set->current));
}

} // namespace

PinStore::PinStore(Workbench& workbench, QObject* parent) : QObject(parent) {
    load();
    std::vector<Scenario> pinned;
    std::ranges::transform(m_pins, std::back_inserter(pinned), &Pin::scenario);
    workbench.adoptPinned(pinned);
    connect(&workbench, &Workbench::pinnedChanged, this, [this, &workbench] { save(workbench.pinned()); });
}

void PinStore::load() {
    QSettings settings;
    splitOffEarlierPins(settings);
    QStringList keys = settings.allKeys();
    keys.removeIf([](const QString& key) { return !key.startsWith(u"pins/"); });
    keys.sort();
    for (const QString& key : std::as_const(keys)) {
        // One that cannot be read stays, for the version that wrote it.
        const auto set = storedSet(settings, key);
        if (!set) {
            continue;
        }
        if (const auto same = std::ranges::find(m_pins, set->current, &Pin::scenario); same != m_pins.end()) {
            same->keys << key;
        } else {
            m_pins.push_back({set->current, {key}});
        }
    }
}

void PinStore::save(const std::vector<Scenario>& pinned) {
    QStringList removedKeys;
    std::vector<Pin> kept;
    for (const Pin& pin : m_pins) {
        if (std::ranges::count(pinned, pin.scenario) > 0) {
            kept.push_back(pin);
        } else {
            removedKeys << pin.keys;
            m_unpinned.insert(m_unpinned.begin(), pin);
        }
    }
    m_pins = std::move(kept);
    std::vector<Pin> added;
    for (const Scenario& scenario : pinned) {
        if (std::ranges::count(m_pins, scenario, &Pin::scenario) == 0) {
            added.push_back(m_pins.emplace_back(Pin{scenario, {keyFor(scenario)}}));
        }
    }
    changeSharedSettings(
        this,
        [removedKeys, added](QSettings& settings) {
            for (const QString& key : removedKeys) {
                settings.remove(key);
            }
            for (const Pin& pin : added) {
                settings.setValue(pin.keys.front(), pinText(pin.scenario));
            }
        },
        [this](const QString& message) { emit failed(tr("The pinned scenarios are not saved: %1").arg(message)); });
}

QString PinStore::keyFor(const Scenario& scenario) {
    // A renamed pin, or one that Undo brings back, keeps its place.
    const auto former = std::ranges::find_if(m_unpinned, [&scenario](const Pin& pin) {
        return pin.scenario.device == scenario.device && pin.scenario.launch == scenario.launch;
    });
    if (former != m_unpinned.end()) {
        QString key = former->keys.front();
        m_unpinned.erase(former);
        return key;
    }
    m_lastKeyMilliseconds = std::max(m_lastKeyMilliseconds + 1, QDateTime::currentMSecsSinceEpoch());
    return pinKey(m_lastKeyMilliseconds, QRandomGenerator::global()->generate());
}

} // namespace warpfit::ui
