#include "model/record/hook.h"

#include <QString>

#include "model/base/text.h"
#include "model/run/manifest/manifest.h"
#include "model/run/spelling.h"

namespace stagescope {
namespace {

std::string pythonPathWith(Path hook, const Path& scratch) {
    if (hook.native().find(':') != std::string::npos) {  // which PYTHONPATH cannot spell
        std::error_code isThere;
        std::filesystem::create_directory_symlink(hook, scratch / "hook", isThere);
        hook = scratch / "hook";
    }
    std::string path = hook;
    const char* inherited = std::getenv("PYTHONPATH");
    if (!inherited || !*inherited) return path;
    for (const std::string_view entry : split(inherited, ':')) {
        // If this recording runs inside another, the outer hook must not be installed as well.
        const bool isHook = entry.ends_with("/hook") && entry.find(recorderMark) != std::string::npos;
        if (!isHook) path.append(":").append(entry);
    }
    return path;
}

}  // namespace

std::string storedStage(const RecordRequest& request) {
    const std::string name = request.stage.value_or(Path(request.command.front()).filename());
    QString text = QString::fromStdString(asStoredName(name));
    for (QChar& c : text) {
        if (c != '\t' && (c.category() == QChar::Other_Control || c == QChar::LineSeparator ||
                          c == QChar::ParagraphSeparator))
            c = ' ';
    }
    return text.trimmed().toStdString();
}

// The names are those of recorder/stagescope_recorder/_settings.py.
Environment hookEnvironment(const RecordRequest& request, const Path& recorder, const Path& scratch) {
    Environment added = {
        {"PYTHONPATH", pythonPathWith(recorder / "stagescope_recorder" / "hook", scratch)},
        {"DAFFODIL_PROFILE", "0"},  // Daffodil's own mode would print a report and write a second file
        {"STAGESCOPE_RECORD_STAGE", request.stage ? "=" + storedStage(request) : ""},
        {"STAGESCOPE_PARENT_STAGE", ""},
        {"STAGESCOPE_STAGE_OUTSIDE", ""},
        {"STAGESCOPE_RECORD_DIR", ""},
        {"STAGESCOPE_TIMING_FILE", ""}};
    if (!request.hashSeed.empty() && !std::getenv("PYTHONHASHSEED"))
        added["PYTHONHASHSEED"] = request.hashSeed;
    return added;
}

}  // namespace stagescope
