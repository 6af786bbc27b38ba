#include "model/record/io_tracing.h"

#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>

#include "model/base/problem.h"

namespace stagescope {
namespace {

/// The Pythons that the command is likely to run: those it names, those beside its programs, then the usual.
QStringList likelyPythons(const std::vector<std::string>& command) {
    static const QRegularExpression isPython(R"((^|/)python[\d.]*$)");
    QStringList words;
    for (const std::string& argument : command)
        words << QString::fromStdString(argument) << QProcess::splitCommand(QString::fromStdString(argument));
    QStringList pythons = words.filter(isPython);
    if (words.front().contains('/')) pythons << words.front().section('/', 0, -2) + "/python";
    pythons << "python" << "python3";
    pythons.removeDuplicates();
    return pythons;
}

}  // namespace

Path findDftracer(const std::vector<std::string>& command) {
    if (const char* given = std::getenv("STAGESCOPE_DFTRACER")) {
        if (!std::filesystem::is_regular_file(given))
            throw Failure(given, "is named by STAGESCOPE_DFTRACER but is not a file");
        return std::filesystem::absolute(given);
    }
    for (const QString& python : likelyPythons(command)) {
        QProcess probe;
        probe.start(python, {"-c",
                             "import importlib.util as u; "
                             "print(*u.find_spec('dftracer').submodule_search_locations, sep='\\n')"});
        probe.waitForFinished();
        for (const QByteArray& package : probe.readAllStandardOutput().split('\n')) {
            for (const char* folder : {"lib64", "lib"}) {
                const Path library = Path(package.toStdString()) / folder / "libdftracer_preload.so";
                if (!package.isEmpty() && std::filesystem::exists(library))
                    return std::filesystem::absolute(library);
            }
        }
    }
    throw Failure(
        "--io needs DFTracer: run 'pip install dftracer' for the command's Python, or set "
        "STAGESCOPE_DFTRACER to the path of libdftracer_preload.so");
}

Environment tracingEnvironment(Path library, const Path& folder, const std::string& stage,
                               const Path& scratch) {
    // LD_PRELOAD cannot spell a space or a colon, so such a library is reached through a link to its folder.
    if (library.native().find_first_of(" :") != std::string::npos) {
        std::filesystem::create_directory_symlink(library.parent_path(), scratch / "dftracer");
        library = scratch / "dftracer" / library.filename();
    }
    static const QRegularExpression unsafe("[^A-Za-z0-9_-]");
    const std::string prefix = QString::fromStdString(stage).replace(unsafe, "_").left(40).toStdString();
    const char* preloaded = std::getenv("LD_PRELOAD");
    return {{"LD_PRELOAD", preloaded ? library.native() + ":" + preloaded : library.native()},
            {"DFTRACER_ENABLE", "1"},
            {"DFTRACER_INIT", "PRELOAD"},
            {"DFTRACER_LOG_FILE", folder / (prefix.empty() ? "run" : prefix)},
            {"DFTRACER_DATA_DIR", "all"},
            {"DFTRACER_INC_METADATA", "1"},
            {"DFTRACER_ENABLE_AGGREGATION", "0"}};
}

}  // namespace stagescope
