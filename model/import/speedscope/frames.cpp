#include "model/import/speedscope/frames.h"

#include <QRegularExpression>

#include <filesystem>
#include <set>

#include "model/base/text.h"

namespace stagescope::speedscope {
namespace {

using Path = std::filesystem::path;

/// What follows the folder of the standard library or of installed packages; empty for another file.
std::string pathInLibrary(const std::string& file) {
    static const QRegularExpression library(
        R"(^(?:.*/)?(?:site-packages|dist-packages|lib(?:64)?/(?:python|pypy)[\d.]+t?|Lib)/(.+))");
    return library.match(QString::fromStdString(file)).captured(1).toStdString();
}

std::string dotted(Path relative) {
    relative = relative.stem() == "__init__" ? relative.parent_path() : relative.replace_extension();
    return replaced(relative.native(), "/", ".");
}

/// `root` is where imports start.
std::string moduleOf(const Path& file, const Path& script, const Path& root) {
    if (const std::string inLibrary = pathInLibrary(file); !inLibrary.empty()) return dotted(inLibrary);
    if (file.extension() != ".py")
        return file.native().starts_with('<') ? file.string() : file.filename().string();
    const Path relative = file.lexically_relative(root);
    if (file != script && !relative.empty() && *relative.begin() != "..") return dotted(relative);
    return file.stem() == "__init__" ? file.parent_path().filename() : file.filename();
}

/// Where imports start. pyinstrument names the script as it was typed, and other files by their whole paths.
Path rootOf(const Path& script, const std::vector<FileFrame>& frames) {
    Path folder = script.parent_path();
    if (script.is_relative()) {
        std::optional<Path> common;
        for (const FileFrame& frame : frames) {
            if (!frame.isOwnCode() || !frame.file.starts_with('/')) continue;
            if (!common) common = Path(frame.file).parent_path();
            while (!frame.file.starts_with((*common / "").native())) common = common->parent_path();
        }
        if (common) folder = *common;
        std::error_code ignored;
        for (Path above = folder; above.is_absolute() && above.has_relative_path();
             above = above.parent_path()) {
            if (!exists(above / script.filename(), ignored)) continue;
            folder = above;
            break;
        }
    }
    return script.stem() == "__main__" ? folder.parent_path() : folder;
}

}  // namespace

bool FileFrame::isLabel() const {
    static const QRegularExpression label(R"(^(process \d+:|thread \(|\[self\]$|(tid:|P|T(\d+:)?)\d+$))");
    return file.empty() && label.match(QString::fromStdString(function)).hasMatch();
}

bool FileFrame::isOwnCode() const {
    static const QRegularExpression native(R"(\.(so[.\d]*|dylib|dll|pyd|c|cc|cpp|h|S)$)");
    return !isLibrary && !file.empty() && !file.starts_with('<') && pathInLibrary(file).empty() &&
           !QString::fromStdString(file).contains(native);
}

Costs::Frame FileFrame::asFrame() const {
    return {module,
            function,
            file,
            line,
            isOwnCode() ? Costs::FrameKind::OwnCode : Costs::FrameKind::Library,
            firstLine,
            firstColumn};
}

void nameModules(std::vector<FileFrame>& frames, std::optional<std::size_t> script) {
    const Path scriptFile = script ? frames[*script].file : "";
    const Path root = rootOf(scriptFile, frames);
    std::map<std::string, std::string> modules;  // by file
    std::map<std::string, int> files;            // by module
    for (const FileFrame& frame : frames) {
        if (modules.contains(frame.file)) continue;
        const std::string module = moduleOf(frame.file, scriptFile, root);
        modules[frame.file] = module;
        ++files[module];
    }
    for (FileFrame& frame : frames) {
        if (!frame.module.empty()) continue;
        // Two files of one name must not be added together.
        const bool isShared = files[modules[frame.file]] > 1 && frame.isOwnCode();
        const Path file = frame.file;
        frame.module =
            isShared ? dotted(file.parent_path().filename() / file.filename()) : modules[frame.file];
    }
}

void numberNamesakes(std::vector<FileFrame>& frames) {
    std::map<std::pair<std::string, std::string>, std::set<int>> starts;
    for (const FileFrame& frame : frames) starts[{frame.file, frame.function}].insert(frame.line);
    for (FileFrame& frame : frames) {
        const std::set<int>& lines = starts[{frame.file, frame.function}];
        if (const auto earlier = std::distance(lines.begin(), lines.find(frame.line)); earlier > 0)
            frame.function += " #" + std::to_string(earlier + 1);
    }
}

}  // namespace stagescope::speedscope
