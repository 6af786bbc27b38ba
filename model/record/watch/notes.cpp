#include "model/record/watch/notes.h"

#include <fstream>
#include <map>
#include <set>

#include "model/run/spelling.h"

namespace stagescope {

std::vector<Note> readNotes(const Path& log) {
    std::vector<Note> notes;
    std::ifstream stream(log, std::ios::binary);
    const auto field = [&](std::string& text) { return static_cast<bool>(std::getline(stream, text, '\0')); };
    Note note;
    for (std::string process, stage;
         field(note.kind) && field(process) && field(stage) && field(note.subject) && field(note.extra);) {
        note.process = static_cast<pid_t>(std::strtol(process.c_str(), nullptr, 10));
        note.stage = stage.empty() ? std::nullopt : std::optional(stage.substr(1));
        notes.push_back(note);
    }
    return notes;
}

std::vector<std::string> subjectsOf(const std::vector<Note>& notes, std::string_view kind) {
    std::vector<std::string> subjects;
    std::set<std::string_view> seen;
    for (const Note& note : notes) {
        if (note.kind == kind && seen.insert(note.subject).second) subjects.push_back(note.subject);
    }
    return subjects;
}

std::vector<std::string> unwatchedPrograms(const std::vector<Note>& notes) {
    // An exec is noted before the program starts. A spawn may be noted after it has.
    std::map<pid_t, const Note*> awaited;
    std::set<pid_t> started;
    std::vector<const Note*> silent;
    for (const Note& note : notes) {
        if (note.kind == "exec" && awaited.contains(note.process)) silent.push_back(awaited[note.process]);
        if (note.kind == "exec") awaited[note.process] = &note;
        if (note.kind == "failed") awaited.erase(note.process);
        if (note.kind == "started" && awaited.erase(note.process) == 0) started.insert(note.process);
    }
    for (const auto& [process, note] : awaited) silent.push_back(note);
    for (const Note& note : notes) {
        if (note.kind == "spawned" && !started.contains(note.process)) silent.push_back(&note);
    }
    std::set<std::string> programs;
    for (const Note* note : silent) {
        const std::string name = asValidUtf8(Path(note->subject).filename());
        if (name == "ldconfig") continue;  // by which Python's ctypes lists the system's libraries
        programs.insert(name + (note->extra == "cleared" ? " (started with a cleared environment)"
                                                         : " (statically linked, written in Go, or setuid)"));
    }
    return {programs.begin(), programs.end()};
}

}  // namespace stagescope
