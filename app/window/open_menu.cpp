#include "app/window/open_menu.h"

#include <QFileDialog>

#include "model/import/importers.h"
#include "model/run/bundled.h"
#include "views/session/recent_runs.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

OpenMenu::OpenMenu(Session& session, QWidget* window) : QMenu("&Open", window), session_(session) {
    const auto open = [this](const std::vector<Path>& paths) { session_.open({paths}); };
    const auto add = [this](const QString& name, const QString& text, const QKeySequence& keys, auto slot) {
        startActions_ << addAction(text, keys, this, slot);
        startActions_.back()->setObjectName(name);
    };
    add("openFolder", "&Open a folder…", QKeySequence::Open,
        [=, this] { ask("Open a folder of profiles", true, open); });
    add("openFiles", "Open &files…", Qt::CTRL | Qt::SHIFT | Qt::Key_O,
        [=, this] { ask("Open profiles", false, open); });
    add("openSample", "Open the &sample", {}, [this] { openSample(); });

    add("record", "Record a &pipeline…", Qt::CTRL | Qt::Key_R, [this] { emit recordingWanted(); });

    QMenu* recent = addMenu("&Recent runs");
    connect(recent, &QMenu::aboutToShow, this, [=, this] {
        recent->clear();
        for (const auto& paths : recentRuns()) {
            recent->addAction(plainMenuText(describeRun(paths)), this, [=] { open(paths); });
        }
        if (recent->isEmpty()) recent->addAction("None yet")->setEnabled(false);
    });

    addSeparator();
    QAction* compare = addAction("Compare with a &baseline…", Qt::CTRL | Qt::Key_B, this, [this] {
        ask("Open the folder of an earlier run", true,
            [this](const std::vector<Path>& paths) { session_.openBaseline(paths); });
    });
    compare->setObjectName("openBaseline");
    QAction* drop = addAction("&Drop the baseline", this, [this] { session_.openBaseline({}); });
    drop->setObjectName("dropBaseline");
    const auto enable = [=, this] {
        compare->setEnabled(session_.scope() != nullptr);
        drop->setEnabled(session_.baseline() != nullptr);
    };
    connect(&session, &Session::scopeChanged, this, enable);
    enable();
}

void OpenMenu::ask(const QString& title, bool folder,
                   const std::function<void(const std::vector<Path>&)>& chosen) {
    const ScopePtr& scope = session_.scope();
    auto* dialog = new QFileDialog(parentWidget(), title,
                                   scope ? qtText(scope->run->folder().parent_path().native()) : QString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFiles);
    QString patterns;
    for (const Importer* importer : importers()) patterns += QString::fromUtf8(importer->patterns) + ' ';
    if (!folder)
        dialog->setNameFilters(
            {"Profiles, traces and archives (" + patterns + "*.zip *.tar *.tar.* *.tgz)", "All files (*)"});
    connect(dialog, &QFileDialog::filesSelected, this, [chosen](const QStringList& files) {
        std::vector<Path> paths;
        for (const QString& file : files) paths.emplace_back(file.toStdString());
        if (!paths.empty()) chosen(paths);
    });
    dialog->open();
}

void OpenMenu::openSample() {
    try {
        session_.open({.paths = {sampleRun()}});
    } catch (const Failure& failure) {
        emit session_.failed(failure.what());
    }
}

}  // namespace stagescope
