#include "ui/window/page_tabs.hpp"

#include "ui/window/page_list.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <QAction>
#include <QLineEdit>

namespace warpfit::ui {
namespace {

QLineEdit* searchBoxOf(const Page* page) {
    for (auto* box : page->findChildren<QLineEdit*>()) {
        if (box->objectName().endsWith(u"Search") && box->isVisibleTo(page)) {
            return box;
        }
    }
    return nullptr;
}

} // namespace

PageTabs::PageTabs(const PageContext& context) {
    setObjectName("pages");
    setDocumentMode(true);
    for (const PageKind& kind : pageKinds()) {
        Page* page = m_pages.emplace_back(kind.create(context));
        page->setObjectName(kind.name);
        addTab(page, iconOf(kind.icon), tr(kind.title));
        connect(page, &Page::wanted, this, [this, page] { bringToFront(page); });
        connect(page, &Page::sourcesChanged, this, &PageTabs::subjectChanged);
    }
    connect(&context.workbench, &Workbench::pageRequested, this,
            [this](const QString& name) { bringToFront(pageNamed(name)); });
    connect(this, &QTabWidget::currentChanged, this, &PageTabs::subjectChanged);
    connect(this, &QTabWidget::currentChanged, this, &PageTabs::assignCloseKey);
    assignCloseKey();
}

Page* PageTabs::pageNamed(const QString& name) const {
    std::vector<std::string> names;
    for (Page* page : m_pages) {
        if (page->objectName() == name.toLower()) {
            return page;
        }
        names.push_back(page->objectName().toStdString());
    }
    throw InputError("unknown page " + inQuotes(name.toStdString()) + "; choose " + listInWords(names, "or"));
}

Page* PageTabs::pageFor(FileKind kind) const {
    return pageNamed(kind == FileKind::Code ? QStringLiteral("kernels") : QStringLiteral("profile"));
}

QList<QAction*> PageTabs::menuActions(Page::Menu menu) {
    QList<QAction*> actions;
    for (const Page* page : std::as_const(m_pages)) {
        if (const QList<QAction*> own = page->menuActions(menu); !own.isEmpty()) {
            actions << own << new QAction(this);
            actions.back()->setSeparator(true);
        }
    }
    return actions;
}

void PageTabs::bringToFront(Page* page) {
    setCurrentWidget(page);
    emit pageChosen();
}

void PageTabs::focusSearch() {
    bringToFront(searchBoxOf(currentPage()) != nullptr ? currentPage() : m_pages.front());
    if (QLineEdit* box = searchBoxOf(currentPage())) {
        box->setFocus(Qt::ShortcutFocusReason);
        box->selectAll();
    }
}

/// It closes the files of the page in front, or else of the first page that can hold any.
void PageTabs::assignCloseKey() {
    const auto canClose = [](const Page* page) { return page->closeAction() != nullptr; };
    const Page* owner = canClose(currentPage()) ? currentPage() : *std::ranges::find_if(m_pages, canClose);
    for (const Page* page : std::as_const(m_pages)) {
        if (canClose(page)) {
            page->closeAction()->setShortcut(page == owner ? QKeySequence(tr("Ctrl+W")) : QKeySequence());
        }
    }
}

} // namespace warpfit::ui
