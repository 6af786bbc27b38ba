#include "views/pages/page.h"

#include <QPushButton>
#include <QSettings>
#include <QSplitter>
#include <QVBoxLayout>

#include "model/queries/views.h"
#include "model/run/recorded/figures.h"

namespace stagescope {

Page::Page(Session& session, const PageKind& kind) : session_(session), kind_(kind) {
    setObjectName(kind.name);
    connect(&session, &Session::scopeChanged, this, &Page::refill);
    connect(&session, &Session::runChanged, this, [this] {
        for (TablePanel* table : findChildren<TablePanel*>()) table->forget();
        for (Plot* plot : findChildren<Plot*>()) plot->clear({});
    });
    connect(&session, &Session::filterChanged, this, [this] {
        if (!isVisible()) return;
        for (TablePanel* table : filteredTables_) table->setFilter(session_.filter());
    });
}

bool Page::applies() const {
    if (!session_.scope()) return false;
    const auto view = std::ranges::find(allViews(), kind_.name.toStdString(), &View::name);
    const Topic* needs = view == allViews().end() ? kind_.needs : view->needs;
    return !needs || session_.scope()->run->has(*needs);
}

bool Page::hasCallPaths() const {
    return recording::hasAllCallPaths(*session_.scope());
}

void Page::reveal(const std::string& key) {
    if (mainTable_) mainTable_->reveal(key);
}

std::optional<std::string> Page::currentKey() const {
    return mainTable_ ? mainTable_->currentKey() : std::nullopt;
}

void Page::refill() {
    stale_ = true;
    if (isVisible()) showEvent(nullptr);
}

void Page::showEvent(QShowEvent* /*event*/) {
    for (TablePanel* table : filteredTables_) table->setFilter(session_.filter());
    if (session_.scope() && std::exchange(stale_, false)) fill();
}

TablePanel* Page::makeMainTable(const QString& title) {
    mainTable_ = new TablePanel(session_, "main", title);
    setFocusProxy(mainTable_);
    followFilter(mainTable_);
    connect(mainTable_, &TablePanel::currentChanged, this, &Page::currentRowChanged);
    connect(mainTable_, &TablePanel::revealIsFiltered, this, [this] { session_.setFilter({}); });
    return mainTable_;
}

void Page::followFilter(TablePanel* table) {
    filteredTables_.push_back(table);
}

TablePanel* Page::makeLinkTable(const QString& name, const QString& title) {
    auto* table = new TablePanel(session_, name, title);
    table->setFollowsLinks(true);
    return table;
}

QPushButton* Page::makeEventsButton(const std::function<io::Focus(const std::string&)>& focusOf) {
    auto* button = new QPushButton("Show events");
    button->setObjectName("showEvents");
    button->setToolTip("The raw events behind the selected row (Ctrl+D)");
    button->addAction("Show events", Qt::CTRL | Qt::Key_D, button, &QPushButton::click);
    connect(button, &QPushButton::clicked, this, [this, focusOf] {
        if (const auto key = mainTable_->currentKey())
            emit session_.linkFollowed("events", focusOf(*key).key());
    });
    return button;
}

PlotPanel* Page::makePlot(const QString& name, const QString& title, const PlotStyle& style) {
    return new PlotPanel(session_, name, title, style);
}

void Page::setDetails(std::vector<Pane*> panes) {
    details_ = std::move(panes);
}

void Page::currentRowChanged() {
    if (const auto key = mainTable_->currentKey(); key && session_.scope()) return fillDetails(*key);
    for (Pane* pane : details_) {
        pane->setTitle(pane->title().section(':', 0, 0));
        pane->clear("No row is selected.");
    }
}

QSplitter* Page::split(Qt::Orientation orientation, const std::vector<std::pair<QWidget*, int>>& panes) {
    auto* splitter = new QSplitter(orientation);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(8);
    QList<int> sizes;
    for (const auto& [pane, share] : panes) {
        splitter->addWidget(pane);
        sizes << share * 1000;
    }
    splitter->setSizes(sizes);
    const QString setting = QString("layout/%1-%2-%3").arg(objectName()).arg(splitters_++).arg(panes.size());
    splitter->restoreState(QSettings().value(setting).toByteArray());
    connect(splitter, &QSplitter::splitterMoved, this,
            [=] { QSettings().setValue(setting, splitter->saveState()); });
    return splitter;
}

void Page::setBody(QWidget* body) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 2);
    layout->addWidget(body);
}

std::function<Table()> Page::withScope(Builder build) const {
    return [scope = session_.scope(), build = std::move(build)] {
        Table table = build(*scope);
        if (table.rowCount() == 0 && !scope->selection.unticked.empty() && scope->processes.empty())
            table.whyEmpty = "No process is ticked.";
        return table;
    };
}

std::function<Table()> Page::ofView(std::string_view name) const {
    return withScope(findView(name).build);
}

std::function<Table()> Page::ofGrouping(std::string_view name) const {
    const View& view = findView(kind_.name.toStdString());
    const auto grouping = std::ranges::find(view.groupings, name, &Grouping::name);
    if (grouping == view.groupings.end()) return withScope(view.build);
    return withScope([build = grouping->build, sources = session_.sources()](const Scope& scope) {
        return build(scope, sources);
    });
}

}  // namespace stagescope
