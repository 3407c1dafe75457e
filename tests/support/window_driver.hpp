#pragma once

#include "tests/support/testing.hpp"
#include "ui/window/main_window.hpp"

#include <QSemaphore>

namespace warpfit::test {

/// A request with no GPU and no settings.
ui::WindowRequest offline();

/// Waits for all background work, hands over its results, and waits for what that frees.
void finishBackgroundWork();

/// While it stands, no background work starts, so a test can act in mid-load on a machine of any speed.
class BackgroundGate {
public:
    BackgroundGate();
    ~BackgroundGate();
    BackgroundGate(const BackgroundGate&) = delete;
    BackgroundGate& operator=(const BackgroundGate&) = delete;

private:
    std::shared_ptr<QSemaphore> m_passes = std::make_shared<QSemaphore>();
};

/// A named pipe. Opening one end waits for the other, so it holds a reader or writer in mid-file.
std::filesystem::path makePipe(const std::filesystem::path& path);

/// The text in it, or why it is not XML.
QString wordsOfSvg(const std::string& svg);

/// Shows a window, puts a tester on each of its models, and works it as a person would.
class WindowDriver {
public:
    explicit WindowDriver(ui::WindowRequest request = offline());

    [[nodiscard]] ui::MainWindow& window() { return m_window; }
    [[nodiscard]] ui::Workbench& workbench() const { return m_window.workbench(); }
    [[nodiscard]] const Launch& launch() const { return workbench().launch(); }

    template <typename Child = QWidget>
    [[nodiscard]] Child* find(const QString& name) const {
        auto* child = m_window.findChild<Child*>(name);
        if (child == nullptr) {
            qFatal("the window has no %s", qPrintable(name));
        }
        return child;
    }

    /// As from a table. With no `device`, on the selected one.
    void openKernel(const Kernel& kernel, const std::optional<Device>& device = {},
                    const KernelRunPointer& run = {}) const;

    /// The "text" property of a label, box or banner.
    [[nodiscard]] QString text(const QString& name) const;
    void type(const QString& name, const QString& text);
    void typeAndEnter(const QString& name, const QString& text);
    void click(const QString& name) const;
    /// Clicks the visible button with this text, outside the tool bar.
    void clickButton(const QString& text) const;
    void clickRow(const QString& viewName, const QString& text) const;
    void press(const QString& shortcut);
    /// By its question on the Occupancy page, and then its tab.
    void openPanel(const QString& text) const;
    void drag(QWidget* widget, const QList<QPoint>& path, Qt::KeyboardModifiers keys = {}) const;
    void scroll(QWidget* widget, QPoint place, int notches) const;
    void fillInFileDialog(const std::filesystem::path& path, const QString& filter = {});
    /// Fills in the open file dialog, and waits for the work that it starts.
    void chooseFile(const std::filesystem::path& path, const QString& filter = {});
    /// Through the export dialog, which it opens on the page unless it is open.
    void exportPicture(const std::filesystem::path& path);
    /// Does not wait for them to be read.
    void startDrop(const std::vector<std::filesystem::path>& paths);
    void dropFiles(const std::vector<std::filesystem::path>& paths);
    void waitUntilSettled() const;

    /// Each visible row of a view, with its cells joined by "|".
    [[nodiscard]] QStringList rows(const QString& viewName) const;

private:
    ui::MainWindow m_window;
};

} // namespace warpfit::test
