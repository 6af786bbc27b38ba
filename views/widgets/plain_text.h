// Puts users' text into widgets as plain text.
#pragma once

#include <QString>

#include <string_view>

class QLabel;
class QWidget;

// Qt reads markup in labels and tooltips, and shortcuts in menus. Users' text goes through these instead.
namespace stagescope {

inline QString qtText(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

QLabel* plainLabel(const QString& text = {});

/// A centred, wrapped, quiet label that says why a pane is empty.
QLabel* emptyPaneLabel();

/// The bold title above a pane.
QLabel* paneTitle(const QString& text);

QString plainToolTip(const QString& text);
QString plainMenuText(QString text);

void showError(QWidget* parent, const QString& title, const QString& sentence);

}  // namespace stagescope
