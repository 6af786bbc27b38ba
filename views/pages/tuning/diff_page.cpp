#include "views/pages/tuning/diff_page.h"

#include <QComboBox>
#include <QLabel>
#include <QSplitter>
#include <QVBoxLayout>

#include "model/base/text.h"
#include "model/report/diff_report.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

DiffPage::DiffPage(Session& session, const PageKind& kind)
    : Page(session, kind),
      summary_(plainLabel()),
      view_(new QComboBox),
      stages_(makeLinkTable("stages", "Stages")),
      source_(new SourcePane(session, Margin::TimeOfWholeRun)) {
    summary_->setObjectName("diffSummary");
    summary_->setWordWrap(true);
    summary_->setMargin(2);
    summary_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
    view_->setObjectName("diffView");
    view_->setAccessibleName("Rows to compare");
    view_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(view_, &QComboBox::activated, this, &DiffPage::refill);
    makeMainTable("Largest changes")->addControl(view_);
    stages_->setFitsRows();
    setDetails({source_});
    setBody(split(Qt::Vertical, {{stages_, 5}, {mainTable(), 9}, {source_, 6}}));
    static_cast<QVBoxLayout*>(layout())->insertWidget(0, summary_);
}

void DiffPage::listViews() {
    const QVariant chosen = view_->count() > 0 ? view_->currentData() : "sites";
    view_->clear();
    for (const View* view : diffableViews(*session().baseline(), *session().scope()->run)) {
        if (view->name != "stages") view_->addItem(qtText(view->title), qtText(view->name));
    }
    view_->setCurrentIndex(std::max(0, view_->findData(view_->findData(chosen) < 0 ? "lines" : chosen)));
}

void DiffPage::fill() {
    if (!applies()) return;
    listViews();
    const auto diff = session().diff();
    const std::string view = view_->currentData().toString().toStdString();
    source_->setVisible(findView(view).lines.leadsKey());
    const Run& before = *session().baseline();
    const Run& after = *session().scope()->run;
    const auto nameOf = [&](const Run& run) {
        return before.title() == after.title()
                   ? (run.folder().parent_path().filename() / run.title()).string()
                   : run.title();
    };
    stages_->setTitle(qtText("Stages: " + nameOf(after) + " against the baseline " + nameOf(before)));
    stages_->load([diff] { return DiffOverview(diff()).stagesInBrief(); });
    mainTable()->load([diff, view] { return diff().table(view); });
    const QString note = session().selection().interval
                             ? "The range of time does not apply here: whole runs are compared.\n"
                             : "";
    const auto say = [this, note](const QString& text) { summary_->setText(note + text); };
    if (summary_->text().isEmpty()) say("Comparing…");
    summarising_.start([diff](Progress&) { return qtText(joined(DiffOverview(diff()).sentences, "\n")); },
                       say, say);
}

void DiffPage::fillDetails(const std::string& key) {
    if (source_->isHidden()) return;
    const std::string site(keyNames(key).front());
    const bool gone = site.empty();
    const Cell& siteBefore = mainTable()->arrangement().table->at(*mainTable()->currentRow(), std::size_t{0});
    source_->showSite(gone ? std::string(textOf(siteBefore)) : site, gone);
}

}  // namespace stagescope
