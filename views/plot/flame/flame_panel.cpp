#include "views/plot/flame/flame_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLayout>
#include <QPainter>
#include <QPushButton>

#include "model/base/text.h"
#include "model/queries/stacks/flame_views.h"
#include "model/table/units.h"
#include "views/session/session.h"
#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {
namespace {

struct Built {
    FlamePicture picture;
    Flame::Id zoomed = Flame::root, selected = Flame::root;
};

/// Of all nodes, the one that worked most by itself; bottom-up, the first.
Flame::Id hottestOf(const Flame& flame) {
    const auto work = [&](const Flame::Node& node) {
        if (node.site == Costs::none) return 0.0;
        if (flame.options().isBottomUp) return node.depth == 1 ? node.total - node.waiting : 0.0;
        return std::max(0.0, node.self - node.waiting);
    };
    return std::ranges::max_element(flame.nodes(), {}, work) - flame.nodes().begin();
}

void keepPlace(Built& built, const Built& earlier) {
    const Flame& flame = *built.picture.flame;
    built.selected = hottestOf(flame);
    if (!earlier.picture.flame || earlier.picture.flame->options().isBottomUp != flame.options().isBottomUp)
        return;
    const std::vector<Flame::Id> now = earlier.picture.flame->counterpartsIn(flame);
    if (now[earlier.zoomed] != Costs::none) built.zoomed = now[earlier.zoomed];
    if (now[earlier.selected] != Costs::none) built.selected = now[earlier.selected];
}

bool hasMetric(const Run& run, const Metric& metric) {
    return std::ranges::count(run.metrics, metric.name(), &Metric::name) > 0;
}

}  // namespace

FlamePanel::FlamePanel(Session& session)
    : Plot("flame", "Flame graph"),
      session_(session),
      canvas_(new FlameCanvas),
      showAll_(new QPushButton("&Zoom out")),
      direction_(new QComboBox),
      metric_(new QComboBox),
      folds_(new QCheckBox("Fold &libraries")),
      byChange_(new QCheckBox("Colour by &change")),
      selection_(plainLabel()) {
    setContent(canvas_);
    const auto add = [this](QWidget* control, const QString& name, const QString& tip) {
        control->setObjectName(name);
        control->setAccessibleName(tip);
        control->setToolTip(tip);
        addControl(control);
    };
    add(showAll_, "zoomOut", "Show the whole graph (Home)");
    add(byChange_, "byChange", "Colour each bar by its change from the baseline");
    add(folds_, "foldLibraries", "Show a library only where your code enters it");
    add(direction_, "direction", "Start from the outermost callers, or from where the time went");
    add(metric_, "flameMetric", "What the width of a bar stands for");
    direction_->addItems({"Top-down", "Bottom-up"});
    metric_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    selection_->setObjectName("flameSelection");
    selection_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    layout()->addWidget(selection_);
    for (QCheckBox* box : {folds_, byChange_}) {
        box->setChecked(true);
        connect(box, &QCheckBox::clicked, this, &FlamePanel::load);
    }
    for (QComboBox* box : {direction_, metric_}) connect(box, &QComboBox::activated, this, &FlamePanel::load);
    connect(showAll_, &QPushButton::clicked, this, [this] { canvas_->zoomTo(Flame::root); });
    connect(canvas_, &FlameCanvas::zoomChanged, this,
            [this] { showAll_->setEnabled(canvas_->zoomed() != Flame::root); });
    connect(canvas_, &FlameCanvas::selectionChanged, this, &FlamePanel::showSelection);
}

void FlamePanel::listMetrics() {
    const QString chosen = metric_->currentText();
    metric_->clear();
    for (const Metric& metric : session_.scope()->run->metricsOf(topics::stacks))
        metric_->addItem(qtText(metric.marginTitle));
    metric_->setCurrentIndex(std::max(0, metric_->findText(chosen)));
}

void FlamePanel::load() {
    listMetrics();
    if (metric_->count() == 0) return clear("The run has no call stacks.");
    const ScopePtr scope = session_.scope();
    const FlameOptions options{scope->run->metricsOf(topics::stacks)[metric_->currentIndex()],
                               direction_->currentIndex() == 1, folds_->isChecked()};
    // A range of time means nothing in another run.
    const bool canCompare =
        session_.baseline() && hasMetric(*session_.baseline(), options.metric) && !scope->selection.interval;
    byChange_->setVisible(canCompare);
    searching_.cancel();
    building_.start(
        [scope, options, diff = canCompare && byChange_->isChecked() ? session_.diff() : nullptr,
         earlier = Built{canvas_->picture(), canvas_->zoomed(), canvas_->selected()}](Progress&) {
            Built built{{std::make_shared<const Flame>(scope->costs(), options)}};
            if (diff)
                built.picture.totalsBefore = std::make_shared<const std::vector<double>>(
                    totalsBefore(*built.picture.flame, Flame(diff().before.costs(), options)));
            keepPlace(built, earlier);
            return built;
        },
        [this](const Built& built) {
            if (built.picture.flame->nodes()[Flame::root].total <= 0)
                return clear("No sample of this kind is selected.");
            canvas_->present(built.picture, built.zoomed, built.selected);
            showContent();
            showSelection();
            search();
        },
        [this](const QString& sentence) { clear(sentence); });
}

void FlamePanel::search() {
    if (!flame() || building_.running()) return;
    const auto show = [this](std::shared_ptr<const Flame::Matches> matches) {
        FlamePicture picture = canvas_->picture();
        picture.matches = std::move(matches);
        canvas_->present(picture, canvas_->zoomed(), canvas_->selected());
        showHeading();
    };
    searching_.cancel();
    if (session_.filter().trimmed().isEmpty()) return show(nullptr);
    searching_.start([flame = flame(), words = session_.filter().toStdString()](
                         Progress&) { return std::make_shared<const Flame::Matches>(flame->search(words)); },
                     show, [this](const QString& sentence) { clear(sentence); });
}

void FlamePanel::showHeading() {
    const FlamePicture& picture = canvas_->picture();
    const QString title =
        picture.flame->options().metric.column.sampled ? "Flame graph (sampled)" : "Flame graph";
    setTitle(picture.matches ? QString("%1: %2 matches “%3”")
                                   .arg(title, qtText(formatShare(picture.matches->share)), session_.filter())
                             : title + ": double-click to zoom");
    Legend::Entries kinds = legendOfKinds(FlameCanvas::opacity);
    kinds.resize(placeOf(TimeKind::Queued));  // it and overhead have no frames
    setLegend(!picture.totalsBefore
                  ? kinds
                  : Legend::Entries{{"More than in the baseline", theme::faded(theme::cost(), 0.6)},
                                    {"Less", theme::faded(theme::saving(), 0.6)},
                                    {"About the same", theme::faded(theme::neutral(), 0.25)}});
}

void FlamePanel::showSelection() {
    selection_->setText(qtText(joined(canvas_->picture().describe(canvas_->selected()), " · ")));
    emit siteSelected(std::string(flame()->siteOf(canvas_->selected())));
}

void FlamePanel::clear(const QString& reason) {
    building_.cancel();
    searching_.cancel();
    canvas_->present({}, Flame::root, Flame::root);
    selection_->clear();
    setTitle("Flame graph");
    setLegend({});
    showWhyEmpty(reason);
    emit siteSelected({});
}

QSize FlamePanel::pictureSize() const {
    return flame() ? canvas_->wholeSize() : QSize();
}

void FlamePanel::paintPicture(QPaintDevice& device, const Preparation& prepare) const {
    QPainter painter(&device);
    prepare(painter);
    canvas_->paintRows(painter, 0, INT_MAX);
}

}  // namespace stagescope
