#include "views/pages/tuning/record_page.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QSettings>
#include <QSpinBox>
#include <QSplitter>

#include "model/import/find_files.h"
#include "model/record/shell_words.h"
#include "model/run/completeness.h"
#include "views/dialogs/permission_question.h"
#include "views/record/output_view.h"
#include "views/record/run_folders.h"
#include "views/record/stage_list.h"
#include "views/widgets/plain_text.h"

namespace stagescope {
namespace {

QWidget* titled(const QString& title, QWidget* content) {
    auto* pane = new QWidget;
    auto* layout = new QVBoxLayout(pane);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(2);
    layout->addWidget(paneTitle(title));
    layout->addWidget(content);
    return pane;
}

/// `kept` is the command of the open run that it stands for, if that run is being recorded again.
StageRunner::Step stepFor(const StageCommand& command, const std::optional<KeptCommand>& kept,
                          QStringList arguments) {
    StageRunner::Step step{.announcement = QString("$ %1\n").arg(command.command)};
    if (!command.stage.isEmpty()) arguments << "--stage" << command.stage;
    for (const QString& pattern : command.outputs) arguments << "--outputs" << pattern;
    if (kept) {
        for (const auto& [name, value] : kept->variables.values)
            step.variables.insert(qtText(name), qtText(value));
        if (!kept->request.input.empty()) step.input = qtText(kept->request.input.native());
        step.workingFolder = qtText(kept->workingFolder.native());
    } else {
        step.variables.insert("PYTHONUNBUFFERED", "1");  // or a pipe would hold the output back until the end
    }
    const bool replaces = kept && kept->request.ifPresent == RecordRequest::IfPresent::Replace;
    step.arguments = arguments << (replaces ? "--replace" : "--append") << "--" << "/bin/sh" << "-c"
                               << command.command;
    return step;
}

}  // namespace

RecordPage::RecordPage(Session& session, const PageKind& kind)
    : Page(session, kind),
      folder_(new QLineEdit(QSettings().value("record/folder", QDir::currentPath()).toString())),
      browse_(new QPushButton("&Browse…")),
      stages_(new StageList),
      traceIo_(new QCheckBox("Trace &I/O with DFTracer")),
      repeats_(new QSpinBox),
      record_(new QPushButton("&Record")),
      stop_(new QPushButton("&Stop")) {
    output_ = new OutputView(runner_);
    output_->setPlaceholderText(
        "Each recording goes to a new profile_run folder in the working folder, and opens "
        "compared with the one before. The program needs no change.");
    setBody(
        split(Qt::Vertical,
              {{titled("Stages: type the commands in the order they run, with a name for each if you like",
                       stages_),
                2},
               {titled("Output", output_), 3}}));
    static_cast<QVBoxLayout*>(layout())->insertLayout(0, makeControls());
    setFocusProxy(stages_);
    recall();
    setBusy(false);

    connect(&runner_, &StageRunner::stateChanged, stages_, &StageList::setState);
    connect(&runner_, &StageRunner::finished, this, &RecordPage::finish);
    connect(&session, &Session::runChanged, this, &RecordPage::takeCommandsOfRun);
}

RecordPage::~RecordPage() {
    remember();
}

QLayout* RecordPage::makeControls() {
    folder_->setObjectName("workingFolder");
    folder_->setAccessibleName("Working folder");
    auto* label = new QLabel("&Working folder:");
    label->setBuddy(folder_);

    traceIo_->setObjectName("traceIo");
    traceIo_->setToolTip(
        "Also record file operations, with the DFTracer that is installed for the stage's Python.");
    repeats_->setObjectName("repeats");
    repeats_->setToolTip(
        "Rehearse each stage this many times with no recorder, so that a change in its time can be proven.");
    auto* repeatsLabel = new QLabel("Re&peats:");
    repeatsLabel->setBuddy(repeats_);
    record_->setObjectName("startRecording");
    record_->setToolTip("Run the stages in order (F5)");
    record_->addAction("Record", Qt::Key_F5, record_, &QPushButton::click);
    stop_->setObjectName("stopRecording");
    connect(browse_, &QPushButton::clicked, this, &RecordPage::browse);
    connect(folder_, &QLineEdit::editingFinished, this, &RecordPage::recall);
    connect(record_, &QPushButton::clicked, this, &RecordPage::start);
    connect(stop_, &QPushButton::clicked, &runner_, &StageRunner::stop);
    auto* controls = new QHBoxLayout;
    for (QWidget* widget : std::initializer_list<QWidget*>{label, folder_, browse_, repeatsLabel, repeats_,
                                                           traceIo_, record_, stop_})
        controls->addWidget(widget);
    return controls;
}

void RecordPage::browse() {
    auto* dialog = new QFileDialog(this, "The folder to run the stages in", folder_->text());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& folder) {
        folder_->setText(folder);
        recall();
    });
    dialog->open();
}

/// Each working folder has its own list. A folder that has none yet takes over the one on screen.
void RecordPage::recall() {
    if (runner_.running() || (recalledFolder_ == folder_->text() && stages_->rowCount() > 0)) return;
    recalledFolder_ = folder_->text();
    const QStringList fields =
        QSettings().value("record/stages").toMap().value(recalledFolder_).toStringList();
    const QVariantList outputs = QSettings().value("record/outputs").toMap().value(recalledFolder_).toList();
    QList<StageCommand> commands;
    for (int i = 0; i + 1 < fields.size(); i += 2)
        commands << StageCommand{fields[i], fields[i + 1], outputs.value(i / 2).toStringList()};
    if (!commands.isEmpty() || stages_->rowCount() == 0) stages_->setCommands(commands);
    traceIo_->setChecked(traceIo_->isChecked() || QSettings().value("record/traceIo").toBool());
}

void RecordPage::takeCommandsOfRun() {
    if (runner_.running() || !session().scope() || session().request().paths == result_.paths) return;
    kept_.clear();
    try {
        kept_ = commandsOf(session().scope()->run->folder());
    } catch (const Failure&) {
        return;  // it is someone else's run
    }
    QList<StageCommand> commands;
    for (const KeptCommand& command : kept_) {
        commands << StageCommand{qtText(command.request.stage.value_or("")),
                                 asShellCommand(command.request.command)};
        for (const std::string& pattern : command.request.outputs) commands.back().outputs << qtText(pattern);
    }
    const KeptCommand& first = kept_.front();
    folder_->setText(recalledFolder_ = qtText(first.workingFolder.native()));
    stages_->setCommands(commands);
    repeats_->setValue(static_cast<int>(first.request.repeats));
    traceIo_->setChecked(first.request.traceIo);
}

/// A command that is new or edited gets only the variables and the folder of the first, which find the right
/// Python. None once another working folder has been chosen.
std::optional<KeptCommand> RecordPage::keptFor(const StageCommand& command) const {
    if (kept_.empty() || kept_.front().workingFolder != folder_->text().toStdString()) return {};
    const auto same = std::ranges::find_if(kept_, [&](const KeptCommand& kept) {
        return asShellCommand(kept.request.command) == command.command &&
               qtText(kept.request.stage.value_or("")) == command.stage;
    });
    return same != kept_.end() ? *same
                               : KeptCommand{.workingFolder = kept_.front().workingFolder,
                                             .variables = kept_.front().variables};
}

void RecordPage::remember() const {
    QStringList fields;
    QVariantList outputs;
    for (const StageCommand& command : stages_->commands()) {
        fields << command.stage << command.command;
        outputs << QVariant(command.outputs);
    }
    if (fields.isEmpty()) return;
    QSettings settings;
    const auto setForFolder = [&](const char* key, const QVariant& value) {
        QVariantMap byFolder = settings.value(key).toMap();
        byFolder[folder_->text()] = value;
        settings.setValue(key, byFolder);
    };
    setForFolder("record/stages", fields);
    setForFolder("record/outputs", outputs);
    settings.setValue("record/folder", folder_->text());
    settings.setValue("record/traceIo", traceIo_->isChecked());
}

void RecordPage::start() {
    output_->setFocus();  // ends an edit in progress
    const QList<StageCommand> commands = stages_->commands();
    const QDir folder(folder_->text());
    if (commands.isEmpty())
        return output_->setPlainText("Type a command for at least one stage, as in: python load.py");
    if (!folder.exists())
        return output_->setPlainText(QString("The working folder %1 does not exist.").arg(folder_->text()));
    stages_->setCommands(commands);
    remember();
    askPermission(this, questionsBeforeRecording(), [this, commands, folder](const QStringList& options) {
        // These two are for the repeats. The recording itself takes the variables as they are.
        recordAll(commands, folder, options.filter(QRegularExpression("^--(allow-network|in-place)$")));
    });
}

/// The open run tells what these commands use, if it was recorded in the same folder.
std::vector<Obstacles::Question> RecordPage::questionsBeforeRecording() const try {
    std::vector<KeptCommand> known = session().scope() ? commandsOf(session().scope()->run->folder()) : kept_;
    std::erase_if(known,
                  [&](const KeptCommand& one) { return one.workingFolder != folder_->text().toStdString(); });
    const auto repeats = static_cast<std::size_t>(repeats_->value());
    return Obstacles::of(known, {repeats == 0, repeats == 0}, {repeats + 1, repeats + 1}, false).questions;
} catch (const Failure&) {
    return {};  // it is someone else's run
}

void RecordPage::recordAll(const QList<StageCommand>& commands, const QDir& folder,
                           const QStringList& permissions) {
    const Path working = folder.absolutePath().toStdString();
    const bool followsOpenRun =
        keptFor(commands.front()) && session().scope() && gapsOf(*session().scope()->run).empty();
    result_ = {.paths = {nextRunFolder(working)}};
    if (followsOpenRun) {
        result_.baseline = session().scope()->run->paths;
    } else if (const Path last = lastSoundRunFolder(working); !last.empty()) {
        result_.baseline = {last};
    }
    QStringList arguments = {"record", "--dir", qtText(result_.paths.front().native()), "--repeat",
                             QString::number(repeats_->value())};
    if (traceIo_->isChecked()) arguments << "--io";
    arguments << permissions;
    QList<StageRunner::Step> steps;
    for (const StageCommand& command : commands) {
        steps << stepFor(command, keptFor(command), arguments);
        if (steps.back().workingFolder.isEmpty()) steps.back().workingFolder = folder.absolutePath();
    }
    output_->setPlainText(
        QString("Recording to %1\n").arg(qtText(result_.paths.front().filename().native())));
    setBusy(true);
    runner_.start(steps);
}

void RecordPage::finish(int exitCode) {
    setBusy(false);
    try {
        findRunFiles(result_.paths);
    } catch (const Failure&) {
        return output_->appendPlainText("Nothing was recorded.");
    }
    // After a failure the output is what the user needs to see.
    if (exitCode != 0) result_.page = objectName();
    session().open(result_);
}

void RecordPage::setBusy(bool busy) {
    for (QWidget* widget : std::initializer_list<QWidget*>{folder_, browse_, repeats_, traceIo_, record_})
        widget->setEnabled(!busy);
    stages_->setLocked(busy);
    stop_->setEnabled(busy);
}

}  // namespace stagescope
