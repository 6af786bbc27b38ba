// Advice as a table, as prose and as marks in the source.
#pragma once

#include "model/advice/advise.h"
#include "model/document/document.h"
#include "model/table/arrange.h"

namespace stagescope::advice {

enum class Listed { Worthwhile, All };

/// A row for each finding, keyed by its id.
Table adviceTable(const Advice& advice, Listed listed = Listed::Worthwhile);

/// A sentence for each place at which a rule declined to give a finding or a patch.
std::vector<std::string> reasonsIn(const Advice& advice);

/// What share of the run the listed findings cover, and how many were left out. Empty if there are none at
/// all.
std::string coverageOf(const Advice& advice, Listed listed = Listed::Worthwhile);

/// The titled items of one finding, for reading: all that the table's own row does not show well.
struct Explanation {
    struct Item {
        enum class Kind { Prose, Python, Setting, Diff };

        std::string title, body;
        Kind kind = Kind::Prose;
    };

    std::string heading;
    std::vector<Item> items;
};
Explanation explanationOf(const Table& advice, RowIndex row);

/// The lines that a diff removes and adds, with their signs and without the indentation that they share.
std::vector<std::string> changedLinesOf(std::string_view diff);

bool isHotLine(const Table& advice, RowIndex row);

/// What follows its site, on one line.
std::string hotLineInBrief(const Table& advice, RowIndex row);

/// A heading and the explanation for each row, as code of several lines does not fit a cell.
Document sectionsOn(const Table& advice, const RowOrder& rows, bool withCode = true);

/// The gist of the findings on each line of a file as it is now.
std::map<int, std::string> marksIn(const SourceFile& source, const Advice& advice);

}  // namespace stagescope::advice
