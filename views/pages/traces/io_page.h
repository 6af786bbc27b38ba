// The four pages that show a view of traces.
#pragma once

#include "model/io/process_tables.h"
#include "views/pages/page.h"

class QComboBox;

namespace stagescope {

/// A view of traces: its table above, details of the current row below, and a way from each to the events.
class IoPage : public Page {
public:
    static Page* calls(Session& session, const PageKind& kind);
    static Page* files(Session& session, const PageKind& kind);
    static Page* callers(Session& session, const PageKind& kind);
    static Page* sizes(Session& session, const PageKind& kind);

protected:
    void fill() override;
    void fillDetails(const std::string& key) override;

private:
    using Field = std::optional<std::string> io::Focus::*;
    using Detail = Table (*)(const io::Traces&, const io::Focus&);

    IoPage(Session& session, const PageKind& kind, const QString& heading, Field field);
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
