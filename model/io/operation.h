// What each traced function does, and how DFTracer records it.
#pragma once

#include <cstdint>
#include <string>

namespace stagescope::io {

enum class Kind : std::uint8_t {
    Read,
    Write,
    Metadata,
    ProcessControl,  // fork, wait and the like, which DFTracer files under POSIX
    Application,     // a function of the program
};

inline bool isIo(Kind kind) {
    return kind <= Kind::Metadata;
}

/// Where an event says how many bytes its call moved.
enum class Measure : std::uint8_t {
    None,        // the call moves none
    Result,      // `ret`
    Items,       // `ret` times `size`
    LineRead,    // `ret_len`, which is left out at the end of the file
    TextLength,  // `str_len`
    LineLength,  // `s_len`, and a line end
    Character,   // one byte, unless `ret` is negative
    Word,        // four bytes, unless `ret` is -1
    Nowhere,     // it moves some, and DFTracer never says how many
};

struct Operation {
    std::string category, name;
    Kind kind = Kind::Application;  // for a copy, what it does to the file that its event names
    Measure measure = Measure::None;
    bool negativeMeansEnd = false;  // of the file, rather than a failure
    bool copies = false;            // reads one file and writes another

    static Operation named(std::string_view category, std::string_view name);

    [[nodiscard]] bool opensFile() const;
    [[nodiscard]] bool closesFile() const { return name == "close" || name == "fclose"; }

    void members(auto& visit) { visit(category, name, kind, measure, negativeMeansEnd, copies); }
};

}  // namespace stagescope::io
