#include "model/record/record.h"

#include <fmt/core.h>

#include <QProcessEnvironment>
#include <QTemporaryDir>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/daffodil/spelling.h"
#include "model/io/assembler.h"
#include "model/record/io_tracing.h"
#include "model/record/stage_slot.h"
#include "model/record/supervisor.h"
#include "model/run/bundled.h"
#include "model/source/lines.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

/// Valid UTF-8 that Python does not break into lines, spelled as a profile will hold it.
std::string storedStage(const std::string& name) {
    QString text = QString::fromStdString(daffodil::asStoredName(name));
    for (QChar& c : text) {
        if (c != '\t' && (c.category() == QChar::Other_Control || c == QChar::LineSeparator ||
                          c == QChar::ParagraphSeparator))
            c = ' ';
    }
    return text.trimmed().toStdString();
}

std::string scratchText(const Path& scratch, const char* name) {
    return fs::exists(scratch / name) ? readBytes(scratch / name, 1U << 30U) : "";
}

std::map<std::string, RecordedSource> fingerprints(const Path& scratch, const Path& folder,
                                                   fs::file_time_type started) {
    const std::string reported = scratchText(scratch, "sources");
    const auto fields = split(reported, '\0');
    std::map<std::string, std::set<Path>> files;
    std::error_code error;
    for (std::size_t i = 0; i + 1 < fields.size(); i += 2)
        files[std::string(fields[i])].insert(fs::weakly_canonical(fields[i + 1], error));
    std::map<std::string, RecordedSource> sources;
    for (const auto& [module, paths] : files) {
        // Two files of one name, or one that was edited meanwhile, cannot be vouched for.
        const Path& file = *paths.begin();
        if (paths.size() > 1 || !fs::is_regular_file(file, error) ||
            fs::last_write_time(file, error) > started)
            continue;
        try {
            sources[module] = {file.lexically_relative(folder),
                               fingerprintOf(readBytes(file, maxSourceBytes))};
        } catch (const Failure&) {
            continue;  // the source view says that it has no fingerprint
        }
    }
    return sources;
}

std::string whyNoProfile(const Path& scratch, const std::vector<std::string>& errors) {
    if (!errors.empty()) return errors.front();
    if (!fs::exists(scratch / "python")) {
        return "the command started no Python 3, or one that ignores PYTHONPATH (-I, -E or -S, or a cleared "
               "environment)";
    }
    return fs::exists(scratch / "first") ? "the program ended before it could be saved"
                                         : "the program never imported daffodil.daf";
}

Environment environmentFor(const Path& folder, const std::string& stage, const Path& scratch) {
    const std::string hook = unpackedInCache("python") / "hook";
    const char* pythonPath = std::getenv("PYTHONPATH");
    return {{"PYTHONPATH", pythonPath && *pythonPath ? hook + ":" + pythonPath : hook},
            {"DAFFODIL_PROFILE", "0"},  // Daffodil's own mode would print a report and write a second file
            {"STAGESCOPE_RECORD_DIR", folder},
            {"STAGESCOPE_RECORD_STAGE", stage},
            {"STAGESCOPE_RECORD_SCRATCH", scratch}};
}

}  // namespace

RecordResult record(const RecordRequest& request) {
    const Path dftracer = request.traceIo ? findDftracer(request.command) : Path();
    Supervisor supervisor;
    const QTemporaryDir temporary(QDir::tempPath() + "/" + QString::fromUtf8(io::recorderMark) + "XXXXXX");
    if (!temporary.isValid())
        throw Failure("No temporary folder can be made: " + temporary.errorString().toStdString());
    const Path scratch = fs::absolute(temporary.path().toStdString());
    const std::string stage = storedStage(request.stage);
    StageSlot slot(request.folder, {.id = scratch.filename(), .stage = stage}, request.ifPresent);
    Environment environment = environmentFor(slot.folder(), stage, scratch);
    if (request.traceIo) {
        fs::create_directory(slot.traceFolder());
        environment.merge(tracingEnvironment(dftracer, slot.traceFolder(), stage, scratch));
    }

    const auto started = std::chrono::file_clock::now();
    RecordResult result = supervisor.run(request.command, environment, scratch);
    const bool ran = result.remarks.empty();

    const std::string reported = scratchText(scratch, "errors");
    std::vector<std::string> errors;
    for (const std::string_view error : split(reported, '\n')) {
        if (!error.empty() && std::count(errors.begin(), errors.end(), error) == 0)
            errors.emplace_back(error);
    }
    try {
        if (ran && !slot.hasNewProfiles()) {
            result.remarks.push_back(fmt::format("No profile was written{}: {}.",
                                                 slot.hasNewFiles() ? ", only I/O traces" : "",
                                                 whyNoProfile(scratch, errors)));
        } else if (!errors.empty()) {
            result.remarks.push_back("Some figures may be missing: " + listed(errors, 3) + ".");
        }
        if (!slot.finish(result.exitCode, fingerprints(scratch, slot.folder(), started))) {
            result.remarks.emplace_back("The stage's earlier recording is kept.");
        }
    } catch (const std::exception& error) {
        result.remarks.emplace_back(error.what());  // the command's own exit code still stands
    }
    return result;
}

}  // namespace stagescope
