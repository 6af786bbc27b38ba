#include "model/optimize/project.h"

#include <sys/stat.h>

#include <algorithm>

#include "model/base/thread_pool.h"
#include "model/python/imports.h"
#include "model/source/interpreter.h"
#include "model/source/lines.h"
#include "model/source/locate.h"

namespace stagescope::optimize {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostFiles = 2000;
constexpr std::size_t filesPerPython = 50;

bool isWithin(const Path& path, const Path& folder) {
    return (path / "").native().starts_with((folder / "").native());
}

}  // namespace

Project::Project(const std::vector<Path>& paths, const SourceTexts& served, std::string pythonVersion,
                 Progress& progress)
    : pythonVersion_(std::move(pythonVersion)) {
    std::vector<Path> files;
    std::set<Path> named;
    std::set<std::pair<dev_t, ino_t>> seen;
    for (const Path& path : paths) {
        for (const Path& file : filesOf(path)) {
            struct stat status{};
            if (stat(file.c_str(), &status) != 0 || seen.emplace(status.st_dev, status.st_ino).second)
                files.push_back(file);
            if (!fs::is_directory(path)) named.insert(file);
        }
    }
    if (files.size() > mostFiles)
        throw Failure(paths.front(), "has more than the limit of 2,000 Python files; name a smaller folder");

    const auto passOver = [&](const Problem& problem) {
        if (named.contains(problem.file)) throw Failure(problem);
        passedOver_.push_back(problem);
    };
    std::vector<python::Source> sources;
    for (const Path& file : files) {
        try {
            sources.push_back({file, readSource(file, served)});
        } catch (const Failure& failure) {
            passOver(failure.problem());
        }
    }
    const std::vector<python::Parsed> parsed = parse(sources, progress);
    for (std::size_t i = 0; i < parsed.size(); ++i) {
        if (parsed[i].problem) {
            passOver(*parsed[i].problem);
        } else if (!parsed[i].syntax->isUtf8) {
            passOver({.file = sources[i].file, .cause = "is not UTF-8, so it is not rewritten"});
        } else {
            byFile_[sources[i].file] =
                modules_.emplace_back(std::make_shared<const Module>(sources[i].file, parsed[i].syntax))
                    .get();
        }
    }
    if (modules_.empty()) throw Failure(passedOver_.front());
}

std::vector<Path> Project::filesOf(const Path& path) {
    if (!fs::exists(path)) throw Failure(path, "cannot be opened: No such file or directory");
    const Path real = fs::canonical(path);
    if (!fs::is_directory(real)) {
        foldersOfFiles_.push_back(real.parent_path());
        return {real};
    }
    trees_.push_back(real);
    const std::vector<Path> found = filesUnder(real, ".py", 1'000'000);
    if (found.empty()) throw Failure(path, "holds no Python files");
    std::vector<Path> files;
    for (const Path& file : found) {
        if (const Path target = fs::canonical(file); isWithin(target, real)) {
            files.push_back(target);
        } else {
            passedOver_.push_back(
                {.file = file, .cause = "is a link that leads out of the folder, so it is not rewritten"});
        }
    }
    return files;
}

const Module* Project::moduleAt(const Path& file) const {
    const auto found = byFile_.find(file);
    return found == byFile_.end() ? nullptr : found->second;
}

std::vector<const Module*> Project::firstModules() const {
    std::vector<const Module*> all;
    std::ranges::transform(modules_, std::back_inserter(all),
                           [](const ModulePtr& module) { return module.get(); });
    return all;
}

Path Project::pathOfImport(const Module& importer, std::string_view dotted) const {
    return fileOfImport(importer.file, dotted);
}

bool Project::mayWriteIn(const Path& folder) const {
    return std::ranges::count(foldersOfFiles_, folder) > 0 ||
           std::ranges::any_of(trees_, [&](const Path& tree) { return isWithin(folder, tree); });
}

std::vector<python::Parsed> Project::parse(std::vector<python::Source> sources, Progress& progress) const {
    struct Batch {
        std::string interpreter;
        std::vector<python::Source> sources;
        std::vector<python::Parsed> results;
    };
    std::vector<Batch> batches;
    for (python::Source& source : sources) {
        const std::string interpreter = python::interpreterFor(source.file, pythonVersion_);
        if (batches.empty() || batches.back().interpreter != interpreter ||
            batches.back().sources.size() == filesPerPython)
            batches.push_back({interpreter});
        batches.back().sources.push_back(std::move(source));
    }
    progress.expect(batches.size());
    ThreadPool::shared().forEach(batches.size(), [&](std::size_t i) {
        batches[i].results = python::parseAll(std::move(batches[i].sources), batches[i].interpreter);
        progress.advance(1);
    });
    std::vector<python::Parsed> results;
    for (const Batch& batch : batches)
        results.insert(results.end(), batch.results.begin(), batch.results.end());
    return results;
}

}  // namespace stagescope::optimize
