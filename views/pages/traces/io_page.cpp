#include "views/pages/traces/io_page.h"

#include <QComboBox>
#include <QPushButton>
#include <QSplitter>

#include "model/io/call_tables.h"
#include "model/io/figures.h"

namespace stagescope {
namespace {

const std::vector<std::string> ofCalls = {"name", "calls", "seconds", "bytes", "failures"};
const std::vector<std::string> ofFiles = {"file", "calls", "seconds", "bytes"};

}  // namespace

IoPage::IoPage(Session& session, const PageKind& kind, const QString& heading, Field field)
    : Page(session, kind), field_(field) {
    makeMainTable(heading)->addControl(
        makeEventsButton([this](const std::string& key) { return focusOf(key); }));
}

io::Focus IoPage::focusOf(const std::string& key) const {
    io::Focus focus;
    focus.*field_ = key;
    return focus;
}

TablePanel* IoPage::addTable(const QString& name, const QString& title, Detail build,
                             const std::vector<std::string>& columns) {
    TablePanel* table = makeLinkTable(name, title);
    fillers_.emplace_back([=, this](const io::Focus& focus) {
        table->load(withScope([=](const Scope& scope) {
            Table narrowed = withColumns(build(io::tracesOf(scope), focus), columns);
            if (!narrowed.defaultSort.column) narrowed.sortByDefault("seconds");
            return narrowed;
        }));
    });
    panes_.push_back(table);
    setDetails(panes_);
    return table;
}

PlotPanel* IoPage::addPlot(const QString& name, const QString& title, Detail build) {
    PlotPanel* plot = makePlot(name, title, {.horizontal = true, .logarithmic = true, .valueTitle = "Calls"});
    fillers_.emplace_back([=, this](const io::Focus& focus) {
        plot->load(withScope([=](const Scope& scope) { return build(io::tracesOf(scope), focus); }));
    });
    panes_.push_back(plot);
    setDetails(panes_);
    return plot;
}

Page* IoPage::calls(Session& session, const PageKind& kind) {
    auto* page = new IoPage(session, kind, "Traced calls", &io::Focus::operation);
    page->setBody(page->split(
        Qt::Vertical,
        {{page->mainTable(), 1},
         {page->split(Qt::Horizontal,
                      {{page->addTable("files", "Files", io::filesTable, ofFiles), 2},
                       {page->addPlot("durations", "Calls by duration", io::durationHistogram), 1},
                       {page->addPlot("sizes", "Calls by size", io::sizeHistogram), 1}}),
          1}}));
    return page;
}

Page* IoPage::files(Session& session, const PageKind& kind) {
    auto* page = new IoPage(session, kind, "Files", &io::Focus::file);
    page->grouping_ = new QComboBox;
    page->grouping_->setObjectName("grouping");
    page->grouping_->setAccessibleName("Grouping");
    page->grouping_->addItems({"Python's own as one", "Every file", "By folder"});
    connect(page->grouping_, &QComboBox::currentIndexChanged, page, &IoPage::refill);
    page->mainTable()->addControl(page->grouping_);
    page->setBody(page->split(
        Qt::Vertical,
        {{page->mainTable(), 3},
         {page->split(
              Qt::Horizontal,
              {{page->addTable("operations", "Operations on it", io::callsTable, ofCalls), 1},
               {page->addTable("processes", "Processes that used it", io::processesTable,
                               {"pid", "stage", "io_calls", "io_seconds", "bytes_read", "bytes_written"}),
                1}}),
          2}}));
    return page;
}

Page* IoPage::callers(Session& session, const PageKind& kind) {
    auto* page = new IoPage(session, kind, "The program's functions that made I/O calls", &io::Focus::caller);
    page->setBody(page->split(
        Qt::Vertical,
        {{page->mainTable(), 1},
         {page->split(Qt::Horizontal,
                      {{page->addTable("operations", "Its I/O calls", io::callsTable, ofCalls), 2},
                       {page->addTable("files", "Its files", io::filesTable, ofFiles), 3}}),
          1}}));
    return page;
}

Page* IoPage::sizes(Session& session, const PageKind& kind) {
    auto* page = new IoPage(session, kind, "Reads and writes by their size", &io::Focus::sizeBand);
    page->overallPlot_ =
        page->makePlot("sizes", "Calls by size", {.logarithmic = true, .valueTitle = "Calls"});
    // The bands are in order of size, and the first is often empty. So a newly opened run starts on the band
    // that took most time.
    connect(page->mainTable(), &TablePanel::arranged, page,
            [page, &session, opened = std::vector<Path>()]() mutable {
                if (std::exchange(opened, session.request().paths) == session.request().paths) return;
                const Table& bands = *page->mainTable()->arrangement().table;
                const RowOrder byTime = sortedRows(bands, {bands.column("seconds"), true});
                if (!byTime.empty()) page->reveal(std::string(bands.key(byTime.front())));
            });
    connect(page->overallPlot_, &PlotPanel::barClicked, page->mainTable(), &TablePanel::reveal);
    page->setBody(page->split(
        Qt::Vertical, {{page->mainTable(), 1},
                       {page->split(Qt::Horizontal,
                                    {{page->addTable("operations", "Calls of this size", io::callsInSizeBand,
                                                     {"name", "calls", "seconds", "bytes"}),
                                      1},
                                     {page->overallPlot_, 2}}),
                        1}}));
    return page;
}

void IoPage::fill() {
    mainTable()->load(
        ofGrouping(grouping_ ? std::array{"python", "", "folder"}.at(grouping_->currentIndex()) : ""));
    if (overallPlot_)
        overallPlot_->load(
            withScope([](const Scope& scope) { return io::sizeHistogram(io::tracesOf(scope), {}); }));
}

void IoPage::fillDetails(const std::string& key) {
    for (const auto& filler : fillers_) filler(focusOf(key));
}

}  // namespace stagescope
