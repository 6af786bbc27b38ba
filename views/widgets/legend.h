// Says what the colours of a plot mean.
#pragma once

#include <QWidget>

namespace stagescope {

/// A row of swatches and names, which wraps.
class Legend : public QWidget {
public:
    using Entries = std::vector<std::pair<QString, QColor>>;

    Legend();

    /// It is hidden while there are none.
    void setEntries(Entries entries);

    [[nodiscard]] int heightForWidth(int width) const override;
    void paint(QPainter& painter, QPoint topLeft, int width) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] std::vector<QRect> placesFor(int width) const;

    Entries entries_;
};

/// Of each kind of time, at this opacity.
Legend::Entries legendOfKinds(double opacity = 1);

}  // namespace stagescope
