#include "views/session/recent_runs.h"

#include <QDir>
#include <QSettings>

#include "views/widgets/plain_text.h"

namespace stagescope {

std::vector<std::vector<Path>> recentRuns() {
    std::vector<std::vector<Path>> runs;
    for (const QVariant& run : QSettings().value("recentRuns").toList()) {
        std::vector<Path> paths;
        for (const QString& path : run.toStringList()) paths.emplace_back(path.toStdString());
        if (!paths.empty()) runs.push_back(std::move(paths));
    }
    return runs;
}

void rememberRun(const std::vector<Path>& paths) {
    constexpr int kept = 10;
    QStringList run;
    for (const Path& path : paths)
        run << qtText(std::filesystem::weakly_canonical(std::filesystem::absolute(path)).native());
    QSettings settings;
    QVariantList runs = settings.value("recentRuns").toList();
    runs.removeIf([&](const QVariant& known) { return known.toStringList() == run; });
    runs.prepend(QVariant(run));
    settings.setValue("recentRuns", runs.mid(0, kept));
}

QString describeRun(const std::vector<Path>& paths) {
    QString text = qtText(paths.front().native());
    if (text.startsWith(QDir::homePath() + '/')) text.replace(0, QDir::homePath().size(), "~");
    return paths.size() == 1 ? text : QString("%1 and %2 more").arg(text, QString::number(paths.size() - 1));
}

}  // namespace stagescope
