#include "model/record/io_tracing.h"

#include <fmt/core.h>

#include <QProcess>
#include <QRegularExpression>
#include <QVersionNumber>

#include "model/base/problem.h"
#include "model/record/processes/likely_pythons.h"
#include "model/run/bundled.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

// The working folder leaves the path first, so that none of the user's modules can be imported.
constexpr const char* question =
    "import sys; sys.path[:] = filter(None, sys.path); import importlib.util as u; s = "
    "u.find_spec('dftracer'); "
    "print('', *s.submodule_search_locations if s else (), sep='\\n')";

/// The preload library of a Python's DFTracer, or nothing. A launcher that fails says why in `complaint`.
Path dftracerOf(const PythonCommand& python, QString& complaint) {
    constexpr int patience = 15 * 60 * 1000;  // a launcher may first have to install the project
    QProcess probe;
    probe.setWorkingDirectory(python.folder.path());
    probe.setStandardInputFile(QProcess::nullDevice());
    probe.setEnvironment(QProcess::systemEnvironment() + python.variables);
    // The shell looks for the program on the command's PATH, where QProcess would use ours.
    probe.start("/bin/sh",
                QStringList{"-c", R"(exec "$@")", "sh"} + python.words + QStringList{"-B", "-c", question});
    probe.waitForFinished(patience);
    if (python.words.size() > 1 && probe.exitCode() != 0)
        complaint = python.words.join(' ') + ": " + probe.readAllStandardError().trimmed().right(400);
    for (const QByteArray& package : probe.readAllStandardOutput().split('\n')) {
        for (const char* folder : {"lib64", "lib"}) {
            const Path library = Path(package.toStdString()) / folder / "libdftracer_preload.so";
            std::error_code ignored;
            if (library.is_absolute() && fs::exists(library, ignored)) return library;
        }
    }
    return {};
}

QString firstMatch(const Path& file, const QString& pattern) {
    QFile input(file);
    if (!input.open(QIODevice::ReadOnly)) return {};
    return QRegularExpression(pattern).match(QString::fromLatin1(input.read(1 << 24))).captured(1);
}

/// The library names the core that it needs, whose version has been 4.2 or more since DFTracer 2.1.
Path unlessTooOld(const Path& library) {
    const QString core = firstMatch(library, R"(libdftracer_core[\w-]*\.so\.(\d+\.\d+))");
    if (core.isEmpty() || QVersionNumber::fromString(core) >= QVersionNumber(4, 2)) return library;
    const QString version =
        firstMatch(library.parent_path().parent_path() / "_version.py", R"(version = ['"]([\w.+]+))");
    throw Failure(library, fmt::format("is DFTracer {}, and --io needs 2.1 or later, as 2.0 aborts forked "
                                       "processes; run 'pip install --upgrade dftracer'",
                                       version.isEmpty() ? "2.0 or older" : version.toStdString()));
}

/// Into the run's folder if it can be, as other hosts can reach that.
Path unpackedOverrides(const Staging& staging, const Path& scratch) {
    const Path folder = allowsLibraries(staging.path()) ? staging.libraryFolder() : scratch / "preload";
    if (!allowsLibraries(folder.parent_path()))
        throw Failure(
            "--io must load a library from the run's folder or from TMPDIR, and neither allows that");
    unpackBundled("preload", folder);
    return fs::absolute(folder) / "libstagescope_preload.so";
}

}  // namespace

Path findDftracer(const std::vector<std::string>& command) {
    if (const char* given = std::getenv("STAGESCOPE_DFTRACER")) {
        if (!fs::is_regular_file(given))
            throw Failure(given, "is named by STAGESCOPE_DFTRACER but is not a file");
        return unlessTooOld(fs::absolute(given));
    }
    QStringList words;
    for (const std::string& word : command) words << QString::fromStdString(word);
    QString complaint;
    for (const PythonCommand& python : likelyPythons(words)) {
        if (const Path library = dftracerOf(python, complaint); !library.empty())
            return unlessTooOld(library);
    }
    throw Failure(
        "--io needs DFTracer: run 'pip install dftracer' for the command's Python, or set "
        "STAGESCOPE_DFTRACER to the path of libdftracer_preload.so" +
        (complaint.isEmpty() ? "" : " (" + complaint.simplified().toStdString() + ")"));
}

Environment tracingEnvironment(const Path& library, const Staging& staging, const std::string& stage,
                               const Path& scratch) {
    std::string preload = preloadName(unpackedOverrides(staging, scratch), scratch / "overrides") + ":" +
                          preloadName(library, scratch / "dftracer");
    if (const char* programsOwn = std::getenv("LD_PRELOAD")) preload.append(":").append(programsOwn);
    static const QRegularExpression unsafe("[^A-Za-z0-9_-]");
    const std::string prefix = QString::fromStdString(stage).replace(unsafe, "_").left(40).toStdString();
    return {{"LD_PRELOAD", preload},
            {"DFTRACER_ENABLE", "1"},
            {"DFTRACER_INIT", "PRELOAD"},
            {"DFTRACER_LOG_FILE", staging.traceFolder() / (prefix.empty() ? "run" : prefix)},
            {"DFTRACER_DATA_DIR", "all"},
            {"DFTRACER_INC_METADATA", "1"},
            {"DFTRACER_ENABLE_AGGREGATION", "0"},
            // What DFTracer holds back is lost to exec and to signals, so it must hold back nothing.
            {"DFTRACER_WRITE_BUFFER_SIZE", "0"},
            {"DFTRACER_TRACE_COMPRESSION", "0"}};
}

}  // namespace stagescope
