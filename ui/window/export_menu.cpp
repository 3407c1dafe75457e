#include "ui/window/export_menu.hpp"

#include "ui/export/exporter.hpp"
#include "ui/widgets/icons.hpp"
#include "ui/window/page_tabs.hpp"

namespace warpfit::ui {

ExportMenu::ExportMenu(Exporter& exporter, PageTabs& pages, QWidget* window) : QMenu(tr("&Export"), window) {
    setIcon(iconOf(Icon::Export));
    menuAction()->setToolTip(tr("Export pictures, tables and reports"));
    const auto pageFigure = [&pages] {
        // A page that a host's or the start page covers has not followed the changes since.
        pages.bringToFront(pages.currentPage());
        return pages.currentPage()->asFigure();
    };
    addAction(tr("&Page as Picture…"), tr("Ctrl+E"), this, [&exporter, &pages, pageFigure] {
        exporter.savePicture(pages.currentPage()->objectName(), pageFigure);
    })->setObjectName("exportPage");
    addAction(tr("&Window as Picture…"), this, [&exporter, window] {
        exporter.savePicture(QStringLiteral("warpfit"), Exporter::onScreen(window));
    })->setObjectName("exportWindow");
    addSeparator();
    addActions(pages.menuActions(Page::Menu::Export));
    m_copyPage = addAction(iconOf(Icon::Copy), tr("Copy Pa&ge"), tr("Ctrl+Shift+C"), this,
                           [&exporter, pageFigure] { exporter.copyPicture(pageFigure); });
    m_copyPage->setToolTip(tr("Copy this page as a picture (Ctrl+Shift+C)"));
    addAction(tr("Copy W&indow"), this, [&exporter, window] { exporter.copyPicture(Exporter::onScreen(window)); });
    addActions(pages.menuActions(Page::Menu::Copy));
}

} // namespace warpfit::ui
