#include "views/dialogs/proof_dialog.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>

#include "model/base/text.h"
#include "model/import/load.h"
#include "model/record/shell_words.h"
#include "model/report/diff_report.h"
#include "views/record/output_view.h"
#include "views/record/run_folders.h"
#include "views/widgets/plain_text.h"

namespace stagescope {
namespace {

std::shared_ptr<const DiffOverview> proofOf(const RunPtr& before, const Path& folder, Progress& progress) {
    const RunPtr after = loadRun({folder}, progress, {});
    const RunDiff diff{Scope::of(before), Scope::of(after), std::make_shared<Sources>(before, SourceHints()),
                       std::make_shared<Sources>(after, SourceHints())};
    return std::make_shared<DiffOverview>(diff);
}

QString headingFor(Verdict::Kind verdict) {
    if (verdict == Verdict::Kind::Proven) return "Proven. No output changed.";
    if (verdict == Verdict::Kind::Differs) return "Differs. Undo the patch, unless you expected that.";
    return "Not proven. The patch may well be right, but that could not be shown.";
}

bool holdsProof(const Path& folder) try {
    return std::ranges::any_of(readManifest(folder).recordings,
                               [](const StageEntry& one) { return one.proof.has_value(); });
} catch (const Failure&) {
    return false;
}

}  // namespace

ProofDialog::ProofDialog(Session& session, const std::vector<KeptCommand>& commands,
                         const QStringList& permissions, QWidget* parent)
    : QDialog(parent),
      session_(session),
      before_(session.scope()->run),
      after_(nextRunFolder(before_->folder().parent_path())),
      heading_(paneTitle("The patch is applied, and the stages are being rehearsed…")),
      details_(plainLabel()) {
    setObjectName("proofDialog");
    setWindowTitle("Apply and prove");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(820, 440);
    details_->setObjectName("proof");
    details_->setWordWrap(true);
    details_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* buttons = new QDialogButtonBox;
    undo_ = buttons->addButton("&Undo the patch", QDialogButtonBox::ActionRole);
    undo_->setObjectName("undoProven");
    compare_ = buttons->addButton("&Open the new run", QDialogButtonBox::AcceptRole);
    compare_->setObjectName("openProven");
    close_ = buttons->addButton("&Stop", QDialogButtonBox::ActionRole);
    undo_->setEnabled(false);
    compare_->setEnabled(false);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(heading_);
    layout->addWidget(details_);
    layout->addWidget(new OutputView(runner_), 1);
    layout->addWidget(buttons);

    connect(undo_, &QPushButton::clicked, this, [this] {
        emit undoWanted();
        reject();
    });
    connect(close_, &QPushButton::clicked, this, [this] { runner_.running() ? runner_.stop() : reject(); });
    connect(compare_, &QPushButton::clicked, this, [this] {
        // Patch after patch, the gain is that since the first run.
        const RunPtr baseline = session_.baseline() ? session_.baseline() : before_;
        session_.open({.paths = {after_}, .baseline = baseline->paths});
        accept();
    });
    connect(&runner_, &StageRunner::finished, this, &ProofDialog::finish);
    // The summary is shown above, so one table of the diff is enough.
    StageRunner::Step step{.arguments = {"prove", qtText(before_->folder().native()), "--dir",
                                         qtText(after_.native()), "--view", "outputs"}};
    step.arguments << permissions;
    for (const KeptCommand& command : commands)
        step.announcement += "$ " + asShellCommand(command.request.command) + "\n";
    runner_.start({step});
}

void ProofDialog::finish(int exitCode) {
    const auto fail = [this](const QString& details) { conclude("Not proven.", details, undo_); };
    if (!holdsProof(after_))
        return fail(exitCode < 0 ? "The stages were stopped." : "The output below says why.");
    comparing_.start(
        [before = before_, after = after_](Progress& progress) { return proofOf(before, after, progress); },
        [this](const std::shared_ptr<const DiffOverview>& proof) {
            const Verdict::Kind verdict = proof->outputs.verdict.kind;
            compare_->setEnabled(true);
            conclude(headingFor(verdict), qtText(joined(proof->sentences, "\n")),
                     verdict == Verdict::Kind::Differs ? undo_ : compare_);
        },
        fail);
}

void ProofDialog::conclude(const QString& heading, const QString& details, QPushButton* usual) {
    heading_->setText(heading);
    details_->setText(details);
    close_->setText("&Keep the patch");
    undo_->setEnabled(true);
    usual->setDefault(true);
    usual->setFocus();
}

}  // namespace stagescope
