#include "model/document/drawing_in_text.h"

#include <fmt/core.h>

#include <cmath>

#include "model/base/text.h"
#include "model/table/export.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

std::string withoutTitles(const Table& lines) {
    const std::string text = exportTable(lines, Format::Text);
    return text.substr(text.find('\n') + 1);
}

}  // namespace

std::string drawnInText(const Document::Chart& block) {
    const Table& chart = *block.table;
    constexpr double longestBar = 40;
    const std::vector<Column>& columns = chart.columns();
    double most = 0;
    for (RowIndex row = 0; row < chart.rowCount(); ++row)
        chart.forEachCell(row, [&](std::size_t, const Cell& cell) { most = std::max(most, numberOf(cell)); });

    Table lines({{.name = "row", .title = columns.front().title},
                 {.name = "series"},
                 {.name = "figure", .unit = columns.back().unit},
                 {.name = "bar"}});
    for (RowIndex row = 0; row < chart.rowCount(); ++row) {
        for (std::size_t i = 1; i < columns.size(); ++i) {
            const Cell& figure = chart.at(row, i);
            std::string bar;
            for (auto left = std::lround(numberOf(quotient(longestBar * numberOf(figure), most))); left > 0;
                 --left)
                bar += "█";
            lines.addRow("", {i == 1 ? formatCell(chart.at(row, std::size_t{0}), columns.front()) : "",
                              columns[i].title, figure, bar});
        }
    }
    return withoutTitles(lines);
}

std::string drawnInText(const Document::Listing& listing) {
    std::string text;
    for (const auto& [number, figure, code, site] : listing.lines)
        text += fmt::format("{:>9} {}{:>5}  {}\n", figure, site.empty() ? ' ' : '>', number, printable(code));
    return text;
}

std::string drawnInText(const pictures::Flame& flame) {
    constexpr double narrowest = 0.02;
    constexpr int deepestIndent = 24;
    std::string text;
    for (const pictures::Flame::Bar& bar : flame.bars) {
        if (bar.width < narrowest) continue;
        text += fmt::format("{:>6} {:>9}  {}{}\n", formatShare(bar.width), bar.figure,
                            std::string(2 * std::min(bar.depth, deepestIndent), ' '),
                            printable(bar.site.empty() ? bar.name : bar.name + "  " + bar.site));
    }
    return text;
}

std::string drawnInText(const pictures::Curves& curves) {
    constexpr std::array<std::string_view, 8> levels = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    constexpr std::size_t heightsPerSign = 3;
    Table lines({{.name = "name"}, {.name = "curve"}, {.name = "remark"}});
    for (const auto& [name, remark, heights] : curves.curves) {
        std::string signs;
        for (std::size_t first = 0; first < heights.size(); first += heightsPerSign) {
            const auto highest = std::ranges::max(
                std::span(heights).subspan(first, std::min(heightsPerSign, heights.size() - first)));
            signs += highest ? levels.at(std::lround(*highest * (levels.size() - 1))) : " ";
        }
        lines.addRow("", {name, signs, remark});
    }
    return withoutTitles(lines);
}

}  // namespace stagescope
