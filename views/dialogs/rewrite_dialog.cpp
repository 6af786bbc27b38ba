#include "views/dialogs/rewrite_dialog.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>

#include "model/advice/safe_rewrites.h"
#include "model/base/text.h"
#include "views/source/code_listing.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

using optimize::Settings;

RewriteDialog::RewriteDialog(const ScopePtr& scope, const SourcesPtr& sources, const AdviceMaker& advice,
                             QWidget* parent)
    : QDialog(parent),
      diff_(new CodeText(Highlighter::Language::Diff)),
      remarks_(new QPlainTextEdit),
      summary_(plainLabel()),
      buttons_(new QDialogButtonBox(QDialogButtonBox::Cancel)) {
    setWindowTitle("Preview rewrites");
    resize(960, 640);
    auto* keys = new QGridLayout;
    for (const Settings::Switch& key : Settings::switches) {
        auto* box = new QCheckBox(qtText(key.effect));
        box->setObjectName(qtText(key.key));
        box->setToolTip("In optimizations.yaml: " + qtText(key.key) + ": " + qtText(key.on));
        box->setEnabled(false);
        connect(box, &QCheckBox::clicked, this, &RewriteDialog::preview);
        keys->addWidget(box, keys_.size() / 2, keys_.size() % 2);
        keys_ << box;
    }
    diff_->setObjectName("diff");
    diff_->setAccessibleName("The edits, as a diff");
    remarks_->setObjectName("remarks");
    remarks_->setAccessibleName("What is rewritten, and what is left and why");
    remarks_->setReadOnly(true);
    summary_->setWordWrap(true);
    apply_ = buttons_->addButton("&Apply to the files", QDialogButtonBox::ActionRole);
    apply_->setObjectName("apply");
    apply_->setAutoDefault(false);
    connect(apply_, &QPushButton::clicked, this, &RewriteDialog::apply);
    connect(buttons_, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(keys);
    layout->addWidget(diff_, 4);
    layout->addWidget(remarks_, 1);
    layout->addWidget(summary_);
    layout->addWidget(buttons_);

    showSentence("Looking for the code…");
    job_.start(
        [scope, sources, advice](Progress&) {
            const std::vector<Path> files = advice::filesThatRan(*scope, *sources);
            if (files.empty())
                throw Failure(
                    "The code of this run was not found. Use Locate in the source view to say where it is");
            Settings settings = optimize::settingsFor(optimize::foldersOf(files));
            advice::enableSettingsOf(advice(), settings);
            return optimize::Request{.paths = files, .settings = settings, .profile = scope->run};
        },
        [this](optimize::Request request) {
            request_ = std::move(request);
            for (qsizetype i = 0; i < keys_.size(); ++i) {
                keys_[i]->setChecked(request_.settings.*Settings::switches[i].setting);
                keys_[i]->setEnabled(true);
            }
            preview();
        },
        [this](const QString& sentence) { showSentence(sentence); });
}

void RewriteDialog::showSentence(const QString& sentence) {
    summary_->setText(sentence);
    apply_->setEnabled(false);
}

void RewriteDialog::preview() {
    for (qsizetype i = 0; i < keys_.size(); ++i)
        request_.settings.*Settings::switches[i].setting = keys_[i]->isChecked();
    showSentence("Working out the edits…");
    job_.start([request = request_](Progress& progress) { return optimize::rewrite(request, progress); },
               [this](optimize::Result result) { present(std::move(result)); },
               [this](const QString& sentence) { showSentence(sentence); });
}

void RewriteDialog::present(optimize::Result result) {
    result_ = std::move(result);
    const Path base = request_.paths.front().parent_path().parent_path();
    diff_->setPlainText(qtText(optimize::diffOf(result_.files, base)));
    remarks_->clear();
    for (const optimize::Remark& remark : result_.remarks)
        remarks_->appendPlainText(qtText(remark.sentence(base)));
    remarks_->moveCursor(QTextCursor::Start);
    const auto changed = std::count_if(result_.files.begin(), result_.files.end(),
                                       [](const auto& file) { return file.after != file.before; });
    showSentence(changed == 0 ? "There is nothing to rewrite with these choices."
                              : qtText(counted(changed, "file")) + " will change.");
    apply_->setEnabled(changed > 0);
}

void RewriteDialog::apply() {
    try {
        optimize::writeFiles(result_.files);
    } catch (const Failure& failure) {
        return showSentence(failure.what());
    }
    showSentence("The edits are made. Record the pipeline again to see what they gain.");
    for (QCheckBox* key : keys_) key->setEnabled(false);
    apply_->hide();
    buttons_->setStandardButtons(QDialogButtonBox::Close);
    QPushButton* record = buttons_->addButton("&Record again…", QDialogButtonBox::AcceptRole);
    record->setObjectName("recordAgain");
    record->setFocus();
    emit applied();
}

}  // namespace stagescope
