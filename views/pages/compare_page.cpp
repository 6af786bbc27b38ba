#include "views/pages/compare_page.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QSplitter>
#include <QVBoxLayout>

#include "model/compare/stages.h"
#include "model/table/units.h"
#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {
namespace {

constexpr int nameRole = Qt::UserRole;
constexpr int additiveRole = Qt::UserRole + 1;
constexpr std::size_t chartedRows = 8;

std::string chosen(const QComboBox* box) {
    return box->currentData(nameRole).toString().toStdString();
}

}  // namespace

ComparePage::ComparePage(Session& session, const PageKind& kind)
    : Page(session, kind),
      rows_(new QComboBox),
      metric_(new QComboBox),
      asShare_(new QCheckBox("As a s&hare of the stage")),
      stages_(new QListWidget),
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
    connect(stages_, &QListWidget::itemChanged, this, &ComparePage::refill);
    connect(mainTable(), &TablePanel::arranged, this, &ComparePage::drawChart);
    connect(chart_, &PlotPanel::barClicked, mainTable(), &TablePanel::reveal);
    connect(&session, &Session::runChanged, this, [this] {
        stages_->clear();
        listedRun_.reset();
    });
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
    add("Stages", "stages", stages_);
    QLabel* hint =
        plainLabel("Tick two stages for their difference and ratio. A dash means absent from the stage.");
    hint->setWordWrap(true);
    hint->setForegroundRole(QPalette::PlaceholderText);
    layout->addWidget(hint);
    return controls;
}

void ComparePage::listStages() {
    QSet<QString> unticked;
    for (int i = 0; i < stages_->count(); ++i) {
        if (stages_->item(i)->checkState() != Qt::Checked)
            unticked << stages_->item(i)->data(nameRole).toString();
    }
    stages_->clear();
    for (const std::string& stage : listedRun_->stages) {
        auto* item =
            new QListWidgetItem(theme::swatch(session().stageColour(stage)), qtText(stageLabel(stage)));
        item->setData(nameRole, qtText(stage));
        item->setCheckState(unticked.contains(qtText(stage)) ? Qt::Unchecked : Qt::Checked);
        stages_->addItem(item);
    }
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
        listStages();
        const QVariant view = rows_->currentData();
        rows_->clear();
        for (const View& candidate : allViews()) {
            if (!candidate.leading.empty() && candidate.appliesTo(*listedRun_))
                rows_->addItem(qtText(candidate.title), qtText(candidate.name));
        }
        rows_->setCurrentIndex(std::max(0, rows_->findData(view)));
        if (rows_->currentData() != view) listMetrics();
    }
    asShare_->setEnabled(metric_->currentData(additiveRole).toBool());
    StageComparison comparison{chosen(rows_), chosen(metric_),
                               asShare_->isEnabled() && asShare_->isChecked()};
    for (int i = 0; i < stages_->count(); ++i) {
        if (stages_->item(i)->checkState() == Qt::Checked) comparison.stages.push_back(listedRun_->stages[i]);
    }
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
    chart_->load([arrangement = mainTable()->arrangement()] {
        const RowOrder& shown = *arrangement.shown;
        const RowOrder first(shown.begin(), shown.begin() + std::min(shown.size(), chartedRows));
        std::vector<std::string> columns;
        for (const Column& column : arrangement.table->columns()) {
            if (column.key || column.stage) columns.push_back(column.name);
        }
        Table chart = withColumns(subtable(*arrangement.table, first), columns);
        chart.whyEmpty = "The table has no rows.";
        return chart;
    });
}

}  // namespace stagescope
