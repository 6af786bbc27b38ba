#include "model/record/watch/python_helper.h"

#include <QFile>
#include <QJsonDocument>

#include "model/base/problem.h"
#include "model/record/processes/supervisor.h"
#include "model/record/scratch_folder.h"
#include "model/run/bundled.h"

namespace stagescope {

QJsonObject askPython(const std::string& python, const std::string& module, const QJsonObject& request) {
    const SelfClearingFolder folder;  // the readers may copy a database into it
    unpackBundled("contents", folder.path());
    saveFiles(
        {{folder.path() / "request", QJsonDocument(request).toJson(QJsonDocument::Compact).toStdString()}});
    QFile answer(folder.path() / "answer");
    QFile errors(folder.path() / "errors");
    if (!answer.open(QIODevice::ReadWrite) || !errors.open(QIODevice::ReadWrite))
        throw Failure(folder.path(), "cannot be written to");
    const std::string program = "import sys; sys.path[0] = sys.argv[1]; __import__(sys.argv[2]).main()";
    const Supervisor::Ending ending =
        Supervisor().run({{python, "-B", "-c", program, folder.path(), module},
                          {{"TMPDIR", folder.path()}, {"PYTHONSAFEPATH", ""}, {"DAFFODIL_PROFILE", "0"}},
                          {folder.path() / "request", answer.handle(), errors.handle()}});
    if (ending.interruption != 0) throw Interrupted{ending.interruption};
    answer.seek(0);
    errors.seek(0);
    const QJsonDocument document = QJsonDocument::fromJson(answer.readAll());
    if (ending.exitCode == 0 && document.isObject()) return document.object();
    throw Failure(python, "could not read the files: " + ending.whyNotRun +
                              errors.readAll().trimmed().split('\n').last().left(200).toStdString());
}

}  // namespace stagescope
