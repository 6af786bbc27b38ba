// What was seen of a stage, as far as a run may hold it: names, sizes and digests, but no content.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stagescope {

/// A file that a stage changed, or one of its output streams.
struct OutputNote {
    enum class Action {
        Wrote,
        Appended,  // to a file that was there; the note is of the new part alone
        Updated,   // its content rests on what was there before
        Deleted,
    };

    std::string file;  // relative to the working folder
    std::int64_t bytes = 0;
    std::string sha256;
    std::string content;  // the digest of what it holds; empty where that is its bytes
    std::string pattern;  // its name without the parts that vary; empty if none does
    Action action = Action::Wrote;
    bool isUnstable = false;  // it differed between executions of the same code

    // Only in runs whose stages were not watched.
    bool wasWritten = true;       // --outputs named it in any case
    bool wasWrittenOnce = false;  // and not by the repeats

    [[nodiscard]] const std::string& digest() const { return content.empty() ? sha256 : content; }
    [[nodiscard]] bool isStream() const { return file.starts_with("(standard "); }

    static constexpr std::string_view standardOutput = "(standard output)";
    static constexpr std::string_view standardError = "(standard error)";
    static constexpr std::string_view bothStreams = "(standard output and error)";
};

/// A file that was there before a stage, and that it looked at.
struct InputNote {
    std::string file;
    std::optional<std::int64_t> bytes;  // none if it was gone by the end, and its size is not known
    bool wasRead = true;                // or else the stage only tested whether it is there
};

struct Watched {
    std::vector<InputNote> inputs;
    std::vector<std::string> unwatched;     // programs whose files are not known
    std::vector<std::string> serverWrites;  // calls that changed something beyond this machine's files
};

/// One output of the old code beside that of the new.
struct OutputComparison {
    enum class Result { Changed, New, Gone, Unstable, Unsure, Ignored, Same };  // the worst first

    std::string stage, file;
    Result result = Result::Same;
    std::string detail;                 // where the content differs and by how much, or why that is not known
    std::vector<std::string> setAside;  // what had to be, for it to be the same
    std::optional<OutputNote> before, after;

    // These may quote the content, and so are never stored.
    std::string example;
    std::vector<std::string> options;  // of `prove`, that would let it pass

    [[nodiscard]] bool differs() const { return result <= Result::Gone; }
};

/// A piece of code that differs from the baseline's.
struct EditNote {
    std::string file;
    std::int64_t line = 0;
    bool ran = false;
    bool isAccepted = false;  // by the user, although it did not run
};

/// All that a verdict rests on.
struct ProofNotes {
    std::vector<std::string> baseline, later;  // the ids of the two runs' recordings
    std::vector<OutputComparison> outputs;
    std::optional<std::vector<EditNote>> edits;  // none if only the outputs of two recordings are known
    std::vector<std::string> gaps;               // what could not be seen, each as a clause
    double tolerance = 0;
};

}  // namespace stagescope
