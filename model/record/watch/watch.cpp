#include "model/record/watch/watch.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/record/stage/staging.h"
#include "model/record/watch/digest.h"
#include "model/record/watch/output_tap.h"
#include "model/record/watch/printed.h"
#include "model/record/watch/seen_files.h"
#include "model/run/bundled.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view libraryName = "libstagescope_watch.so";

double secondsSince1970() {
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

/// Ours goes last, so that it sees the calls of any other. That of an outer recording gives way to it.
std::string preloadWith(const std::string& library, const Environment& additions) {
    const char* inherited = std::getenv("LD_PRELOAD");
    std::string others = inherited ? inherited : "";
    if (additions.contains("LD_PRELOAD")) others = additions.at("LD_PRELOAD");
    std::vector<std::string> libraries;
    for (const std::string_view other : split(others, ':')) {
        if (!other.empty() && !other.ends_with(libraryName)) libraries.emplace_back(other);
    }
    libraries.push_back(library);
    return joined(libraries, ":");
}

/// The command's two streams, or the one that they both are.
class Streams {
public:
    Streams(WatchRequest::Printing printing, const Path& folder)
        : folder_(folder),
          areOne_(printing == WatchRequest::Printing::AsOurs && shareDestination()),
          output_(tapOf(STDOUT_FILENO, printing)),
          errors_(areOne_ ? OutputTap::of(-1, folder) : tapOf(STDERR_FILENO, printing)) {}

    void giveTo(Supervisor::Streams& streams) const {
        streams.output = output_.descriptor();
        streams.errors = (areOne_ ? output_ : errors_).descriptor();
    }

    void addTo(Execution& execution, const std::vector<std::string>& warnings) {
        add(output_, areOne_ ? OutputNote::bothStreams : OutputNote::standardOutput, warnings, execution);
        add(errors_, OutputNote::standardError, warnings, execution);
    }

private:
    [[nodiscard]] OutputTap tapOf(int stream, WatchRequest::Printing printing) const {
        if (printing == WatchRequest::Printing::AsOurs) return OutputTap::of(stream, folder_);
        return OutputTap::leadingTo(printing == WatchRequest::Printing::Nowhere ? -1 : STDERR_FILENO,
                                    folder_);
    }

    void add(OutputTap& tap, std::string_view name, const std::vector<std::string>& warnings,
             Execution& execution) const {
        const std::optional<std::string_view> printed = tap.finish();
        if (!printed) return;
        const Path place = folder_ / name;
        std::ofstream results(place, std::ios::binary);
        writeResults(*printed, warnings, results);
        results.close();
        if (!results) return;
        execution.outputs.push_back({.note = Digest::ofFile(place), .place = place});
        execution.outputs.back().note.file = name;
    }

    Path folder_;
    bool areOne_;
    OutputTap output_, errors_;
};

AskedVariables askedIn(const std::vector<Note>& notes) {
    const std::vector<std::string> names = subjectsOf(notes, "asked");
    const auto count = [&](const char* kind) { return std::ranges::count(notes, kind, &Note::kind); };
    return {{names.begin(), names.end()}, count("asked-all") > 0 || count("started") > count("python")};
}

/// A launcher that is written in Python comes first, and its environment may be gone by now.
std::string pythonIn(const std::vector<Note>& notes) {
    std::string chosen = "python3";
    for (const std::string& python : subjectsOf(notes, "python")) {
        if (access(python.c_str(), X_OK) == 0) chosen = python;
    }
    return chosen;
}

void addNotes(const std::vector<Note>& notes, Venue& venue, Execution& execution) {
    execution.footprint.connections = Connections::of(notes);
    execution.unwatched = unwatchedPrograms(notes);
    execution.asked = askedIn(notes);
    execution.asked.mayBeAny = execution.asked.mayBeAny || !execution.unwatched.empty();
    execution.python = pythonIn(notes);
    for (const std::string& file : subjectsOf(notes, "checked"))
        execution.checked.insert(venue.resolved(file));
    for (const std::string& file : subjectsOf(notes, "listed")) execution.listed.insert(venue.resolved(file));
    for (const std::string& piece : subjectsOf(notes, "ran"))
        execution.piecesThatRan.insert(std::strtoul(piece.c_str(), nullptr, 10));
    for (const Note& note : notes) {
        if (note.stage && std::ranges::count(execution.stages, *note.stage) == 0)
            execution.stages.push_back(*note.stage);
    }
}

}  // namespace

std::vector<OutputNote> Execution::notes() const {
    std::vector<OutputNote> all;
    std::ranges::transform(outputs, std::back_inserter(all), &SeenOutput::note);
    return all;
}

Execution watch(const WatchRequest& request, Supervisor& supervisor, Venue& venue) {
    const Path folder = venue.newFolder();
    const Path log = folder / "log";
    std::ofstream(log).close();
    Supervisor::Launch launch = request.launch;
    launch.additions["STAGESCOPE_WATCH_LOG"] = log;
    if (!request.library.empty())
        launch.additions["LD_PRELOAD"] = preloadWith(request.library, launch.additions);
    Streams streams(request.printing, folder);
    streams.giveTo(launch.streams);

    Execution execution{.span = {.begin = secondsSince1970()}};
    execution.ending = venue.run(supervisor, launch);
    execution.span.end = secondsSince1970();

    std::vector<Note> notes = readNotes(log);
    if (execution.ending.whyNotRun.empty())
        notes.push_back({"spawned", execution.ending.process, {}, launch.command.front()});
    addNotes(notes, venue, execution);
    if (request.library.empty())
        execution.unwatched = {"any program (no library can be loaded from the run's folder or TMPDIR)"};
    if (fs::exists(folder / "log.lost"))
        execution.unwatched.emplace_back("a process that had no descriptor or disk space to spare");
    if (execution.ending.leftProcesses) execution.unwatched.emplace_back("a process that was left running");
    sortFiles(touchesOf(notes, venue.takeChanges(), venue), request, venue, execution);
    streams.addTo(execution, subjectsOf(notes, "warning"));
    return execution;
}

std::string unpackWatchLibrary(const Path& folder, const Path& scratch) {
    const Path home = allowsLibraries(folder.parent_path()) ? folder : scratch;
    if (home == scratch && !allowsLibraries(scratch)) return {};
    try {
        unpackBundled("watch", home);
        return preloadName(fs::absolute(home) / libraryName, scratch / "watch");
    } catch (const Failure&) {
        return {};
    }
}

}  // namespace stagescope
