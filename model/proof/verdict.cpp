#include "model/proof/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "model/base/text.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

using Result = OutputComparison::Result;
using Clauses = std::vector<std::string>;

std::string inOneSentence(std::string_view opening, Clauses clauses) {
    constexpr std::size_t most = 4;
    if (clauses.size() > most + 1) {
        const std::size_t more = clauses.size() - most;
        clauses.resize(most);
        clauses.push_back(fmt::format("and {} more", more));
    }
    return fmt::format("{}: {}.", opening, joined(clauses, "; "));
}

Clauses detailsOf(const ProofNotes& notes, std::initializer_list<Result> results) {
    Clauses clauses;
    for (const OutputComparison& output : notes.outputs) {
        if (std::ranges::count(results, output.result) > 0)
            clauses.push_back(fmt::format("{} ({})", labelOf(output), output.detail));
    }
    return clauses;
}

Clauses placesOf(const ProofNotes& notes, bool accepted) {
    Clauses places;
    for (const EditNote& edit : notes.edits.value_or(std::vector<EditNote>())) {
        const std::string place = fmt::format("{}:{}", edit.file, edit.line);
        if (!edit.ran && edit.isAccepted == accepted && (places.empty() || places.back() != place))
            places.push_back(place);
    }
    return places;
}

/// An empty file, as a marker is, says nothing about what was computed.
bool isResult(const OutputComparison& output) {
    return output.result == Result::Same && output.after && output.after->bytes > 0;
}

std::string onEdits(const ProofNotes& notes) {
    if (!notes.edits) return "in these two recordings";
    if (notes.edits->empty()) return "and no code that it runs was edited";
    const Clauses accepted = placesOf(notes, true);
    return accepted.empty() ? "and each edit ran"
                            : "and each edit ran but the accepted " + listed(accepted, 4);
}

std::string onWhatWasSetAside(const ProofNotes& notes) {
    const std::map<std::string, std::string> words = {
        {"rounding", fmt::format("fractional numbers agree to a relative {:g}", notes.tolerance)},
        {"instants", "the instants of each execution"},
        {"durations", "printed durations"},
        {"order", "the order of rows"},
        {"ignored", "the ignored parts"}};
    std::map<std::string, Clauses> files;
    for (const OutputComparison& output : notes.outputs) {
        for (const std::string& kind : output.setAside) files[kind].push_back(labelOf(output));
    }
    std::string text;
    if (const auto rounded = files.extract("rounding"))
        text = fmt::format(" In {}, {}.", listed(rounded.mapped(), 3), words.at("rounding"));
    Clauses clauses;
    for (const auto& [kind, names] : files)
        clauses.push_back(
            fmt::format("{} in {}", words.contains(kind) ? words.at(kind) : kind, listed(names, 3)));
    return clauses.empty() ? text : text + " " + inOneSentence("Set aside", clauses);
}

}  // namespace

std::string labelOf(const OutputComparison& output) {
    if (!OutputNote{output.file}.isStream()) return output.file;
    const bool isErrors = output.file == OutputNote::standardError;
    return fmt::format("what {} printed{}", stageLabel(output.stage), isErrors ? " to standard error" : "");
}

Verdict Verdict::of(const ProofNotes& notes) {
    const auto notProven = [](const Clauses& reasons) {
        return Verdict{Kind::NotProven, inOneSentence("Not proven", reasons)};
    };
    if (!notes.gaps.empty()) return notProven(notes.gaps);
    if (const Clauses differences = detailsOf(notes, {Result::Changed, Result::New, Result::Gone});
        !differences.empty())
        return {Kind::Differs, inOneSentence("Differs", differences)};
    Clauses reasons = detailsOf(notes, {Result::Unstable, Result::Unsure});
    if (reasons.empty() && std::ranges::none_of(notes.outputs, isResult))
        reasons.emplace_back("there is nothing to compare, as no result was written or printed");
    if (const Clauses places = placesOf(notes, false); !places.empty())
        reasons.push_back("the edited code at " + listed(places, 4) + " did not run");
    if (!reasons.empty()) return notProven(reasons);
    return {Kind::Proven, fmt::format("Proven: each output is the same{} {}.{}", notes.edits ? "," : "",
                                      onEdits(notes), onWhatWasSetAside(notes))};
}

}  // namespace stagescope
