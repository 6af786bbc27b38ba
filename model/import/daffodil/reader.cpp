#include "model/import/daffodil/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/import/daffodil/check.h"
#include "model/import/daffodil/lines.h"

namespace stagescope::daffodil {
namespace {

/// Markdown formatters respell __init__ as **init** or \_\_init\_\_, and <string> as \<string>. A name from
/// Python code never holds a backslash or a star, so the original is certain.
std::string unformatted(std::string_view name) {
    return replaced(replaced(replaced(name, "**", "__"), "\\_", "_"), "\\<", "<");
}

bool isRuler(std::string_view line) {
    return line.find('-') != std::string_view::npos &&
           line.find_first_not_of("|-: \t") == std::string_view::npos;
}

bool isNoRowsMark(std::string_view line) {
    return line == "*(no rows)*" || line == "_(no rows)_";
}

std::string_view sectionNamedBy(std::string_view line) {
    return line.starts_with("## ") ? trimmed(line.substr(3)) : "";
}

class Reader {
public:
    Reader(std::string_view text, const std::filesystem::path& file, Names& names)
        : lines_(text, file), names_(names), part_{.file = file} {}

    Part read() && {
        while (!lines_.atEnd()) {
            if (!readSection()) passOverLine();
        }
        if (shape_.sectionLines.empty()) {
            throw Failure(part_.file, 1, "has no '## info' section, so it is not a Daffodil profile");
        }
        forEachSection(
            [&](const auto& rows) {
                constexpr std::string_view section = sectionOf<RowOf<decltype(rows)>>;
                if (!shape_.sectionLines.contains(section)) {
                    lines_.fail(
                        fmt::format("the file ends with no '## {}' section; it may be cut short", section));
                }
            },
            part_.totals);
        shape_.lastLine = lines_.number();
        checkWhole(part_, shape_, names_);
        return std::move(part_);
    }

private:
    bool readSection() {
        const std::string_view name = sectionNamedBy(lines_.text());
        bool known = false;
        forEachSection(
            [&](auto& rows) {
                if (name != sectionOf<RowOf<decltype(rows)>>) return;
                known = true;
                readSection(rows);
            },
            part_.totals);
        return known;
    }

    /// Titles, notes and sections of a newer Daffodil. Stray rows in a section of ours would be lost figures.
    void passOverLine() {
        const std::string_view line = lines_.text();
        if (line.starts_with('#')) section_ = {};
        if (lines_.isRow() && !section_.empty()) {
            lines_.fail(fmt::format("this row is parted from the table of '## {}' by a blank line or text",
                                    section_));
        }
        if (line.starts_with(recorderIdMark)) part_.recorderId = trimmed(line.substr(recorderIdMark.size()));
        if (line == namesakesMark) shape_.hasNamesakesMark = true;
        for (const Caveat caveat : allCaveats) {
            if (line.starts_with(markOf(caveat)))
                part_.caveats.emplace(names_.intern(trimmed(line.substr(markOf(caveat).size()))), caveat);
        }
        lines_.next();
    }

    template <class Row>
    void readSection(std::vector<Row>& rows) {
        section_ = sectionOf<Row>;
        if (!shape_.sectionLines.emplace(section_, lines_.number()).second) {
            lines_.fail(
                fmt::format("a second '## {}' section; keep each profile in a file of its own", section_));
        }
        do {
            lines_.next();
            if (lines_.atEnd() || !sectionNamedBy(lines_.text()).empty()) {
                lines_.fail(
                    fmt::format("the '## {}' section has no table; the file may be cut short", section_));
            }
        } while (!lines_.isRow() && !isNoRowsMark(lines_.text()));
        if (lines_.isRow()) {
            readTable(rows);
        } else {
            lines_.next();
        }
        shape_.lastSection = section_;
        shape_.lastTableIsClosed = lines_.isComplete() || !lines_.text().empty();
    }

    template <class Row>
    void readTable(std::vector<Row>& rows) {
        const std::size_t width = lines_.cells().size();
        const std::vector<std::size_t> positions = positionsOfFields<Row>();
        lines_.next();
        if (!isRuler(lines_.text()))
            lines_.fail("the ruler under the header is missing; the file may be cut short");
        for (lines_.next(); lines_.isRow(); lines_.next()) {
            const auto& cells = lines_.cells();
            if (cells.size() != width) {
                lines_.fail(fmt::format("the row has {} where the header has {}{}",
                                        counted(cells.size(), "cell"), width,
                                        lines_.isComplete() ? "" : "; the file is cut short"));
            }
            auto position = positions.begin();
            forEachField(
                [&](std::string_view column, auto& field) { parse(cells[*position++], column, field); },
                rows.emplace_back());
        }
        rows.shrink_to_fit();
    }

    template <class Row>
    std::vector<std::size_t> positionsOfFields() {
        std::vector<std::string> header;
        for (const std::string_view cell : lines_.cells()) header.push_back(unformatted(cell));
        std::vector<std::size_t> positions;
        const Row any;
        forEachField(
            [&](std::string_view column, const auto&) {
                const auto found = std::count(header.begin(), header.end(), column);
                if (found != 1) {
                    lines_.fail(fmt::format("the '{}' table has {} '{}' column{}", section_,
                                            found == 0 ? "no" : "more than one", column,
                                            lines_.isComplete() ? "" : "; the file is cut short"));
                }
                positions.push_back(std::find(header.begin(), header.end(), column) - header.begin());
            },
            any);
        return positions;
    }

    void parse(std::string_view cell, std::string_view column, NameId& name) {
        const bool isStage = column == "stage";
        if (isStage && lastStage_ && cell == lastStage_->first) {
            name = lastStage_->second;
            return;
        }
        // Most names have been seen before, and a plain one is its own spelling.
        if (const auto known = hasEscapes_ ? std::nullopt : names_.find(cell)) {
            name = *known;
        } else if (std::none_of(cell.begin(), cell.end(), [](char c) { return c == '\\' || c == '*'; })) {
            name = names_.intern(cell);
        } else {
            hasEscapes_ = true;
            const std::string text = replaced(cell, "\\|", "|");
            name = names_.intern(isStage ? text : unformatted(text));
        }
        if (isStage) lastStage_ = {cell, name};
    }

    template <class Number>
    void parse(std::string_view cell, std::string_view column, Number& number) {
        const auto [end, error] = std::from_chars(cell.begin(), cell.end(), number);
        if (error == std::errc::result_out_of_range) refuse(cell, column, "is out of range");
        if (error != std::errc() || end != cell.end()) {
            refuse(cell, column, std::integral<Number> ? "is not a whole number" : "is not a number");
        }
        if (!std::isfinite(number)) refuse(cell, column, "is not a finite number");
        if (number < 0) refuse(cell, column, "is negative");
    }

    [[noreturn]] void refuse(std::string_view cell, std::string_view column, std::string_view why) const {
        lines_.fail(fmt::format("{} in column '{}' {}", excerpt(cell), column, why));
    }

    Lines lines_;
    Names& names_;
    Part part_;
    FileShape shape_;
    bool hasEscapes_ = false;
    std::optional<std::pair<std::string_view, NameId>> lastStage_;
    std::string_view section_;  // the section of ours that the cursor is in
};

}  // namespace

TextKind kindOf(std::string_view text) {
    bool hasReportTitle = false;
    while (!text.empty()) {
        const std::size_t end = std::min(text.size(), text.find_first_of("\r\n"));
        const std::string_view line = trimmed(text.substr(0, end));
        if (sectionNamedBy(line) == sectionOf<ProcessRow>) return TextKind::Profile;
        if (hasReportTitle && sectionNamedBy(line) == "Runs") return TextKind::Report;
        if (line == "# I/O" && text.find("\n## I/O calls") != std::string_view::npos) return TextKind::Report;
        hasReportTitle = hasReportTitle || line == "# Daffodil profile";
        text.remove_prefix(std::min(text.size(), end + 1));
    }
    return TextKind::Other;
}

Part readProfile(std::string_view text, const std::filesystem::path& file, Names& names) {
    if (text.empty()) throw Failure(file, 1, "the file is empty");
    return Reader(text, file, names).read();
}

}  // namespace stagescope::daffodil
