// The log that a command's processes append to. Its writers are resources/watch and the recorder's hook.
#pragma once

#include <sys/types.h>

#include <optional>

#include "model/table/files.h"

namespace stagescope {

struct Note {
    std::string kind;
    pid_t process = 0;
    std::optional<std::string> stage;  // none outside a Python that has named its stage
    std::string subject, extra;
};

/// In the order in which they were written.
std::vector<Note> readNotes(const Path& log);

/// The subjects of one kind, each once.
std::vector<std::string> subjectsOf(const std::vector<Note>& notes, std::string_view kind);

/// The programs that were started and wrote no note, each with the likely cause.
std::vector<std::string> unwatchedPrograms(const std::vector<Note>& notes);

}  // namespace stagescope
