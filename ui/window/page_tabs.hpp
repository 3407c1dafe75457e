#pragma once

#include "ui/pages/page.hpp"

#include <QTabWidget>

namespace warpfit::ui {

/// The pages, and what is done to all of them or to whichever is in front.
class PageTabs : public QTabWidget {
    Q_OBJECT

public:
    explicit PageTabs(const PageContext& context);

    [[nodiscard]] const QList<Page*>& pages() const { return m_pages; }
    [[nodiscard]] Page* currentPage() const { return m_pages.at(currentIndex()); }
    /// Throws InputError for an unknown name.
    [[nodiscard]] Page* pageNamed(const QString& name) const;
    /// For code or a profile.
    [[nodiscard]] Page* pageFor(FileKind kind) const;
    /// Each page's actions for a menu, with separators between them.
    [[nodiscard]] QList<QAction*> menuActions(Page::Menu menu);

    /// Or each change of layout would wrap the texts of every page again.
    [[nodiscard]] bool hasHeightForWidth() const override { return false; }

    void bringToFront(Page* page);
    void focusSearch();

signals:
    /// Even if it was the current one already.
    void pageChosen();
    /// Another page is in front, or it shows other files.
    void subjectChanged();

private:
    void assignCloseKey();

    QList<Page*> m_pages;
};

} // namespace warpfit::ui
