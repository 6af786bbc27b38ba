#include "views/pages/tuning/advice_page.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QPushButton>
#include <QSplitter>

#include "model/advice/patching.h"
#include "model/run/spelling.h"
#include "views/dialogs/rewrite_dialog.h"
#include "views/dialogs/tune_dialog.h"
#include "views/pages/tuning/finding_pane.h"
#include "views/widgets/plain_text.h"

namespace stagescope {
namespace {

QPushButton* makeButton(const char* name, const QString& text, const QString& tip, const QKeySequence& keys) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setToolTip(tip + " (" + keys.toString() + ")");
    button->addAction(text, keys, button, &QPushButton::click);
    return button;
}

}  // namespace

AdvicePage::AdvicePage(Session& session, const PageKind& kind)
    : Page(session, kind),
      coverage_(plainLabel()),
      small_(new QCheckBox("Small findings")),
      rewrite_(makeButton("previewRewrites", "Preview rewrites…",
                          "Show the edits that are certain to be safe, before any is made",
                          Qt::CTRL | Qt::SHIFT | Qt::Key_R)),
      apply_(makeButton("applyPatch", "Apply", "Make this patch's change in your file, with no trial",
                        Qt::CTRL | Qt::Key_Return)),
      tune_(makeTuneButton(session)),
      undo_(makeButton("undoPatch", "Undo", "Take back the latest patch", QKeySequence::Undo)),
      finding_(new FindingPane),
      source_(new SourcePane(session)) {
    coverage_->setObjectName("coverage");
    coverage_->setWordWrap(true);
    small_->setObjectName("smallFindings");
    small_->setToolTip("Also list the findings that would save little");
    apply_->setEnabled(false);
    undo_->setEnabled(false);
    connect(small_, &QCheckBox::toggled, this, &AdvicePage::refill);
    connect(rewrite_, &QPushButton::clicked, this, &AdvicePage::previewRewrites);
    connect(apply_, &QPushButton::clicked, this, &AdvicePage::apply);
    connect(undo_, &QPushButton::clicked, this, &AdvicePage::undo);
    connect(&session, &Session::runChanged, this, [this] { outcome_.clear(); });
    makeMainTable("Advice, by estimated saving")->addControl(small_);
    mainTable()->addControl(rewrite_);
    mainTable()->addControl(tune_);
    mainTable()->setFitsRows();
    finding_->addControl(apply_);
    finding_->addControl(undo_);
    setDetails({finding_, source_});

    auto* body = new QWidget;
    auto* layout = new QVBoxLayout(body);
    layout->setContentsMargins({});
    layout->addWidget(coverage_);
    layout->addWidget(
        split(Qt::Vertical, {{mainTable(), 2}, {split(Qt::Horizontal, {{finding_, 1}, {source_, 1}}), 3}}),
        1);
    setBody(body);
}

void AdvicePage::fill() {
    const Run& run = *session().scope()->run;
    rewrite_->setVisible(tally::hasCallsOf(libraries::daffodil, run));
    for (QWidget* part : std::initializer_list<QWidget*>{source_, apply_, undo_})
        part->setVisible(run.has(topics::tableCalls) || run.has(topics::recordings));
    tune_->setVisible(!run.recordings.empty());
    apply_->setEnabled(false);
    const auto listed = small_->isChecked() ? advice::Listed::All : advice::Listed::Worthwhile;
    mainTable()->load(
        [advice = session().advice(), listed] { return advice::adviceTable(advice(), listed); });
    summing_.start(
        [advice = session().advice(), listed](Progress&) { return advice::coverageOf(advice(), listed); },
        [this](const std::string& coverage) {
            coverage_->setText((outcome_ + " " + qtText(coverage)).trimmed());
            coverage_->setVisible(!coverage_->text().isEmpty());
        },
        [this](const QString& sentence) { coverage_->setText(sentence); });
}

void AdvicePage::fillDetails(const std::string& /*key*/) {
    const Table& findings = *mainTable()->arrangement().table;
    const RowIndex row = *mainTable()->currentRow();
    const std::string_view cause = textOf(findings.at(row, "cause"));
    const std::string site(cause.empty() ? textOf(findings.at(row, "site")) : cause);
    finding_->setTitle("Finding: " + qtText(textOf(findings.at(row, "rule"))));
    finding_->explain(advice::explanationOf(findings, row));
    apply_->setEnabled(!isAbsent(findings.at(row, "patch")) && !editing_.running());
    if (parseSite(site).line == 0) return source_->clear("A trace does not say which line made a call.");
    source_->showSite(site);
}

void AdvicePage::apply() {
    const std::optional<std::string> id = mainTable()->currentKey();
    if (!id) return;
    apply_->setEnabled(false);
    editing_.start(
        [advice = session().advice(), id](Progress&) {
            // The findings do not outlast the edit, so only the files are kept.
            const auto patching = std::make_shared<const advice::Patching>(
                advice::Patching{advice::patching(advice(), advice::pick(advice(), {*id}, true)).files});
            patching->write();
            return PatchingPtr(patching);
        },
        [this](const PatchingPtr& patching) {
            applied_.push_back(patching);
            finishEdit("Patched " + qtText(patching->files.front().path.filename().native()) + ".");
        },
        [this](const QString& sentence) { finishEdit(sentence); });
}

void AdvicePage::undo() {
    try {
        optimize::undoFiles(applied_.back()->files);
    } catch (const Failure& failure) {
        return finishEdit(failure.what());
    }
    const QString file = qtText(applied_.back()->files.front().path.filename().native());
    applied_.pop_back();
    finishEdit("Took back the patch of " + file + ".");
}

void AdvicePage::finishEdit(const QString& sentence) {
    outcome_ = sentence;
    undo_->setEnabled(!applied_.empty());
    session().readSourcesAgain();
}

void AdvicePage::previewRewrites() {
    auto* dialog = new RewriteDialog(session().scope(), session().sources(), session().advice(), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &RewriteDialog::applied, &session(), &Session::readSourcesAgain);
    connect(dialog, &QDialog::accepted, this, [this] { emit session().linkFollowed("record", {}); });
    dialog->open();
}

}  // namespace stagescope
