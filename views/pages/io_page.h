#pragma once

#include "model/io/process_tables.h"
#include "views/page.h"

class QComboBox;

namespace stagescope {

/// A view of traces: its table above, details of the current row below, and a way from each to the events.
class IoPage : public Page {
public:
    static Page* calls(Session& session);
    static Page* files(Session& session);
    static Page* callers(Session& session);
    static Page* sizes(Session& session);

protected:
    void fill() override;
    void fillDetails(const std::string& key) override;

private:
    using Field = std::optional<std::string> io::Focus::*;
    using Detail = Table (*)(const io::Profile&, const io::Focus&);

    IoPage(Session& session, const QString& view, const QString& title, const QString& heading, Field field);
    TablePanel* addTable(const QString& name, const QString& title, Detail build,
                         const std::vector<std::string>& columns);
    PlotPanel* addPlot(const QString& name, const QString& title, Detail build);
    [[nodiscard]] io::Focus focusOf(const std::string& key) const;

    Field field_;
    QComboBox* grouping_ = nullptr;
    PlotPanel* overallPlot_ = nullptr;
    std::vector<Pane*> panes_;
    std::vector<std::function<void(const io::Focus&)>> fillers_;
};

}  // namespace stagescope
