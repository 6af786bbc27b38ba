#include "tests/support/fixtures.h"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <map>

#include "model/base/text.h"
#include "model/import/load.h"
#include "model/table/units.h"

namespace stagescope::testing {
namespace {

using Bands = std::array<std::int64_t, 7>;

Bands banded(std::int64_t size, std::int64_t count, Bands bands = {}) {
    std::size_t band = 0;
    for (std::int64_t bound = 10; size > bound && band < 6; bound *= 10) ++band;
    bands.at(band) += count;
    return bands;
}

std::string section(const std::string& name, const std::string& header, const std::string& rows) {
    if (rows.empty()) return fmt::format("## {}\n\n\n*(no rows)*\n\n", name);
    std::string ruler = "|";
    for (std::size_t i = 0; i < split(header, ' ').size(); ++i) ruler += " --: |";
    return fmt::format("## {}\n\n\n| {} |\n{}\n{}\n", name, replaced(header, " ", " | "), ruler, rows);
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "stagescope-XXXXXX";
    path = mkdtemp(pattern.data());
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

Path TemporaryFolder::write(const Path& name, std::string_view bytes) const {
    std::filesystem::create_directories((path / name).parent_path());
    std::ofstream(path / name, std::ios::binary) << bytes;
    return path / name;
}

std::string TemporaryFolder::read(const Path& name) const {
    std::ifstream file(path / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

std::string ProfileText::text() const {
    struct Method {
        std::int64_t calls = 0, rows = 0;
        double seconds = 0;
        Bands bands{};
    };
    const std::string name = replaced(stage, "|", "\\|");
    std::map<std::string, Method> sums;
    std::string tables, ops, methods, sites;
    for (const Call& call : calls) {
        Method& sum = sums[call.method];
        sum = {sum.calls + call.calls, std::max(sum.rows, call.rows), sum.seconds + call.seconds,
               banded(call.rows, call.calls, sum.bands)};
        sites += fmt::format("| {} | {} | {} | {} | {} |\n", name, call.site, call.method, call.calls,
                             call.seconds);
        if (!call.on.empty())
            ops += fmt::format("| {} | {} | Daf() | {} | {} |\n", name, call.on, call.method, call.calls);
        if (call.method != "__init__") continue;
        tables +=
            fmt::format("| {} | {} | Daf() | {} | 0 | {} | {} | 3 | {} | {} |\n", name, call.site, call.calls,
                        call.calls * call.rows, call.rows, fmt::join(banded(call.rows, call.calls), " | "),
                        fmt::join(banded(3, call.calls), " | "));
    }
    for (const auto& [method, sum] : sums) {
        methods += fmt::format("| {} | {} | {} | {} | {} | {} |\n", name, method, sum.calls, sum.seconds,
                               sum.rows, fmt::join(sum.bands, " | "));
    }
    const std::string rowBands = "rows_b0 rows_b1 rows_b2 rows_b3 rows_b4 rows_b5 rows_b6";
    return section("info", "stage host pid python daffodil started seconds",
                   fmt::format("| {} | node | {} | 3.11.2 | 0.9.1 | {} | {} |\n", name, pid, started, wall)) +
           section("tables",
                   "stage created_at how tables keyed rows_sum max_rows max_cols " + rowBands + " " +
                       replaced(rowBands, "rows", "cols"),
                   tables) +
           section("ops", "stage created_at how method calls", ops) +
           section("methods", "stage method calls seconds max_rows " + rowBands, methods) +
           section("sites", "stage site method calls seconds", sites);
}

Path ProfileText::writeTo(const TemporaryFolder& folder) const {
    return folder.write(fmt::format("daffodil_profile_{}_node_{}.md", replaced(stage, "/", "_"), pid),
                        text());
}

std::vector<ProfileText> smallPipeline() {
    return {{"read",
             10,
             {{"etl.read:4", "__init__", 1, 0.25, 5000},
              {"etl.read:6", "append", 1000, 0.5, 5000, "etl.read:4"},
              {"etl.read:12", "select_where", 2, 1.0, 5000, "etl.read:4"}},
             4},
            {"count",
             11,
             {{"etl.count:3", "__init__", 100, 0.0625, 8},
              {"etl.count:9", "select_where", 200, 4.0, 8, "etl.count:3"}},
             6,
             "2026-03-01T10:00:05"},
            {"count",
             12,
             {{"etl.count:3", "__init__", 50, 0.0375, 8},
              {"etl.count:9", "select_where", 100, 1.5, 8, "etl.count:3"}},
             2,
             "2026-03-01T10:00:05"}};
}

void writeSmallPipeline(const TemporaryFolder& folder) {
    for (const ProfileText& profile : smallPipeline()) profile.writeTo(folder);
}

Scope scopeOf(const std::vector<Path>& paths, const Selection& selection) {
    Progress progress;
    return Scope::of(loadRun(paths, progress), selection);
}

std::vector<std::string> linesOf(const Table& table, const std::vector<std::string>& columns) {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; columns.empty() && i < table.columns().size(); ++i) {
        if (!table.columns()[i].detail) indices.push_back(i);
    }
    for (const std::string& name : columns) indices.push_back(table.column(name));
    std::vector<std::string> lines;
    for (const RowIndex row : sortedRows(table, table.defaultSort)) {
        std::vector<std::string> cells;
        cells.reserve(indices.size());
        for (const std::size_t i : indices) cells.push_back(formatCell(table.at(row, i), table.columns()[i]));
        lines.push_back(joined(cells, " | "));
    }
    return lines;
}

std::string failureOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& error) {
        return error.what();
    }
    return {};
}

}  // namespace stagescope::testing
