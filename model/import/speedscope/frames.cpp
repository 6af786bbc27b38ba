#include "model/import/speedscope/frames.h"

#include <QRegularExpression>

#include <filesystem>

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

}  // namespace

bool FileFrame::isLabel() const {
    static const QRegularExpression label(R"(^(process \d+:|thread \(|\[self\]$))");
    return file.empty() && label.match(QString::fromStdString(function)).hasMatch();
}

bool FileFrame::isOwnCode() const {
    return !file.empty() && !file.starts_with('<') && pathInLibrary(file).empty();
}

Costs::Frame FileFrame::asFrame() const {
    return {module, function, file, line,
            isOwnCode() ? Costs::FrameKind::OwnCode : Costs::FrameKind::Library};
}

void nameModules(std::vector<FileFrame>& frames, std::optional<std::size_t> script) {
    const Path scriptFile = script ? frames[*script].file : "";
    const Path folder = scriptFile.parent_path();
    const Path root = scriptFile.stem() == "__main__" ? folder.parent_path() : folder;
    std::map<std::string, std::string> modules;  // by file
    std::map<std::string, int> files;            // by module
    for (const FileFrame& frame : frames) {
        if (!modules.contains(frame.file))
            ++files[modules[frame.file] = moduleOf(frame.file, scriptFile, root)];
    }
    for (FileFrame& frame : frames) {
        if (!frame.module.empty()) continue;
        // Two files of one name must not be added together.
        const bool isShared = files[modules[frame.file]] > 1 && frame.isOwnCode();
        frame.module = isShared ? dotted(Path(frame.file).relative_path()) : modules[frame.file];
    }
}

}  // namespace stagescope::speedscope
