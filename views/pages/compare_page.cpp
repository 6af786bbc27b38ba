#include "views/pages/compare_page.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QSplitter>
#include <QVBoxLayout>

#include "model/compare/stages.h"
#include "views/widgets/plain_text.h"

namespace stagescope {
namespace {

constexpr int nameRole = Qt::UserRole;
constexpr int additiveRole = Qt::UserRole + 1;

std::string chosen(const QComboBox* box) {
    return box->currentData(nameRole).toString().toStdString();
}

}  // namespace

ComparePage::ComparePage(Session& session, const PageKind& kind)
    : Page(session, kind),
      rows_(new QComboBox),
      metric_(new QComboBox),
      asShare_(new QCheckBox("As a s&hare of the stage")),
      stages_(new StagePicker(session, "Stages")),
      chart_(makePlot("chart", "Top rows, stage by stage", {.horizontal = true})) {
    makeMainTable("Stages side by side")->setFollowsLinks(true);
    setBody(split(Qt::Horizontal,
                  {{makeControls(), 1}, {split(Qt::Vertical, {{mainTable(), 1}, {chart_, 1}}), 6}}));
    connect(rows_, &QComboBox::activated, this, [this] {
        listMetrics();
        refill();
    });
    connect(metric_, &QComboBox::activated, this, &ComparePage::refill);
    connect(asShare_, &QCheckBox::toggled, this, &ComparePage::refill);
    connect(stages_, &StagePicker::changed, this, &ComparePage::refill);
    connect(mainTable(), &TablePanel::arranged, this, &ComparePage::drawChart);
    connect(mainTable(), &TablePanel::currentChanged, this, &ComparePage::drawChart);
    connect(chart_, &PlotPanel::barClicked, this, [this](const std::string& key) {
        if (mainTable()->arrangement().table->findRow(key)) mainTable()->reveal(key);
    });
    connect(&session, &Session::runChanged, this, [this] { listedRun_.reset(); });
}

QWidget* ComparePage::makeControls() {
    auto* controls = new QWidget;
    auto* layout = new QVBoxLayout(controls);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(4);
    const auto add = [&](const QString& title, const QString& name, QWidget* control) {
        control->setObjectName(name);
        control->setAccessibleName(title);
        layout->addWidget(paneTitle(title));
        layout->addWidget(control);
    };
    add("Rows", "rows", rows_);
    add("Metric", "metric", metric_);
    asShare_->setObjectName("asShare");
    layout->addWidget(asShare_);
    layout->addWidget(stages_, 1);
    QLabel* hint =
        plainLabel("Tick two stages for their difference and ratio. A dash means absent from the stage.");
    hint->setWordWrap(true);
    hint->setForegroundRole(QPalette::PlaceholderText);
    layout->addWidget(hint);
    return controls;
}

void ComparePage::listMetrics() {
    const View& view = findView(chosen(rows_));
    metric_->clear();
    for (const Column& column : metricsOf(view, listedRun_)) {
        if (column.detail) continue;
        metric_->addItem(qtText(column.title), qtText(column.name));
        metric_->setItemData(metric_->count() - 1, column.additive, additiveRole);
    }
    metric_->setCurrentIndex(metric_->findData(qtText(leadingMetricOf(view, listedRun_))));
}

void ComparePage::fill() {
    if (listedRun_ != session().scope()->run) {
        listedRun_ = session().scope()->run;
        stages_->refresh();
        const QVariant view = rows_->currentData();
        rows_->clear();
        for (const View& candidate : allViews()) {
            if (!candidate.leading.empty() && candidate.appliesTo(*listedRun_))
                rows_->addItem(qtText(candidate.title), qtText(candidate.name));
        }
        rows_->setCurrentIndex(std::max(0, rows_->findData(rows_->findData(view) < 0 ? "methods" : view)));
        if (rows_->currentData() != view) listMetrics();
    }
    asShare_->setEnabled(metric_->currentData(additiveRole).toBool());
    StageComparison comparison{chosen(rows_), chosen(metric_), asShare_->isEnabled() && asShare_->isChecked(),
                               stages_->ticked()};
    if (comparison.stages.empty()) {
        mainTable()->clear("Tick a stage to compare.");
        chart_->clear("Tick a stage to compare.");
        return;
    }
    mainTable()->setTitle(
        QString("%1 in each stage%2").arg(metric_->currentText(), comparison.asShare ? ", as a share" : ""));
    mainTable()->load(
        withScope([comparison](const Scope& scope) { return compareStages(scope, comparison); }));
}

void ComparePage::drawChart() {
    const Arrangement& arrangement = mainTable()->arrangement();
    if (!arrangement.table) return;
    const auto current = mainTable()->currentRow();
    chart_->setTitle(current && hasTooManyStagesToPlot(*arrangement.table)
                         ? "The selected row, in the stages where it is largest"
                         : "Top rows, stage by stage");
    chart_->load(
        [arrangement, current] { return comparisonChart(*arrangement.table, *arrangement.shown, current); });
}

}  // namespace stagescope
