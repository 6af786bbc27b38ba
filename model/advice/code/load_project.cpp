#include "model/advice/code/load_project.h"

#include <algorithm>
#include <fstream>

#include "model/base/thread_pool.h"
#include "model/source/lines.h"
#include "model/source/locate.h"

namespace stagescope::advice {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostFiles = 2000;

bool importsAnyOf(const Path& file, const std::vector<std::string>& names) {
    std::ifstream input(file);
    for (std::string line; std::getline(input, line);) {
        const auto holds = [&](const std::string& text) { return line.find(text) != std::string::npos; };
        if (holds("import") && std::any_of(names.begin(), names.end(), holds)) return true;
    }
    return false;
}

/// The whole of the outermost package; or for a script, the files beside it, and those below that name one of
/// them.
std::vector<Path> neighboursOf(const Path& path) {
    Path folder = fs::is_directory(path) ? path : path.parent_path();
    const bool inPackage = fs::exists(folder / "__init__.py");
    while (inPackage && fs::exists(folder.parent_path() / "__init__.py")) folder = folder.parent_path();
    std::vector<Path> files = filesUnder(folder, ".py", 20'000);
    if (inPackage) return files;
    std::vector<std::string> stems = {"__main__ import"};
    for (const Path& file : files) {
        if (file.parent_path() == folder) stems.push_back(file.stem());
    }
    std::erase_if(
        files, [&](const Path& file) { return file.parent_path() != folder && !importsAnyOf(file, stems); });
    return files;
}

}  // namespace

LoadedProject loadProject(const std::vector<Path>& paths, bool withNeighbours, Progress& progress) {
    std::vector<Path> files;
    std::set<Path> seen;
    std::set<Path> named;
    const auto add = [&](const std::vector<Path>& more) {
        for (const Path& file : more) {
            if (seen.insert(fs::weakly_canonical(file)).second) files.push_back(fs::weakly_canonical(file));
        }
    };
    for (const Path& path : paths) {
        if (!fs::exists(path)) throw Failure(path, "cannot be opened: No such file or directory");
        const std::vector<Path> found =
            fs::is_directory(path) ? filesUnder(path, ".py", 1'000'000) : std::vector{path};
        if (found.empty()) throw Failure(path, "holds no Python files");
        if (!fs::is_directory(path)) named.insert(fs::weakly_canonical(path));
        add(found);
    }
    const std::size_t asked = files.size();
    for (const Path& path : withNeighbours ? paths : std::vector<Path>())
        add(neighboursOf(fs::weakly_canonical(path)));
    if (files.size() > mostFiles)
        throw Failure(paths.front(), "has more than the limit of 2,000 Python files; name a smaller folder");

    std::vector<ModulePtr> modules(files.size());
    std::vector<std::optional<Problem>> problems(files.size());
    std::vector<std::string> texts(files.size());
    progress.expect(files.size());
    ThreadPool::shared().forEach(files.size(), [&](std::size_t i) {
        try {
            texts[i] = readBytes(files[i], maxSourceBytes);
            const python::SyntaxPtr syntax = python::parse(texts[i], files[i]);
            if (!syntax->isUtf8) throw Failure(files[i], "is not UTF-8, so it is not rewritten");
            modules[i] = std::make_shared<const Module>(files[i], syntax);
        } catch (const Failure& failure) {
            if (named.contains(files[i])) throw;
            problems[i] = failure.problem();
        }
        progress.advance(1);
    });
    LoadedProject loaded;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (modules[i]) loaded.project.modules.push_back(modules[i]);
        if (modules[i] && i < asked) ++loaded.targets;
        if (problems[i]) loaded.unreadable.push_back(*problems[i]);
        if (problems[i]) loaded.project.unparsedTexts.push_back(std::move(texts[i]));
    }
    if (loaded.targets == 0) throw Failure(loaded.unreadable.front());
    return loaded;
}

}  // namespace stagescope::advice
