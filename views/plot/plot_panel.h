// Draws a Table as bars.
#pragma once

#include <QColor>

#include "model/table/table.h"
#include "views/plot/plot.h"
#include "views/session/job.h"

namespace stagescope {

class BarPlot;
class Session;

struct PlotStyle {
    bool horizontal = false;
    bool stacked = false;
    bool logarithmic = false;
    bool isOfKinds = false;  // the columns are kinds of time, and have their colours
    QString categoryTitle;
    QString valueTitle;
};

/// A bar chart of a Table: a group for each row, named by its key columns, and a bar for each column of
/// figures.
class PlotPanel : public Plot {
    Q_OBJECT

public:
    PlotPanel(const Session& session, const QString& name, const QString& title, PlotStyle style);

    void load(std::function<Table()> build);
    void clear(const QString& reason) override;
    void setLogarithmic(bool logarithmic);
    void setStacked(bool stacked) { style_.stacked = stacked; }

    /// Null while there is nothing to draw.
    [[nodiscard]] const TablePtr& table() const { return table_; }

    /// Where a bar is, within this widget.
    [[nodiscard]] QPoint barPosition(RowIndex row, std::size_t column) const;

    [[nodiscard]] QSize pictureSize() const override;

signals:
    void barClicked(const std::string& rowKey);

protected:
    void paintPicture(QPaintDevice& device, const Preparation& prepare) const override;

private:
    BarPlot* plot_;
    PlotStyle style_;
    TablePtr table_;
    Job job_;
};

}  // namespace stagescope
