#include "ui/window/session.hpp"

#include "ui/support/qt_text.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/support/error.hpp"

#include <QAction>
#include <QComboBox>
#include <QHeaderView>
#include <QMainWindow>
#include <QSettings>
#include <QSplitter>
#include <QTabWidget>

namespace warpfit::ui {
namespace {

/// Visits the window's named children of one type, with the settings key of each.
template <typename Child, typename Visit>
void forEachNamed(const QMainWindow& window, const Visit& visit) {
    for (Child* child : window.findChildren<Child*>()) {
        if (!child->objectName().isEmpty() && !child->objectName().startsWith(u"qt_")) {
            visit(child, QStringLiteral("layout/") + child->objectName());
        }
    }
}

void restoreLayout(QMainWindow& window, const QSettings& settings) {
    window.restoreGeometry(settings.value("geometry").toByteArray());
    forEachNamed<QAction>(window, [&](QAction* action, const QString& key) {
        if (action->isCheckable() && settings.value(key).toString() == QVariant(!action->isChecked()).toString()) {
            action->toggle();
        }
    });
    forEachNamed<QSplitter>(window, [&](QSplitter* splitter, const QString& key) {
        splitter->restoreState(settings.value(key).toByteArray());
    });
    forEachNamed<QHeaderView>(window, [&](QHeaderView* header, const QString& key) {
        header->restoreState(settings.value(key).toByteArray());
    });
    forEachNamed<QComboBox>(window, [&](QComboBox* box, const QString& key) {
        if (settings.contains(key)) {
            box->setCurrentText(settings.value(key).toString());
        }
    });
    forEachNamed<QTabWidget>(window, [&](QTabWidget* tabs, const QString& key) {
        for (int i = 0; i < tabs->count(); ++i) {
            if (tabs->widget(i)->objectName() == settings.value(key).toString()) {
                tabs->setCurrentIndex(i);
            }
        }
    });
}

} // namespace

void saveSession(const QMainWindow& window, const Workbench& workbench) {
    QSettings settings;
    settings.setValue("geometry", window.saveGeometry());
    settings.setValue("scenarios", qs(writeScenarioFile({.current = workbench.scenarioSet().current})));
    settings.setValue("deviceWasPicked", workbench.deviceWasPicked());
    QStringList chosen;
    for (const Device& device : workbench.chosenDevices()) {
        if (const Device* named = findInCatalog(device.name()); named != nullptr && *named == device) {
            chosen << qs(device.name());
        }
    }
    settings.setValue("chosenDevices", chosen);
    forEachNamed<QAction>(window, [&](const QAction* action, const QString& key) {
        if (action->isCheckable()) {
            settings.setValue(key, action->isChecked());
        }
    });
    const auto saveState = [&](const auto* child, const QString& key) { settings.setValue(key, child->saveState()); };
    forEachNamed<QSplitter>(window, saveState);
    forEachNamed<QHeaderView>(window, saveState);
    forEachNamed<QComboBox>(window, [&](const QComboBox* box, const QString& key) {
        if (box->property("isRemembered").toBool()) {
            settings.setValue(key, box->currentText());
        }
    });
    forEachNamed<QTabWidget>(window, [&](const QTabWidget* tabs, const QString& key) {
        settings.setValue(key, tabs->currentWidget()->objectName());
    });
}

bool hasEarlierSession() {
    return QSettings().contains("geometry");
}

void restoreSession(QMainWindow& window, Workbench& workbench) {
    const QSettings settings;
    for (const QString& name : settings.value("chosenDevices").toStringList()) {
        if (const Device* device = findInCatalog(name.toStdString())) {
            workbench.addChosenDevice(*device);
        }
    }
    restoreLayout(window, settings);
    try {
        const Scenario current = readScenarioFile(settings.value("scenarios").toString().toStdString()).current;
        if (settings.value("deviceWasPicked").toBool()) {
            workbench.adoptDevice(current.device);
        }
        workbench.adoptLaunch(current.launch);
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): the defaults stand
    }
}

} // namespace warpfit::ui
