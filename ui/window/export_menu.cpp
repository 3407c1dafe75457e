#include "ui/window/export_menu.hpp"

#include "ui/export/exporter.hpp"
#include "ui/widgets/icons.hpp"
#include "ui/window/page_tabs.hpp"

namespace warpfit::ui {

ExportMenu::ExportMenu(Exporter& exporter, PageTabs& pages, QWidget* window) : QMenu(tr("&Export"), window) {
    setIcon(iconOf(Icon::Export));
    menuAction()->setToolTip(tr("Export pictures, tables and reports"));
    const auto frontPage = [&pages] {
        // A page that the start page covers has not followed the changes since.
        pages.bringToFront(pages.currentPage());
        return pages.currentPage();
    };
    addAction(tr("&Picture of the Page or a Chart…"), tr("Ctrl+E"), this, [frontPage] {
        frontPage()->exportPicture({});
    })->setObjectName("exportPage");
    addAction(tr("Screenshot of the &Window…"), &exporter, &Exporter::saveWindow)->setObjectName("exportWindow");
    addSeparator();
    addActions(pages.menuActions(Page::Menu::Export));
    m_copyPage = addAction(iconOf(Icon::Copy), tr("Copy Pa&ge"), tr("Ctrl+Shift+C"), this, [frontPage] {
        Page* page = frontPage();
        page->copyPicture(page->objectName());
    });
    m_copyPage->setToolTip(tr("Copy this page as a picture (Ctrl+Shift+C)"));
    addAction(tr("Copy W&indow"), &exporter, &Exporter::copyWindow);
    addActions(pages.menuActions(Page::Menu::Copy));
}

} // namespace warpfit::ui
