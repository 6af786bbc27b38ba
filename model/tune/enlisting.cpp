#include "model/tune/enlisting.h"

#include "model/python/source_lines.h"
#include "model/tune/trials.h"

namespace stagescope::tune {
namespace {

/// What it writes, and into which lines. That stays the same when other patches move those.
std::string signatureOf(const Candidate& candidate, const Tuning& tuning, const SourceTexts& base) {
    std::string signature;
    for (const auto& [file, change] : candidate.fix.changes) {
        const std::string& source = tuning.textOf(file, base);
        const std::vector<std::string_view> lines = sourceLines(source);
        const python::LineNumbers edited = python::linesEditedBy(change, source);
        for (const int line : edited) {
            if (line <= std::ssize(lines)) signature += file.native() + std::string(lines[line - 1]);
        }
        // A line that it adds may be there by now.
        for (const python::Edit& edit : change)
            signature += edit.text.ends_with('\n') && !edited.empty() ? "" : edit.text;
    }
    return signature;
}

}  // namespace

void enlist(Tuning& tuning, std::vector<Candidate> candidates, int round) {
    const SourceTexts base = tuning.textsWith(tuning.kept());
    for (Candidate& candidate : candidates) {
        candidate.round = round;
        for (const auto* edits : {&candidate.fix.changes, &candidate.fix.probes}) {
            for (const auto& [file, change] : *edits) {
                if (!tuning.originals.contains(file) && !fileOnDisk(file).empty())
                    tuning.originals[file] = readSource(file);
            }
        }
        for (const auto& [file, change] : candidate.fix.changes) {
            candidate.lines[file].merge(python::linesEditedBy(change, tuning.textOf(file, base)));
            if (!tuning.originals.contains(file) && !base.contains(file)) candidate.newFiles.insert(file);
        }
        candidate.signature = signatureOf(candidate, tuning, base);
        const auto hadIt = [&](const Candidate& other) {
            return other.round < round && other.signature == candidate.signature;
        };
        if (std::ranges::none_of(tuning.candidates, hadIt)) tuning.candidates.push_back(std::move(candidate));
    }
}

void shareLinesOfPatches(Tuning& tuning) {
    for (Candidate& given : tuning.candidates) {
        for (const Candidate& patch : tuning.candidates) {
            if (given.kind != Candidate::Kind::Given || patch.kind != Candidate::Kind::Patch ||
                !given.excludes(patch))
                continue;
            for (const auto& [file, lines] : patch.lines)
                given.lines[file].insert(lines.begin(), lines.end());
        }
    }
}

void leaveOutTrifles(Tuning& tuning, const LineTimes& times, const std::vector<KeptCommand>& commands) {
    const auto isTrifle = [&](const Candidate& candidate) {
        const Seconds seconds = times.secondsOf(candidate.lines);
        return candidate.outcome == Candidate::Outcome::Waiting && !candidate.mayFreeMemory &&
               seconds.all < leastSecondsSaved && seconds.inTableCalls < leastExactSecondsSaved;
    };
    // `optimize` knows nothing of costs, and offers many for code that never ran.
    std::erase_if(tuning.candidates, [&](const Candidate& one) {
        return one.kind == Candidate::Kind::Rewrite && isTrifle(one);
    });
    for (const std::size_t number : tuning.with(Candidate::Outcome::Waiting)) {
        Candidate& candidate = tuning.candidates[number];
        const auto isOnDisk = [&](const auto& change) {
            return std::filesystem::is_regular_file(change.first) || !tuning.originals.contains(change.first);
        };
        if (isTrifle(candidate)) {
            candidate.detail = "its lines take too little time for a gain to be measured";
        } else if (!std::ranges::all_of(candidate.fix.changes, isOnDisk)) {
            candidate.detail = "its code is inside a zip file";
        } else if (commandsTouchedBy(candidate, commands).empty()) {
            candidate.detail = "no stage runs the files that it edits";
        } else {
            continue;
        }
        candidate.outcome = Candidate::Outcome::Untried;
    }
}

}  // namespace stagescope::tune
