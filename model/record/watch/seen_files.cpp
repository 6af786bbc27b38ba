#include "model/record/watch/seen_files.h"

#include <sys/stat.h>

#include <QJsonArray>

#include <algorithm>

#include "model/base/problem.h"
#include "model/record/stage/stage_files.h"
#include "model/record/watch/digest.h"
#include "model/record/watch/named_outputs.h"
#include "model/record/watch/python_helper.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;
using Action = OutputNote::Action;

struct FileState {
    explicit FileState(Path where) : place(std::move(where)) { lstat(place.c_str(), &status); }

    [[nodiscard]] bool exists() const { return status.st_mode != 0; }
    [[nodiscard]] std::int64_t modified() const {
        return status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
    }

    Path place;
    struct stat status{};
};

bool hasCompanion(const Path& place) {
    return std::ranges::any_of(companionEndings, [&](std::string_view ending) {
        return ending != "-shm" && FileState(Path(place) += ending).status.st_size > 0;
    });
}

class FileSorter {
public:
    FileSorter(std::map<Path, Touch> touches, const WatchRequest& request, Venue& venue, Execution& execution)
        : touches_(std::move(touches)),
          request_(request),
          named_(request.namedOutputs),
          venue_(venue),
          execution_(execution) {}

    void sort() {
        addContentsOfMovedFolders();
        if (!venue_.isRehearsal()) {
            for (const Path& file : named_.changedSince(execution_.span.begin)) {
                Touch& touch = touches_.try_emplace(file, Touch{touches_.size()}).first->second;
                touch.wasReplaced = touch.wasReplaced || !touch.mayHaveChanged();
            }
        }
        std::vector<const std::pair<const Path, Touch>*> inOrder;
        inOrder.reserve(touches_.size());
        for (const auto& entry : touches_) inOrder.push_back(&entry);
        std::ranges::sort(inOrder, {}, [](const auto* entry) { return entry->second.order; });
        for (const auto* entry : inOrder) {
            if (counts(entry->first)) add(entry->first, entry->second);
        }
    }

private:
    [[nodiscard]] bool counts(const Path& path) const {
        if (path.parent_path() == request_.runFolder && isRunFile(path)) return false;
        return !isNobodysData(path) || named_.has(path);
    }

    /// Nothing was noted of the files that a folder had before it was moved.
    void addContentsOfMovedFolders() {
        // A map's iterator goes on to the entries that are added below the current one.
        for (const auto& [folder, touch] : touches_) {
            if (!touch.hasEarlierContent() || !S_ISDIR(FileState(venue_.placeOf(folder)).status.st_mode))
                continue;
            for (const std::string& name : venue_.namesIn(folder)) {
                touches_.try_emplace(folder / name, Touch{.order = touches_.size(),
                                                          .stage = touch.stage,
                                                          .existed = touch.existed,
                                                          .wasReplaced = true,
                                                          .movedFrom = touch.movedFrom / name});
            }
        }
    }

    [[nodiscard]] bool isCompanion(const Path& path) const {
        return std::ranges::any_of(companionEndings, [&](std::string_view ending) {
            const std::string& name = path.native();
            const auto database = name.ends_with(ending)
                                      ? touches_.find(name.substr(0, name.size() - ending.size()))
                                      : touches_.end();
            return database != touches_.end() && database->second.wasOpenedForUpdate;
        });
    }

    void add(const Path& path, const Touch& touch) {
        const FileState now(venue_.placeOf(path));
        Footprint& footprint = execution_.footprint;
        if (!touch.existed && now.exists()) footprint.created.insert(path);
        if (touch.existed && touch.wasFolder && !now.exists())
            footprint.removedFolders[path] = touch.earlierModified;
        if (!touch.existed && S_ISDIR(now.status.st_mode)) {
            const std::string name = names_.nameOf(path);
            if (name.find_first_of("./~") != 0 && patternOfName(name, execution_.span).empty())
                execution_.foldersMade[path] = name;
        }
        if (now.exists() && !S_ISREG(now.status.st_mode) && !S_ISLNK(now.status.st_mode)) return;
        // In a rehearsal, a link stands for a socket.
        if (std::error_code gone; S_ISLNK(now.status.st_mode) && fs::is_socket(now.place, gone)) return;
        if (touch.existed && touch.wasOpenedForUpdate && !touch.wasReplaced && now.exists())
            footprint.openedForUpdate.insert(path);
        if (isCompanion(path)) return;

        const bool hasChanged =
            touch.mayHaveChanged() &&
            (!touch.existed || touch.wasReplaced || touch.wasRemoved || touch.wasStamped ||
             now.status.st_size != touch.earlierSize || now.modified() != touch.earlierModified ||
             hasCompanion(now.place) || venue_.wasUpdatedAlready(path));
        if (hasChanged && (now.exists() || touch.existed)) addOutput(path, touch, now);
        if (!touch.existed || isOfSystem(path)) return;
        if (path.extension() == ".py" && !hasChanged) {
            execution_.code.insert(path);
        } else if (touch.wasRead) {
            addInput(path, touch, now);
        } else if (touch.wasTested && !hasChanged && now.exists() && !isProgram(now)) {
            execution_.inputs.push_back(
                {{names_.nameOf(path), now.status.st_size, false}, path, touch.stage});
        }
    }

    /// A search of the PATH tests for these. On some file systems every file may be run, so the folder tells.
    static bool isProgram(const FileState& file) {
        const Path folder = file.place.parent_path().filename();
        return (file.status.st_mode & S_IXUSR) != 0 && (folder == "bin" || folder == "shims");
    }

    void addInput(const Path& path, const Touch& touch, const FileState& now) {
        const std::string name = names_.nameOf(path);
        const bool wasEmptied = touch.earlierSize > 0 && now.status.st_size == 0;
        if (now.exists() ? wasEmptied : touch.wasRemoved) execution_.footprint.consumed.insert(path);
        std::optional<std::int64_t> bytes;
        if (now.exists() && !touch.wasRemoved) bytes = now.status.st_size;
        if (touch.earlierSize >= 0) bytes = touch.earlierSize;
        execution_.inputs.push_back({{name, bytes}, path, touch.stage});
    }

    static Action actionOf(const Touch& touch, const FileState& now) {
        if (!now.exists()) return Action::Deleted;
        if (touch.hasEarlierContent()) return Action::Updated;
        if (!touch.existed) return Action::Wrote;
        if (touch.wasReplaced || touch.wasRemoved) return touch.wasRead ? Action::Updated : Action::Wrote;
        return touch.wasOpenedForUpdate || now.status.st_size < touch.earlierSize ? Action::Updated
                                                                                  : Action::Appended;
    }

    void noteWhatWasThere(const Path& path, const Touch& touch, const FileState& now) {
        std::map<Path, EarlierFile>& replaced = execution_.footprint.replaced;
        const bool wasThere = touch.isOnlyDeleted || (touch.wasReplaced && touch.earlierSize >= 0);
        if (touch.existed && wasThere && !touch.wasRead)
            replaced.try_emplace(path,
                                 EarlierFile{.bytes = touch.earlierSize, .modified = touch.earlierModified});
        if (!touch.hasEarlierContent() || !now.exists()) return;
        const auto found = touches_.find(touch.movedFrom);
        const Touch source = found == touches_.end() ? Touch() : found->second;
        if (!source.wasRead) replaced[touch.movedFrom] = {path, source.earlierSize, source.earlierModified};
    }

    void addOutput(const Path& path, const Touch& touch, const FileState& now) {
        const Action action = actionOf(touch, now);
        SeenOutput output{.path = path,
                          .place = now.place,
                          .offset = action == Action::Appended ? touch.earlierSize : 0,
                          .existed = touch.existed,
                          .stage = touch.stage,
                          .changedAt = now.modified(),
                          .permissions = now.status.st_mode & ACCESSPERMS,
                          .hasTimeFromJob = touch.wasStamped || ((touch.wasReplaced || !touch.existed) &&
                                                                 !touch.hasEarlierContent())};
        const std::string name = names_.nameOf(path);
        try {
            if (S_ISREG(now.status.st_mode)) output.note = Digest::ofFile(now.place, output.offset);
            if (S_ISLNK(now.status.st_mode)) {
                const std::string target = fs::read_symlink(now.place);
                const std::string pattern = patternOfName(target, execution_.span);
                output.note = {.bytes = std::ssize(target),
                               .sha256 = Digest::ofText(pattern.empty() ? target : pattern)};
                output.place.clear();
            }
        } catch (const std::exception&) {
            execution_.unwatched.push_back("the writer of " + name + " (which cannot be read)");
            return;
        }
        if (!now.exists()) output.place.clear();
        output.note.file = name;
        output.note.pattern = patternOfName(name, execution_.span);
        output.note.action = action;
        if (action == Action::Appended && touch.wasStamped) {
            execution_.footprint.replaced[path] = {path, output.offset, touch.earlierModified};
        } else if (action == Action::Appended) {
            execution_.footprint.appended[path] = output.offset;
        }
        if (action == Action::Updated) execution_.footprint.updated.insert(path);
        noteWhatWasThere(path, touch, now);
        execution_.footprint.bytesWritten += now.status.st_size;
        execution_.outputs.push_back(std::move(output));
    }

    std::map<Path, Touch> touches_;
    const WatchRequest& request_;
    NamedOutputs named_;
    FileNamer names_;
    Venue& venue_;
    Execution& execution_;
};

}  // namespace

void sortFiles(std::map<Path, Touch> touches, const WatchRequest& request, Venue& venue,
               Execution& execution) {
    FileSorter(std::move(touches), request, venue, execution).sort();
}

void digestContents(Execution& execution) {
    // Most files have the same bytes in each execution, and are read only once.
    static std::map<std::string, std::string> known;
    const auto keyOf = [](const SeenOutput& output) { return output.note.sha256 + output.note.file; };
    std::vector<SeenOutput*> asked;
    QJsonArray files;
    for (SeenOutput& output : execution.outputs) {
        if (output.path.empty() || output.place.empty() || output.note.bytes == 0) continue;
        if (known.contains(keyOf(output)) && !hasCompanion(output.place)) {
            output.note.content = known[keyOf(output)];
            continue;
        }
        asked.push_back(&output);
        files << QJsonObject{{"path", bytesInJson(output.place)},
                             {"name", QString::fromStdString(output.note.file)},
                             {"offset", static_cast<qint64>(output.offset)}};
    }
    if (asked.empty()) return;
    try {
        const QJsonArray digests = askPython(execution.python, "stagescope_contents",
                                             {{"job", "digest"}, {"files", files}})["digests"]
                                       .toArray();
        for (qsizetype i = 0; i < std::min<qsizetype>(digests.size(), std::ssize(asked)); ++i) {
            const std::string digest = digests[i].toString().toStdString();
            if (digest != asked[i]->note.sha256) asked[i]->note.content = digest;
            known[keyOf(*asked[i])] = asked[i]->note.content;
        }
    } catch (const Failure&) {
        return;  // with no reader, their bytes stand for them
    }
}

}  // namespace stagescope
