#include "views/dialogs/tune_dialog.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QSplitter>

#include "model/base/text.h"
#include "model/tune/pipeline.h"
#include "views/dialogs/candidate_list.h"
#include "views/dialogs/permission_question.h"
#include "views/record/run_folders.h"
#include "views/source/code_listing.h"
#include "views/widgets/plain_text.h"

namespace stagescope {
namespace {

bool holdsProof(const Path& folder) try {
    return std::ranges::any_of(readManifest(folder).recordings,
                               [](const StageEntry& one) { return one.proof.has_value(); });
} catch (const Failure&) {
    return false;
}

void startTuning(Session& session, QWidget* window) try {
    const Obstacles obstacles = tune::obstaclesTo(commandsOf(session.scope()->run->folder()), {}, false);
    if (!obstacles.firm.empty())
        return showError(window, "Nothing can be tried", qtText(obstacles.inWords()));
    askPermission(window, obstacles.questions, [&session, window](const QStringList& options) {
        (new TuneDialog(session, options, window))->open();
    });
} catch (const Failure& failure) {
    showError(window, "Nothing can be tried", failure.what());
}

}  // namespace

QPushButton* makeTuneButton(Session& session) {
    const QKeySequence keys(Qt::CTRL | Qt::SHIFT | Qt::Key_Return);
    auto* button = new QPushButton("Tune…");
    button->setObjectName("tune");
    button->setToolTip("Try every patch in rehearsals, and show those that are proven and gain (" +
                       keys.toString() + ")");
    button->addAction(button->text(), keys, button, &QPushButton::click);
    QObject::connect(button, &QPushButton::clicked, button,
                     [&session, button] { startTuning(session, button->window()); });
    return button;
}

TuneDialog::TuneDialog(Session& session, const QStringList& permissions, QWidget* parent)
    : QDialog(parent),
      session_(session),
      before_(session.scope()->run),
      permissions_(permissions),
      verdict_(paneTitle("Trying the candidates…")),
      details_(plainLabel("Reading the run.")),
      note_(plainLabel()),
      busy_(new QProgressBar),
      candidates_(new CandidateList),
      diff_(new CodeText(Highlighter::Language::Diff)) {
    setObjectName("tuneDialog");
    setWindowTitle("Tune");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(960, 680);
    QFont large = verdict_->font();
    large.setPointSizeF(1.3 * large.pointSizeF());
    verdict_->setFont(large);
    for (QLabel* label : {verdict_, details_, note_}) label->setWordWrap(true);
    details_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    busy_->setRange(0, 0);
    busy_->setMaximumHeight(6);
    diff_->setObjectName("diff");
    diff_->setAccessibleName("The edits, as a diff");
    diff_->setPlaceholderText("No edit is proven yet.");
    auto* buttons = new QDialogButtonBox;
    const auto addButton = [&](const char* name, const QString& text, const std::function<void()>& action) {
        QPushButton* button = buttons->addButton(text, QDialogButtonBox::ActionRole);
        button->setObjectName(name);
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, action);
        return button;
    };
    apply_ = addButton("applyTuned", "&Apply", [this] { edit(true); });
    undo_ = addButton("undoTuned", "&Undo", [this] { edit(false); });
    compare_ = addButton("compareTuned", "&Record and compare", [this] { compare(); });
    compare_->setToolTip("Rehearse the edited code into a new run, and open that beside this one");
    close_ = addButton("stopTuning", {}, [this] { runner_.running() ? runner_.interrupt() : reject(); });
    auto* panes = new QSplitter(Qt::Vertical);
    panes->addWidget(candidates_);
    panes->addWidget(diff_);
    panes->setSizes({200, 360});
    auto* layout = new QVBoxLayout(this);
    for (QWidget* part : std::initializer_list<QWidget*>{verdict_, details_, busy_, panes, note_, buttons})
        layout->addWidget(part, part == panes ? 1 : 0);

    connect(candidates_, &CandidateList::ticksChanged, this, &TuneDialog::showChoice);
    connect(&polling_, &QTimer::timeout, this, &TuneDialog::readState);
    connect(&runner_, &StageRunner::output, this, [this](const QString& text) {
        printed_ = (printed_ + text).right(10'000);
        if (phase_ == Phase::Comparing) note_->setText(lastComplaint());
    });
    connect(&runner_, &StageRunner::finished, this,
            [this] { phase_ == Phase::Searching ? finishSearch() : finishComparing(); });
    enter(Phase::Searching);
    polling_.start(150);
    runner_.start({{.arguments = QStringList{"tune", qtText(before_->folder().native()), "--state",
                                             qtText((scratch_.path() / "state").native())} +
                                 permissions_}});
}

void TuneDialog::enter(Phase phase) {
    phase_ = phase;
    const bool isBusy = phase == Phase::Searching || phase == Phase::Comparing;
    busy_->setVisible(isBusy);
    close_->setText(isBusy ? "&Stop" : "&Close");
    candidates_->allowTicking(phase == Phase::Choosing);
    apply_->setEnabled(phase == Phase::Choosing && !changes_.empty());
    undo_->setEnabled(phase == Phase::Applied);
    compare_->setEnabled(phase == Phase::Applied);
}

QString TuneDialog::lastComplaint() const {
    constexpr QLatin1StringView prefix("stagescope: ");
    const qsizetype start = printed_.lastIndexOf(prefix);
    return start < 0 ? "It was stopped." : printed_.mid(start + prefix.size()).section('\n', 0, 0);
}

void TuneDialog::readState() try {
    const std::string text = readBytes(scratch_.path() / "state", 1U << 30U);
    if (std::exchange(stateText_, text) == text) return;
    state_ = tune::State::of(text);
    details_->setText(qtText(state_.tuning.activity));
    candidates_->showCandidates(state_.tuning, false);
    const QString diff = qtText(state_.tuning.diffWith(state_.tuning.kept()));
    if (diff != diff_->toPlainText()) diff_->setPlainText(diff);
} catch (const Failure&) {  // NOLINT(bugprone-empty-catch): it has not been written yet
}

void TuneDialog::finishSearch() {
    polling_.stop();
    readState();
    if (!state_.isFinished)
        state_ = {.headline = "Nothing could be proven.", .sentences = {lastComplaint().toStdString()}};
    verdict_->setText((state_.tuning.kept().empty() ? "" : "✓ ") + qtText(state_.headline));
    details_->setText(qtText(joined(state_.sentences, " ")));
    details_->setVisible(!state_.sentences.empty());
    candidates_->showCandidates(state_.tuning, true);
    diff_->setPlaceholderText(state_.tuning.kept().empty() ? "There is no edit to make."
                                                           : "No patch is ticked.");
    showChoice();
    (changes_.empty() ? close_ : apply_)->setFocus();
}

void TuneDialog::showChoice() {
    const tune::Chosen ticked = candidates_->ticked();
    changes_ = state_.tuning.changesWith(ticked);
    diff_->setPlainText(qtText(optimize::diffOf(changes_, state_.tuning.folder)));
    const bool isPart = !ticked.empty() && ticked != state_.tuning.kept();
    note_->setText(isPart ? "The proof and the gain are those of all the kept patches together. 'Record and "
                            "compare' proves the ones that you apply."
                          : "No file has been edited.");
    enter(Phase::Choosing);
}

void TuneDialog::edit(bool applies) try {
    applies ? optimize::writeFiles(changes_) : optimize::undoFiles(changes_);
    std::vector<std::string> names;
    names.reserve(changes_.size());
    for (const optimize::FileChange& change : changes_) names.push_back(change.path.filename());
    note_->setText(qtText((applies ? "Wrote " : "Took back the edits of ") + listed(names) + "."));
    enter(applies ? Phase::Applied : Phase::Choosing);
    (applies ? compare_ : apply_)->setFocus();
    session_.readSourcesAgain();
} catch (const Failure& failure) {
    note_->setText(failure.what());
}

void TuneDialog::compare() {
    after_ = nextRunFolder(before_->folder().parent_path());
    printed_.clear();
    enter(Phase::Comparing);
    runner_.start({{.arguments = QStringList{"prove", qtText(before_->folder().native()), "--dir",
                                             qtText(after_.native()), "--view", "outputs"} +
                                 permissions_}});
}

void TuneDialog::finishComparing() {
    if (!holdsProof(after_)) {
        note_->setText(lastComplaint());
        return enter(Phase::Applied);
    }
    // Search after search, the gain is that since the first run.
    const RunPtr baseline = session_.baseline() ? session_.baseline() : before_;
    session_.open({.paths = {after_}, .baseline = baseline->paths});
    accept();
}

}  // namespace stagescope
