#include "app/window/sidebar.h"

#include <QStyledItemDelegate>

namespace stagescope {
namespace {

constexpr int nameRole = Qt::UserRole;

bool isHeading(const QListWidgetItem& item) {
    return item.flags() == Qt::NoItemFlags;
}

/// A heading is disabled only so that it cannot be chosen, and must stay legible.
class Delegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        option->palette.setColor(QPalette::Disabled, QPalette::Text,
                                 option->palette.color(QPalette::Active, QPalette::PlaceholderText));
    }
};

}  // namespace

Sidebar::Sidebar() {
    setObjectName("sidebar");
    setAccessibleName("Pages");
    setItemDelegate(new Delegate(this));
    setViewportMargins(0, 6, 0, 0);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::TabFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAutoFillBackground(false);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    small.setBold(true);
    const int height = fontMetrics().height();
    const PageKind* last = nullptr;
    for (const PageKind& page : allPages()) {
        if (last && page.group != last->group) {
            auto* heading = new QListWidgetItem(" " + page.group.toUpper(), this);
            heading->setData(nameRole, page.group);
            heading->setFlags(Qt::NoItemFlags);
            heading->setFont(small);
            heading->setTextAlignment(Qt::AlignLeft | Qt::AlignBottom);
            heading->setSizeHint({0, height + 12});
        }
        if (!last || page.entry != last->entry) {
            auto* entry = new QListWidgetItem("   " + page.entry, this);
            entry->setData(nameRole, page.entry);
            entry->setSizeHint({0, height + 9});
        }
        last = &page;
    }
    setFixedWidth(QFontMetrics(small).horizontalAdvance("COMPARE AND FIX") + 18);
    connect(this, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (item) emit entryChosen(item->data(nameRole).toString());
    });
}

void Sidebar::showEntriesOf(const std::vector<const PageKind*>& pages) {
    const QSignalBlocker quiet(this);
    for (int row = 0; row < count(); ++row) {
        const auto name = isHeading(*item(row)) ? &PageKind::group : &PageKind::entry;
        setRowHidden(row, std::ranges::count(pages, item(row)->data(nameRole).toString(), name) == 0);
    }
}

void Sidebar::markEntry(const QString& entry) {
    const QSignalBlocker quiet(this);
    for (int row = 0; row < count(); ++row) {
        if (!isHeading(*item(row)) && item(row)->data(nameRole) == entry) setCurrentRow(row);
    }
}

}  // namespace stagescope
