#pragma once

#include <QFontDatabase>
#include <QPlainTextEdit>

namespace warpfit::ui {

/// For what another program printed.
inline QPlainTextEdit* outputView(const QString& objectName, const QString& accessibleName) {
    auto* view = new QPlainTextEdit;
    view->setObjectName(objectName);
    view->setAccessibleName(accessibleName);
    view->setReadOnly(true);
    view->setTabChangesFocus(true);
    view->setLineWrapMode(QPlainTextEdit::NoWrap);
    view->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    return view;
}

} // namespace warpfit::ui
