// The grouped list of pages at the left of the window.
#pragma once

#include <QListWidget>

#include "views/pages/page_list.h"

namespace stagescope {

class Sidebar : public QListWidget {
    Q_OBJECT

public:
    Sidebar();

    /// Shows the entries of these pages, and the headings above them.
    void showEntriesOf(const std::vector<const PageKind*>& pages);
    void markEntry(const QString& entry);

signals:
    void entryChosen(const QString& entry);
};

}  // namespace stagescope
