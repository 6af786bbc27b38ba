#include "model/advice/rules/rule.h"

namespace stagescope::advice {
namespace {

// With a format, a cell of a column takes a microsecond or two, and a call for one text some tens.
constexpr double leastSecondsPerCell = 8e-6;
constexpr Count fewestCells = 200;

constexpr const char* formatNotKnown = "a run does not hold the format of the dates, which tune looks for";

Fix patchFor(const Code& call, const std::string& format) {
    Fix patch = Fix::patch(fmt::format("Each date is written as {}.", format), "A sample of them is.");
    if (format.find("%y") != std::string::npos) patch.equalWhen += " None is before 1980 or after 2068.";
    patch.keep(call);
    return patch;
}

/// Code that reads the first of the dates as texts; empty if the call has an argument that is in the way.
std::string textsOfDates(const Code& read, const Code& columns) {
    std::vector<std::string> arguments{read.child("args").text()};
    for (const Node* named : read->list("keywords")) {
        if (isAmong((*named)["arg"], "parse_dates index_col dtype nrows low_memory")) continue;
        if (!isAmong((*named)["arg"], "sep delimiter encoding skiprows header names usecols na_values"))
            return {};
        arguments.push_back(read.at(*named).text());
    }
    return fmt::format("{}({}, nrows=300, dtype=str)[{}].stack()", read.child("func").text(),
                       joined(arguments, ", "), columns.text());
}

std::optional<Sighting> ofRead(const Subject& stage, const Site& site) {
    constexpr double secondsToReadCell = 0.3e-6;
    if (!site.made || site.made->rows < fewestCells) return {};
    const auto rows = static_cast<double>(site.made->rows);
    const double parsing =
        site.elapsed - secondsToReadCell * rows * static_cast<double>(site.made->mostColumns);
    const Code call = parsing < leastSecondsPerCell * rows ? Code() : stage.source.callOf(site);
    const Code columns = call.at(keywordArgument(*call, "parse_dates"));
    if (!columns->is("List") || call->list("args").size() != 1 || keywordArgument(*call, "date_format"))
        return {};
    Sighting sighting =
        Sighting::of({&site}, 2,
                     fmt::format("It took {} to read {}, whose dates have no format.",
                                 formatSeconds(site.seconds), counted(site.made->rows, "row")));
    sighting.words = {{"parse", call.child("func").text()},
                      {"texts", call.child("args").text() + ", ..."},
                      {"format", "date_format"}};
    const std::string texts = textsOfDates(call, columns);
    if (texts.empty()) return sighting.withoutPatch(otherArguments);
    if (!canComeBeforeItsStatement(call)) return sighting.withoutPatch(awkwardLayout);
    const std::optional<std::string> answer = stage.ask({"date_format", call, texts});
    if (!answer) return sighting.withoutPatch(formatNotKnown);
    sighting.fix = patchFor(call, *answer);
    return sighting.fix.addArgument(call, "date_format=" + literal(*call.module, *answer))
               ? sighting
               : sighting.withoutPatch(awkwardLayout);
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    if (site.is({"read_csv", "read_table"})) return ofRead(stage, site);
    const Count cells = site.made ? site.made->rows : site.calls;
    if (site.method != "to_datetime" || cells < fewestCells ||
        site.elapsed < leastSecondsPerCell * static_cast<double>(cells))
        return {};
    const Code call = stage.source.callOf(site);
    const Code format = call.at(keywordArgument(*call, "format"));
    if (!call || !call->child("args") || hasUnpackedArguments(*call) || keywordArgument(*call, "unit"))
        return {};
    if (format && (*format)["value"] != "mixed") return stage.passOver(site.path, "the call has a format");
    Sighting sighting =
        Sighting::of({&site}, 2,
                     fmt::format("It took {} to parse {} with no format, which is {} for each.",
                                 formatSeconds(site.seconds), counted(cells, "date"),
                                 formatSeconds(site.seconds / static_cast<double>(cells))));
    sighting.words = {{"parse", call.child("func").text()}, {"texts", call.child("args").text()}};
    if (isInFormattedString(*call)) return sighting.withoutPatch(awkwardLayout);
    const std::optional<std::string> answer = stage.ask({"date_format", call.child("args")});
    if (!answer) return sighting.withoutPatch(formatNotKnown);
    sighting.fix = patchFor(call, *answer);
    if (format) {
        sighting.fix.replace(format, literal(*call.module, *answer));
    } else if (!sighting.fix.addArgument(call, "format=" + literal(*call.module, *answer))) {
        return sighting.withoutPatch(awkwardLayout);
    }
    return sighting;
}

}  // namespace

extern const Rule dateFormat = {.name = "date-format",
                                .library = &libraries::pandas,
                                .habit = "The format of dates is guessed for each of them",
                                .cheaper = "{parse}({texts}, {format}=...)  # the one that the dates have",
                                .equalWhen = "All the dates are written in one way.",
                                .atSite = find};

}  // namespace stagescope::advice
