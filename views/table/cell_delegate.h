// Paints cells, with their bars and links.
#pragma once

#include <QStyledItemDelegate>

namespace stagescope {

/// Draws every cell of every table. The selection is a tint, so that it never hides a bar.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    static constexpr int padding = 6;
    static constexpr int markWidth = 16;  // of one level of a tree, a stage's swatch or a check box

    /// The room that the marks before a cell's text take.
    static int marksWidth(const QModelIndex& index);

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

    bool underlinesLinks = false;
};

}  // namespace stagescope
