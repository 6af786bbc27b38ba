#include "model/source/sources.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/source/interpreter.h"
#include "model/source/kept_sources.h"
#include "model/source/locate.h"

namespace stagescope {
namespace {

using Match = SourceFile::Match;

Path resolved(const Path& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
}

SourceFile without(const std::string& module, Match match, std::string note) {
    return {.module = module, .match = match, .note = std::move(note)};
}

}  // namespace

std::optional<int> SourceFile::lineNow(int recordedLine) const {
    return moves ? moves->after(recordedLine) : recordedLine;
}

std::string SourceFile::functionOf(int recordedLine) const {
    const auto line = lineNow(recordedLine);
    return line && syntax && isTrusted() ? syntax->functionAt(*line) : "";
}

std::string pythonVersionOf(const Run& run) {
    return run.processes.empty() ? "" : run.processes.front().python;
}

Sources::Sources(RunPtr run, SourceHints hints, std::optional<std::string> stage)
    : run_(std::move(run)), hints_(std::move(hints)), stage_(std::move(stage)) {
    std::set<std::string> modules;
    for (const StageEntry& recording : run_->recordings) {
        for (const auto& [module, source] : recording.sources) modules.insert(module);
    }
    const auto differs = [&](const std::string& module) { return recordedVersions(module).size() > 1; };
    if (stage_ || std::none_of(modules.begin(), modules.end(), differs)) return;
    for (const std::string& name : run_->stages)
        ofStages_[name] = std::make_shared<Sources>(run_, hints_, name);
}

SourcesPtr Sources::ofStage(const std::optional<std::string>& stage) {
    return stage && ofStages_.contains(*stage) ? ofStages_.at(*stage) : shared_from_this();
}

SourceFilePtr Sources::find(std::string_view module) {
    Progress::stopIfCancelled();
    const std::lock_guard lock(mutex_);
    SourceFilePtr& known = found_[std::string(module)];
    if (known && (!known->hasText() || known->stamp == FileStamp::of(fileOnDisk(known->file)))) return known;
    SourceFile source = choose(std::string(module));
    if (hints_.prefersKeptCode && source.match != Match::Verified) {
        if (std::optional<SourceFile> kept = keptFile(source.module)) source = std::move(*kept);
    }
    parse(source);
    return known = std::make_shared<const SourceFile>(std::move(source));
}

void Sources::parse(SourceFile& source) const {
    try {
        if (source.hasText()) {
            source.syntax = python::parse({source.file.filename(), source.text},
                                          python::interpreterFor(source.file, pythonVersionOf(*run_)));
        }
    } catch (const Failure& failure) {
        source.note += fmt::format(" Functions are not known: {}", failure.what());
    }
}

std::optional<Fingerprint> Sources::fingerprintAsRun(std::string_view module) {
    const std::string name(module);
    const auto versions = recordedVersions(name);
    if (versions.size() == 1) return versions.front()->lines;
    const std::lock_guard lock(mutex_);
    const SourceFile source = choose(name);
    return source.isTrusted() ? std::optional(fingerprintOf(source.text)) : std::nullopt;
}

std::optional<SourceFile> Sources::asRun(const std::string& module) {
    const std::lock_guard lock(mutex_);
    if (std::optional<SourceFile> kept = keptFile(module)) return kept;
    SourceFile source = choose(module);
    return source.match == Match::Verified ? std::optional(std::move(source)) : std::nullopt;
}

std::optional<SourceFile> Sources::keptFile(const std::string& module) {
    if (recordedVersions(module).size() != 1) return {};
    for (const StageEntry& recording : run_->recordings) {
        const auto recorded = recording.sources.find(module);
        if (recorded == recording.sources.end() || (stage_ && recording.stage != *stage_)) continue;
        const auto [kept, isNew] = keptByRecording_.try_emplace(recording.id);
        for (const std::string& text : isNew ? keptSources(recording.id) : std::vector<std::string>())
            kept->second[fingerprintOf(text)] = text;
        const auto& [file, lines, place] = recorded->second;
        if (!kept->second.contains(lines)) continue;
        return SourceFile{.module = module,
                          .match = Match::Verified,
                          .file = file,
                          .stamp = FileStamp::of(fileOnDisk(file)),
                          .text = kept->second.at(lines),
                          .note = "This is the code that ran. The file has changed since."};
    }
    return {};
}

std::vector<const RecordedSource*> Sources::recordedVersions(const std::string& module) const {
    std::vector<const RecordedSource*> versions;
    for (const StageEntry& recording : run_->recordings) {
        const auto source = recording.sources.find(module);
        if (source == recording.sources.end() || (stage_ && recording.stage != *stage_)) continue;
        const auto same = [&](const RecordedSource* known) { return known->lines == source->second.lines; };
        if (std::none_of(versions.begin(), versions.end(), same)) versions.push_back(&source->second);
    }
    return versions;
}

std::vector<Path> Sources::candidatesUnder(const std::vector<Path>& roots, const std::string& module) {
    std::vector<Path> files;
    for (const Path& given : roots) {
        const Path root = resolved(given);
        const auto filesUnderRoot = [&]() -> const std::vector<Path>& {
            if (!filesUnder_.contains(root)) filesUnder_[root] = filesUnder(root, ".py");
            return filesUnder_[root];
        };
        for (const Path& file : candidatesFor(module, root, filesUnderRoot)) {
            if (std::count(files.begin(), files.end(), resolved(file)) == 0) files.push_back(resolved(file));
        }
    }
    return files;
}

std::vector<Path> Sources::candidates(const std::string& module) {
    std::error_code ignored;
    if (const auto chosen = hints_.chosen.find(module);
        chosen != hints_.chosen.end() && exists(chosen->second, ignored)) {
        return {chosen->second};
    }
    std::vector<Path> roots = hints_.folders;
    for (const auto& [other, file] : hints_.chosen) roots.push_back(importRootOf(file, other));
    if (auto files = candidatesUnder(roots, module); !files.empty()) return files;

    if (const auto named = run_->sourceFiles.find(module); named != run_->sourceFiles.end()) {
        const Path& file = named->second;
        if (file.is_absolute() && file.extension() == ".py" && !fileOnDisk(file).empty() &&
            recordedVersions(module).empty())
            return {resolved(file)};
    }
    std::vector<Path> files = candidatesUnder({run_->folder().parent_path(), "."}, module);
    for (const RecordedSource* version : recordedVersions(module)) {
        const bool isThere = !fileOnDisk(version->file).empty() || served().contains(resolved(version->file));
        if (version->file.extension() != ".py" || !isThere) continue;
        std::erase(files, resolved(version->file));
        files.insert(files.begin(), resolved(version->file));
    }
    return files;
}

/// Each line of the profile must exist, and one that calls a method should have its name. Aliases make a few
/// misses normal, so one in five is allowed.
bool Sources::fitsProfile(const SourceFile& source) {
    if (!linesByModule_) {
        const Scope whole = Scope::of(run_);
        const Costs& costs = whole.costs();
        linesByModule_.emplace();
        for (const auto& [caller, frame] : costs.paths()) {
            const Costs::Frame& called = costs.frames()[frame];
            const bool isMethod = called.kind == Costs::FrameKind::TableMethod && caller != Costs::none;
            const Costs::Frame& place = isMethod ? costs.frameOf(caller) : called;
            if (isMethod || place.line > 0)
                (*linesByModule_)[std::string(place.module)].emplace(place.line,
                                                                     isMethod ? called.function : "");
        }
    }
    const auto lines = sourceLines(source.text);
    int named = 0;
    int misses = 0;
    for (const auto& [line, method] : (*linesByModule_)[source.module]) {
        if (line < 1 || line > std::ssize(lines)) return false;
        if (method.empty() || method.starts_with("__")) continue;
        ++named;
        if (lines[line - 1].find(method) == std::string_view::npos) ++misses;
    }
    return misses * 5 <= named;
}

SourceFile Sources::examine(const std::string& module, const Path& file) {
    SourceFile source{.module = module, .file = file, .stamp = FileStamp::of(fileOnDisk(file))};
    try {
        source.text = readSource(file, hints_.served);
    } catch (const Failure& failure) {
        source.note = failure.what();
        return source;
    }
    const auto versions = recordedVersions(module);
    const Fingerprint lines = fingerprintOf(source.text);
    const auto judge = [&](Match match, const char* note) {
        source.match = match;
        source.note = note;
    };
    if (versions.size() > 1) {
        judge(Match::Doubtful, "The stages ran different files of this name. Choose a stage to see its own.");
    } else if (versions.size() == 1 && versions.front()->lines == lines) {
        judge(Match::Verified, "This is the code that ran.");
    } else if (versions.size() == 1) {
        judge(Match::Edited,
              "Edited since it ran. Figures follow the lines that moved; edited lines have none.");
        source.moves.emplace(versions.front()->lines, lines);
    } else if (fitsProfile(source)) {
        judge(Match::Unverified,
              "Found by name. The run has no fingerprint to confirm that this is the code that ran.");
    } else {
        judge(Match::Doubtful, "This is probably not the code that ran: its lines do not fit the profile.");
    }
    return source;
}

SourceFile Sources::choose(const std::string& module) {
    if (!namesAFile(module))
        return without(module, Match::Missing, fmt::format("The code of {} was never in a file.", module));
    const std::vector<Path> files = candidates(module);
    if (files.empty())
        return without(module, Match::Missing, fmt::format("No file was found for {}.", module));

    std::vector<SourceFile> examined;
    for (const Path& file : files) {
        if (examined.emplace_back(examine(module, file)).match == Match::Verified)
            return std::move(examined.back());
    }
    const auto versions = recordedVersions(module);
    const bool isWhereItRan = versions.size() == 1 && resolved(versions.front()->file) == files.front();
    if (!isWhereItRan && std::ranges::any_of(examined, &SourceFile::isTrusted))
        std::erase_if(examined, [](const SourceFile& one) { return !one.isTrusted(); });
    const auto sameAsFirst = [&](const SourceFile& other) { return other.text == examined.front().text; };
    if (isWhereItRan || std::all_of(examined.begin(), examined.end(), sameAsFirst))
        return std::move(examined.front());
    SourceFile several =
        without(module, Match::Ambiguous, fmt::format("{} files could be {}.", files.size(), module));
    several.candidates = files;
    std::stable_partition(several.candidates.begin(), several.candidates.end(), [&](const Path& file) {
        return std::any_of(examined.begin(), examined.end(),
                           [&](const SourceFile& fits) { return fits.file == file; });
    });
    return several;
}

}  // namespace stagescope
