#include "model/record/watch/touches.h"

#include <re2/re2.h>

#include <sstream>

#include "model/run/manifest/manifest.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

/// What a note of a change says of the file before it.
struct Earlier {
    explicit Earlier(const Note& note) { std::istringstream(note.extra) >> how >> size >> modified; }

    std::string how;
    std::int64_t size = -1, modified = 0;
};

class Toucher {
public:
    explicit Toucher(Venue& venue) : venue_(venue) {}

    void add(const Note& note) {
        if (note.kind == "read" || note.kind == "tested") addLook(note);
        if (note.kind == "dated") timesOfFolders_.try_emplace(entryOf(note.subject), Earlier(note).modified);
        if (note.kind == "write") addWrite(note);
        if (note.kind.starts_with("removed")) addRemoval(note);
        if (note.kind == "moved") addMove(note);
    }

    void addUnlessKnown(const std::vector<Note>& changes) {
        std::vector<const Note*> unknown;
        for (const Note& note : changes) {
            const auto known = touches.find(note.subject);
            if (known == touches.end() || !known->second.mayHaveChanged()) unknown.push_back(&note);
        }
        for (const Note* note : unknown) add(*note);
    }

    std::map<Path, Touch> touches;

private:
    /// A link at the end of the path is itself what is meant.
    Path entryOf(Path path) {
        while (path.has_relative_path() && (!path.has_filename() || path.filename() == "."))
            path = path.parent_path();
        const auto [folder, isNew] = folders_.try_emplace(path.parent_path());
        if (isNew) folder->second = venue_.resolved(folder->first);
        return folder->second / path.filename();
    }

    Touch& touchOf(const Path& path, const Note& note) {
        return touches.try_emplace(path, Touch{touches.size(), note.stage}).first->second;
    }

    Touch& change(const Path& path, const Note& note) {
        Touch& touch = touchOf(path, note);
        touch.stage = note.stage;
        return touch;
    }

    void addLook(const Note& note) {
        // A path in a layer is only judged once it has been resolved.
        if (isNobodysData(note.subject) && note.subject.find(recorderMark) == std::string::npos) return;
        Path path = entryOf(note.subject);
        std::error_code ignored;
        if (fs::is_symlink(venue_.placeOf(path), ignored)) path = venue_.resolved(path);
        Touch& touch = touchOf(path, note);
        if (touch.wasReplaced || touch.wasRemoved) return;
        (note.kind == "read" ? touch.wasRead : touch.wasTested) = true;
    }

    void addWrite(const Note& note) {
        const auto [how, size, modified] = Earlier(note);
        Touch& touch = change(entryOf(note.subject), note);
        // Processes that race to one file may note it in either order.
        if (size < 0 && !touch.wasRemoved) touch.existed = false;
        if (size >= 0 && (touch.earlierSize < 0 || modified < touch.earlierModified)) {
            touch.earlierSize = size;
            touch.earlierModified = modified;
        }
        touch.wasStamped = touch.wasStamped || how.starts_with('s');
        if (how.starts_with('a') || how.starts_with('s')) {
            touch.wasAppendedTo = true;
        } else if (how.starts_with('u')) {
            touch.wasOpenedForUpdate = true;
        } else {
            touch.wasReplaced = true;
        }
    }

    void addRemoval(const Note& note) {
        const Path path = entryOf(note.subject);
        Touch& touch = change(path, note);
        const bool isFolder = note.kind == "removed-folder";
        if (const Earlier earlier(note); !touch.mayHaveChanged() && !touch.wasRead && earlier.size >= 0) {
            touch.earlierSize = earlier.size;
            touch.earlierModified = earlier.modified;
        }
        if (!touch.wasRemoved) {
            touch.isOnlyDeleted = !isFolder;
            touch.wasFolder = isFolder;
            if (isFolder) touch.earlierModified = timesOfFolders_[path];
        }
        if (isFolder) touch.wasRead = false;  // it was opened to be listed
        touch.wasRemoved = true;
    }

    /// All that was in a folder goes with it.
    void addMove(const Note& note) {
        const Path from = entryOf(note.extra);
        const Path to = entryOf(note.subject);
        touchOf(from, note);
        std::vector<std::pair<Path, Touch>> moved;
        for (auto entry = touches.find(from); entry != touches.end(); ++entry) {
            if (entry->first != from && !entry->first.native().starts_with((from / "").native())) break;
            Touch& source =
                moved
                    .emplace_back(to.native() + entry->first.native().substr(from.native().size()),
                                  entry->second)
                    .second;
            if (source.existed && !source.wasReplaced) source.movedFrom = entry->first;
            entry->second.movedFrom.clear();
            entry->second.wasRemoved = true;
        }
        for (const auto& [path, source] : moved) {
            const bool isNew = !touches.contains(path);
            Touch& target = change(path, note);
            if (isNew) target.existed = false;
            target.wasReplaced = true;
            target.movedFrom = source.movedFrom;
        }
    }

    Venue& venue_;
    std::map<Path, Path> folders_;
    std::map<Path, std::int64_t> timesOfFolders_;  // when the command first asked
};

}  // namespace

std::map<Path, Touch> touchesOf(const std::vector<Note>& notes, const std::vector<Note>& changes,
                                Venue& venue) {
    Toucher toucher(venue);
    for (const Note& note : notes) toucher.add(note);
    toucher.addUnlessKnown(changes);
    return std::move(toucher.touches);
}

bool isNobodysData(const Path& file) {
    static const RE2 pattern(
        R"(^/(proc|sys)/|^/dev/(fd/|pts/|[^/]*$)|/stagescope-record-|/\.recording-stagescope-record-)"
        R"(|/(site-packages|dist-packages|__pycache__|\.pytest_cache|\.ipython|\.uv)(/|$)|/lib(64)?/(python|pypy)\d)"
        R"(|/pyvenv\.cfg$|\.pyc$|/(matplotlib|fontconfig|uv|pip|jupyter|pypoetry)/(.*\.cache-\d|CACHEDIR|runtime/))"
        R"(|/fontlist-v[\d.]+json|/joblib/.*/(func_code\.py|metadata\.json)$)"
        R"(|/\.(cache|config|local/share)/(matplotlib|fontconfig|uv|pip|jupyter|pypoetry)(/|$))",
        RE2::Latin1);
    return RE2::PartialMatch(file.native(), pattern);
}

bool isOfSystem(const Path& file) {
    static const RE2 pattern(
        R"(^/(usr/(local/)?)?(s?bin|lib|lib64|libexec)/|/share/(zoneinfo|locale|fonts|fontconfig|terminfo|mime)/)"
        R"(|^/etc/(ssl/|pki/|fonts/|python|localtime|timezone|mime\.types|os-release|debian_version|hosts|resolv\.conf))"
        R"(|/ssl/[^/]*\.(cnf|pem)$|/\.pyenv/|\.so(\.\d+)*$)",
        RE2::Latin1);
    return RE2::PartialMatch(file.native(), pattern);
}

}  // namespace stagescope
