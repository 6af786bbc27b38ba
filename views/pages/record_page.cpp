#include "views/pages/record_page.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QSettings>
#include <QSplitter>

#include "model/import/find_files.h"
#include "views/record/stage_list.h"
#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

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

Path runFolder(const Path& workingFolder, int number) {
    return workingFolder / (number == 1 ? "profile_run" : "profile_run_" + std::to_string(number));
}

/// The last of the numbered folders; 0 if there is none.
int lastRunNumber(const QDir& workingFolder) {
    int last = workingFolder.exists("profile_run") ? 1 : 0;
    for (const QString& name : workingFolder.entryList({"profile_run_*"}))
        last = std::max(last, name.section('_', 2).toInt());
    return last;
}

/// Whether it has figures, from stages that all succeeded.
bool isFitBaseline(const Path& folder) {
    try {
        findRunFiles({folder});
        const auto recordings = readManifest(folder).recordings;
        return std::all_of(recordings.begin(), recordings.end(),
                           [](const Recording& one) { return one.exitCode == 0; });
    } catch (const Failure&) {
        return false;
    }
}

}  // namespace

RecordPage::RecordPage(Session& session, const PageKind& kind)
    : Page(session, kind),
      folder_(new QLineEdit(QSettings().value("record/folder", QDir::currentPath()).toString())),
      browse_(new QPushButton("&Browse…")),
      stages_(new StageList),
      traceIo_(new QCheckBox("Trace &I/O with DFTracer")),
      record_(new QPushButton("&Record")),
      stop_(new QPushButton("&Stop")),
      output_(new QPlainTextEdit) {
    output_->setObjectName("output");
    output_->setAccessibleName("Output of the stages");
    output_->setReadOnly(true);
    output_->setTabChangesFocus(true);
    output_->setMaximumBlockCount(20'000);
    output_->setFont(theme::fixedFont());
    output_->setPlaceholderText(
        "Each recording goes to a new profile_run folder in the working folder, and opens "
        "compared with the one before. The program needs no change.");
    setBody(split(Qt::Vertical,
                  {{titled("Stages: type a name and a command for each, in the order they run", stages_), 2},
                   {titled("Output", output_), 3}}));
    static_cast<QVBoxLayout*>(layout())->insertLayout(0, makeControls());
    setFocusProxy(stages_);
    recall();
    setBusy(false);

    connect(&runner_, &StageRunner::stateChanged, stages_, &StageList::setState);
    connect(&runner_, &StageRunner::finished, this, &RecordPage::finish);
    connect(&runner_, &StageRunner::output, this, [this](const QString& text) {
        QScrollBar* scroll = output_->verticalScrollBar();
        const bool following = scroll->value() == scroll->maximum();
        QTextCursor end(output_->document());
        end.movePosition(QTextCursor::End);
        end.insertText(text);
        if (following) scroll->setValue(scroll->maximum());
    });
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
    record_->setObjectName("startRecording");
    record_->setToolTip("Run the stages in order (F5)");
    record_->addAction("Record", Qt::Key_F5, record_, &QPushButton::click);
    stop_->setObjectName("stopRecording");
    connect(browse_, &QPushButton::clicked, this, &RecordPage::browse);
    connect(folder_, &QLineEdit::editingFinished, this, &RecordPage::recall);
    connect(record_, &QPushButton::clicked, this, &RecordPage::start);
    connect(stop_, &QPushButton::clicked, &runner_, &StageRunner::stop);
    auto* controls = new QHBoxLayout;
    for (QWidget* widget : std::initializer_list<QWidget*>{label, folder_, browse_, traceIo_, record_, stop_})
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
    QList<StageCommand> commands;
    for (int i = 0; i + 1 < fields.size(); i += 2) commands << StageCommand{fields[i], fields[i + 1]};
    if (!commands.isEmpty() || stages_->rowCount() == 0) stages_->setCommands(commands);
    traceIo_->setChecked(traceIo_->isChecked() || QSettings().value("record/traceIo").toBool());
}

void RecordPage::remember() const {
    QStringList fields;
    for (const StageCommand& command : stages_->commands()) fields << command.stage << command.command;
    if (fields.isEmpty()) return;
    QSettings settings;
    QVariantMap lists = settings.value("record/stages").toMap();
    lists[folder_->text()] = fields;
    settings.setValue("record/stages", lists);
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

    const Path working = folder.absolutePath().toStdString();
    const int last = lastRunNumber(folder);
    result_ = {.paths = {runFolder(working, last + 1)}};
    for (int number = last; number > std::max(0, last - 100) && result_.baseline.empty(); --number) {
        if (isFitBaseline(runFolder(working, number))) result_.baseline = {runFolder(working, number)};
    }
    output_->setPlainText(
        QString("Recording to %1\n").arg(qtText(result_.paths.front().filename().native())));
    setBusy(true);
    runner_.start(
        {folder.absolutePath(), qtText(result_.paths.front().native()), commands, traceIo_->isChecked()});
}

void RecordPage::finish(bool allSucceeded) {
    setBusy(false);
    try {
        findRunFiles(result_.paths);
    } catch (const Failure&) {
        return output_->appendPlainText("Nothing was recorded.");
    }
    // After a failure the output is what the user needs to see.
    if (!allSucceeded) result_.page = objectName();
    session().open(result_);
}

void RecordPage::setBusy(bool busy) {
    for (QWidget* widget : std::initializer_list<QWidget*>{folder_, browse_, traceIo_, record_})
        widget->setEnabled(!busy);
    stages_->setLocked(busy);
    stop_->setEnabled(busy);
}

}  // namespace stagescope
