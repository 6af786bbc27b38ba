#include "model/proof/findings.h"

#include <algorithm>

#include "model/base/problem.h"
#include "model/base/text.h"

namespace stagescope {
namespace {

using Result = OutputComparison::Result;

bool passes(const OutputComparison& output) {
    return output.result == Result::Same || output.result == Result::Ignored;
}

/// A stream is known by its stage, and a file by its name alone.
std::string keyOf(const OutputComparison& output) {
    return OutputNote{output.file}.isStream() ? output.stage + " " + output.file : output.file;
}

}  // namespace

void Findings::add(const std::vector<ComparedOutput>& outputs, const std::string& when) {
    std::map<std::string, std::size_t> earlier;
    for (std::size_t i = 0; i < rows_.size(); ++i) earlier.emplace(keyOf(rows_[i]), i);
    for (const ComparedOutput& output : outputs) {
        OutputComparison row = output.comparison;
        const auto known = earlier.find(keyOf(row));
        if (known != earlier.end() && rows_[known->second].result <= row.result) continue;
        if (!passes(row)) keep(output);
        if (!passes(row) && !when.empty()) row.detail = when + ", " + row.detail;
        (known == earlier.end() ? rows_.emplace_back() : rows_[known->second]) = std::move(row);
    }
}

void Findings::addDoubts(std::vector<ComparedOutput> outputs, const std::string& when) {
    std::erase_if(outputs, [](const ComparedOutput& output) { return passes(output.comparison); });
    if (!anyDiffers()) add(outputs, when);
}

void Findings::addRows(const std::vector<OutputComparison>& rows) {
    std::vector<ComparedOutput> outputs;
    outputs.reserve(rows.size());
    for (const OutputComparison& row : rows) outputs.push_back({row});
    add(outputs);
}

bool Findings::changesNothing(const OutputComparison& output) const {
    if (output.result != Result::New && output.result != Result::Gone) return false;
    const std::optional<OutputNote>& written = output.after ? output.after : output.before;
    if (!written || written->action == OutputNote::Action::Appended) return false;
    return std::ranges::any_of(rows_, [&](const OutputComparison& row) {
        return row.file == output.file && row.before && row.before->digest() == written->digest();
    });
}

bool Findings::allPass() const {
    return std::ranges::all_of(rows_, passes);
}

bool Findings::anyDiffers() const {
    return std::ranges::any_of(rows_, &OutputComparison::differs);
}

void Findings::markWhatVaries(std::vector<OutputNote>& notes) const {
    std::set<std::string> varying;
    for (const OutputComparison& row : rows_) {
        const auto isOfClock = [](const std::string& kind) {
            return kind == "instants" || kind == "durations";
        };
        if (row.result == Result::Unstable || std::ranges::any_of(row.setAside, isOfClock))
            varying.insert(row.file);
    }
    for (OutputNote& note : notes) note.isUnstable = note.isUnstable || varying.contains(note.file);
}

void Findings::keep(const ComparedOutput& output) const {
    namespace fs = std::filesystem;
    const std::string name = OutputNote{output.comparison.file}.isStream()
                                 ? replaced(keyOf(output.comparison), "/", "_")
                                 : output.comparison.file;
    for (const auto& [side, place] : {std::pair{"old", output.oldPlace}, {"new", output.newPlace}}) {
        if (keepIn_.empty() || place.empty()) continue;
        const Path copy = keepIn_ / side / Path(replaced(name, "../", "up/")).relative_path();
        std::error_code error;
        fs::create_directories(copy.parent_path(), error);
        if (!error) fs::copy_file(place, copy, fs::copy_options::overwrite_existing, error);
        if (error) throw Failure(copy, "cannot be written: " + error.message());
    }
}

}  // namespace stagescope
