#include "model/tune/tuning.h"

#include <fmt/core.h>

#include "model/base/text.h"

namespace stagescope::tune {

Chosen Tuning::with(Candidate::Outcome outcome) const {
    Chosen chosen;
    for (std::size_t number = 0; number < candidates.size(); ++number) {
        if (candidates[number].outcome == outcome) chosen.insert(number);
    }
    return chosen;
}

double Tuning::secondsSavedBy(const Chosen& chosen) const {
    double seconds = 0;
    for (const std::size_t number : chosen) seconds += candidates[number].secondsSaved.value_or(0);
    return seconds;
}

const std::string& Tuning::textOf(const Path& file, const SourceTexts& base) const {
    static const std::string ofNewFile;
    if (base.contains(file)) return base.at(file);
    return originals.contains(file) ? originals.at(file) : ofNewFile;
}

SourceTexts Tuning::textsWith(const Chosen& chosen) const {
    std::map<int, Chosen> byRound;
    for (const std::size_t number : chosen) byRound[candidates[number].round].insert(number);
    SourceTexts texts;
    for (const auto& [round, ofRound] : byRound) texts = Version(*this, texts, ofRound).texts;
    return texts;
}

std::vector<optimize::FileChange> Tuning::changesWith(const Chosen& chosen) const {
    std::vector<optimize::FileChange> changes;
    for (const auto& [file, text] : textsWith(chosen))
        changes.push_back(
            {file, originals.contains(file) ? std::optional(originals.at(file)) : std::nullopt, text});
    std::ranges::stable_partition(changes,
                                  [](const optimize::FileChange& one) { return one.before.has_value(); });
    return changes;
}

Version::Version(const Tuning& tuning, SourceTexts base, const Chosen& made, const Chosen& probed)
    : texts(std::move(base)) {
    struct Edits {
        std::vector<python::Change> changes;  // the candidates' own, and then the probes
        std::vector<std::size_t> owners;      // of the former
    };
    std::map<Path, Edits> files;
    for (const std::size_t number : made) {
        ownLines[number] = tuning.candidates[number].lines;
        for (const auto& [file, change] : tuning.candidates[number].fix.changes) {
            files[file].changes.push_back(change);
            files[file].owners.push_back(number);
        }
    }
    for (const std::size_t number : probed) {
        for (const auto& [file, probes] : tuning.candidates[number].fix.probes) {
            for (python::Edit& edit : files[file].changes.emplace_back(probes))
                edit.text =
                    replaced(edit.text, python::probeName, fmt::format("{}[{}]", python::probeName, number));
        }
    }
    for (const auto& [file, edits] : files) {
        const python::Draft draft(tuning.textOf(file, texts), edits.changes);
        texts[file] = draft.text();
        for (auto& [number, lines] : ownLines) lines[file] = draft.linesFrom(lines[file]);
        for (std::size_t i = 0; i < edits.owners.size(); ++i)
            ownLines[edits.owners[i]][file].insert(draft.linesWrittenBy(i).begin(),
                                                   draft.linesWrittenBy(i).end());
    }
}

Chosen Version::candidatesAt(const Path& file, int line) const {
    Chosen chosen;
    for (const auto& [number, lines] : ownLines) {
        if (lines.contains(file) && lines.at(file).contains(line)) chosen.insert(number);
    }
    return chosen;
}

}  // namespace stagescope::tune
