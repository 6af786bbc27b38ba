#include "model/tune/candidate.h"

#include <fmt/core.h>

#include "model/proof/verdict.h"

namespace stagescope::tune {

std::string Candidate::condition() const {
    return outcome == Outcome::Kept && !fix.equalWhen.empty()
               ? "On other data it needs this: " + fix.equalWhen
               : "";
}

std::string Candidate::label() const {
    std::string text = kind == Kind::Given ? name : fmt::format("{} at {}", name, site);
    if (form > 0) text += fmt::format(", form {}", form + 1);
    return round > 1 ? fmt::format("{}, in round {}", text, round) : text;
}

bool Candidate::excludes(const Candidate& other) const {
    const auto makesItOtherwise = [&](const Path& file) {
        return other.newFiles.contains(file) && fix.changes.at(file) != other.fix.changes.at(file);
    };
    return (!finding.empty() && finding == other.finding) || fix.changes == other.fix.changes ||
           fix.clashesWith(other.fix) || std::ranges::any_of(newFiles, makesItOtherwise);
}

std::string Candidate::sentence() const {
    switch (outcome) {
        case Outcome::Kept: return "A trial gave the same outputs, and " + detail + ".";
        case Outcome::Differs: return "It gave another result: " + detail + ".";
        case Outcome::Fails: return "It failed: " + detail + ".";
        case Outcome::Slower: return "It gained nothing: " + detail + ".";
        default: return "Untried: " + detail + ".";
    }
}

Fault Fault::ofFailure(const std::string& how) {
    constexpr std::string_view quoting = ", and said ";
    const std::size_t quote = how.find(quoting);
    return {.detail = "the command " + how.substr(0, quote),
            .example = quote == std::string::npos ? "" : how.substr(quote + quoting.size())};
}

Fault Fault::ofProof(const ProofNotes& notes) {
    const Verdict verdict = Verdict::of(notes);
    const bool differs = verdict.kind == Verdict::Kind::Differs;
    Fault fault{differs ? Candidate::Outcome::Differs : Candidate::Outcome::Untried,
                (differs ? "" : "it could not be proven: ") + verdict.reason()};
    for (const OutputComparison& output : notes.outputs) {
        if (output.result < OutputComparison::Result::Ignored && fault.example.empty())
            fault.example = output.example;
    }
    return fault;
}

}  // namespace stagescope::tune
