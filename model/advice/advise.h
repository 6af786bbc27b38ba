// The work of `stagescope advise` and of the Advice page.
#pragma once

#include "model/document/document.h"
#include "model/optimize/settings.h"
#include "model/run/scope.h"
#include "model/source/sources.h"

namespace stagescope::advice {

/// A row for each finding, the largest saving first. Unless `all` is set, a finding must save 0.25 s, or a
/// tenth of its stage and 20 ms. Reads source files.
Table adviceTable(const Scope& scope, Sources& sources, bool all = false);

/// The titled items of one finding, for reading: all that the table's own row does not show well.
struct Explanation {
    struct Item {
        enum class Kind { Prose, Python, Setting };

        std::string title, body;
        Kind kind = Kind::Prose;
    };

    std::string heading;
    std::vector<Item> items;
};
Explanation explanationOf(const Table& advice, RowIndex row);

/// The rows as a table, and then a section for each, as code of several lines does not fit a cell.
Document adviceDocument(const Table& advice, const RowOrder& rows);

/// Turns on the settings that the findings name.
void enableSettingsOf(const Table& advice, optimize::Settings& settings);

/// The gist of the findings on each line of a file as it is now.
std::map<int, std::string> marksIn(const SourceFile& source, const Table& advice);

/// The user's files that the run has calls in, and that can be trusted to be what ran.
std::vector<Path> filesThatRan(const Scope& scope, Sources& sources);

}  // namespace stagescope::advice
