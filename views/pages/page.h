// What all pages have in common.
#pragma once

#include <QWidget>

#include "model/io/traces.h"
#include "model/run/tally/table_calls.h"
#include "views/pages/page_list.h"
#include "views/plot/plot_panel.h"
#include "views/session/session.h"
#include "views/table/table_panel.h"

class QPushButton;
class QSplitter;

namespace stagescope {

/// One page of the window. It is filled when it is shown, so that hidden pages cost nothing.
class Page : public QWidget {
    Q_OBJECT

public:
    Page(Session& session, const PageKind& kind);

    [[nodiscard]] const PageKind& kind() const { return kind_; }
    [[nodiscard]] const QString& title() const { return kind_.title; }
    [[nodiscard]] TablePanel* mainTable() const { return mainTable_; }

    /// A page with nothing to show for a run is hidden.
    [[nodiscard]] virtual bool applies() const;
    [[nodiscard]] virtual bool followsStageSelector() const { return true; }

    [[nodiscard]] virtual bool followsFilter() const { return !filteredTables_.empty(); }

    virtual void reveal(const std::string& key);

    /// What reveal() needs to bring the user back here.
    [[nodiscard]] virtual std::optional<std::string> currentKey() const;

    /// For a page whose main list is not a TablePanel: builds it for an export, off the UI thread.
    [[nodiscard]] virtual std::function<Table()> listToExport() const { return {}; }

protected:
    using Builder = std::function<Table(const Scope&)>;

    /// Called when the page is visible and the scope is new.
    virtual void fill() = 0;

    /// Called when the main table has a new current row, or new figures for it.
    virtual void fillDetails(const std::string& /*key*/) {}

    /// The table that the filter, links and history act on.
    TablePanel* makeMainTable(const QString& title);
    /// A table whose rows lead to other pages.
    TablePanel* makeLinkTable(const QString& name, const QString& title);
    /// A button that leads from the main table's current row to its events.
    QPushButton* makeEventsButton(const std::function<io::Focus(const std::string& key)>& focusOf);
    PlotPanel* makePlot(const QString& name, const QString& title, const PlotStyle& style);

    /// Marks the panes that describe the main table's current row.
    void setDetails(std::vector<Pane*> panes);
    void followFilter(TablePanel* table);

    /// A splitter that remembers where the user put it. Each pane comes with its share of the room.
    QSplitter* split(Qt::Orientation orientation, const std::vector<std::pair<QWidget*, int>>& panes);
    void setBody(QWidget* body);

    /// Binds a builder to the current scope, to be run off the UI thread.
    [[nodiscard]] std::function<Table()> withScope(Builder build) const;

    /// Binds a function of the profile and some arguments.
    template <class Function, class... Arguments>
    [[nodiscard]] std::function<Table()> ofTableCalls(Function function,
                                                      const Arguments&... arguments) const {
        return withScope(
            [=](const Scope& scope) { return function(tally::tableCallsOf(scope), arguments...); });
    }

    [[nodiscard]] std::function<Table()> ofView(std::string_view name) const;
    /// The view of this page's name, in its grouping of that name, or flat if there is none.
    [[nodiscard]] std::function<Table()> ofGrouping(std::string_view name) const;
    [[nodiscard]] Session& session() const { return session_; }

    /// Whether the callers of all the scope's table calls are known.
    [[nodiscard]] bool hasCallPaths() const;

    /// Fills the page again, now or when it is next shown.
    void refill();
    void showEvent(QShowEvent* event) override;

private:
    void currentRowChanged();

    Session& session_;
    const PageKind& kind_;
    TablePanel* mainTable_ = nullptr;
    std::vector<Pane*> details_;
    std::vector<TablePanel*> filteredTables_;
    int splitters_ = 0;
    bool stale_ = true;
};

}  // namespace stagescope
