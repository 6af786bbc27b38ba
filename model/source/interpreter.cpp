#include "model/source/interpreter.h"

#include <sys/stat.h>
#include <unistd.h>

#include <QRegularExpression>
#include <QStandardPaths>

namespace stagescope::python {
namespace {

namespace fs = std::filesystem;

/// Looking at someone else's project must not run a program of theirs, so the environment's link has to lead
/// to a Python that is installed outside the project.
std::optional<Path> installedPythonOf(const Path& environment, const Path& project) {
    static const QRegularExpression isPython(R"(^(python|pypy)[\d.]*t?$)");
    std::error_code error;
    if (!fs::exists(environment / "pyvenv.cfg", error)) return {};
    const Path program = fs::canonical(environment / "bin/python", error);
    struct stat status{};
    if (error || stat(program.c_str(), &status) != 0 || (status.st_uid != 0 && status.st_uid != geteuid()))
        return {};
    const bool isInstalled = isPython.match(QString::fromStdString(program.filename())).hasMatch() &&
                             !program.native().starts_with((project / "").native());
    return isInstalled ? std::optional(program) : std::nullopt;
}

}  // namespace

std::string interpreterFor(const Path& file, std::string_view versionOfRun) {
    if (const char* chosen = std::getenv("STAGESCOPE_PYTHON")) return chosen;
    std::error_code ignored;
    for (Path folder = fs::weakly_canonical(fs::absolute(file), ignored).parent_path();
         folder.has_relative_path(); folder = folder.parent_path()) {
        for (const char* name : {".venv", "venv", "env"}) {
            if (const auto program = installedPythonOf(folder / name, folder)) return *program;
        }
    }
    if (const char* active = std::getenv("VIRTUAL_ENV");
        active && fs::exists(Path(active) / "bin/python", ignored))
        return Path(active) / "bin/python";
    static const QRegularExpression release(R"(^3\.\d+)");
    const auto version = release.match(QString::fromUtf8(versionOfRun));
    const QString program =
        version.hasMatch() ? QStandardPaths::findExecutable("python" + version.captured()) : "";
    return program.isEmpty() ? "python3" : program.toStdString();
}

}  // namespace stagescope::python
