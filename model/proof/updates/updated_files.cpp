#include "model/proof/updates/updated_files.h"

#include <fmt/core.h>

#include "model/record/watch/digest.h"
#include "model/record/watch/python_helper.h"
#include "model/record/watch/seen_files.h"

namespace stagescope {

UpdatedFiles::UpdatedFiles(const Take& usual, const Start& start, const Ignored& ignored)
    : start_(start), python_(usual.python()) {
    std::vector<Path> places;
    for (const SeenOutput& output : usual.outputs()) {
        const bool isTodays = output.existed && !start.earlier.contains(output.path) &&
                              std::filesystem::is_regular_file(output.path);
        if (output.note.action != OutputNote::Action::Updated || !isTodays ||
            ignored.hasWhole(output.note.file))
            continue;
        const auto readsIt = [&](const Execution& execution) {
            return std::ranges::count(execution.inputs, output.path, &SeenInput::path) > 0;
        };
        const bool isMarker =
            std::filesystem::is_empty(output.path) && std::ranges::none_of(usual.executions, readsIt);
        if (isMarker) continue;
        files_.push_back({output});
        places.push_back(output.path);
    }
    noteStart(places);
    add(usual);
    for (File& file : files_) {
        file.changesToday = file.wasChanged;
        file.digestToday = file.digestAtStart;
    }
}

void UpdatedFiles::noteStart(const std::vector<Path>& places) {
    Execution asOutputs{.python = python_};
    for (std::size_t i = 0; i < files_.size(); ++i) {
        SeenOutput& output =
            asOutputs.outputs.emplace_back(SeenOutput{.path = places[i], .place = places[i]});
        if (!places[i].empty()) output.note = Digest::ofFile(places[i]);
        output.note.file = files_[i].output.note.file;
        files_[i].placeAtStart = places[i];
    }
    digestContents(asOutputs);
    for (std::size_t i = 0; i < files_.size(); ++i)
        files_[i].digestAtStart = asOutputs.outputs[i].note.digest();
}

std::optional<Start> UpdatedFiles::varied(std::string_view variation, const SourceTexts& oldTexts,
                                          const SourceTexts& served, const std::optional<Cut>& cut) {
    const Path folder = copies_.emplace().path();
    std::vector<Path> places;
    QJsonArray request;
    for (const File& file : files_) {
        places.push_back(folder / std::to_string(places.size()));
        QJsonObject entry{{"path", bytesInJson(file.output.path)},
                          {"name", QString::fromStdString(file.output.note.file)},
                          {"offset", 0},
                          {"copy", bytesInJson(places.back())}};
        if (cut && &file == &files_[cut->file])
            entry["cut"] = QJsonObject{{"table", QString::fromStdString(cut->table)}, {"drops", cut->drops}};
        request << entry;
    }
    QJsonArray edits;
    for (const auto& [file, text] : oldTexts) {
        if (std::filesystem::is_regular_file(file))
            edits << QJsonObject{{"old", bytesInJson(text)}, {"new", bytesInJson(readSource(file, served))}};
    }
    const QJsonObject job{
        {"job", "vary"}, {"variation", QString::fromUtf8(variation)}, {"files", request}, {"edits", edits}};
    const QJsonObject answer =
        variation.empty() ? QJsonObject() : askPython(python_, "stagescope_contents", job);
    if (answer["is_pointless"].toBool()) return {};
    const QJsonArray made = answer["made"].toArray();
    const QJsonArray telling = answer["is_telling"].toArray();
    Start start = start_;
    for (std::size_t i = 0; i < files_.size(); ++i) {
        const Path& path = files_[i].output.path;
        for (const std::string_view ending : companionEndings) start.hidden.insert(Path(path) += ending);
        const bool isDropped = cut && cut->file == i && cut->drops && cut->table.empty();
        files_[i].isHidden = isDropped || !made.at(static_cast<qsizetype>(i)).toBool();
        files_[i].hasOtherValues = telling.at(static_cast<qsizetype>(i)).toBool();
        if (!files_[i].isHidden) {
            files_[i].canBeVaried = files_[i].canBeVaried || files_[i].hasOtherValues;
            start.earlier[path] = {.copyOf = places[i]};
        } else {
            start.hidden.insert(path);
            places[i].clear();
        }
    }
    noteStart(places);
    return start;
}

QJsonArray UpdatedFiles::tablesIn(const std::vector<Path>& places) const {
    QJsonArray request;
    for (const Path& place : places)
        request << QJsonObject{{"path", bytesInJson(place)}, {"name", ""}, {"offset", 0}};
    return askPython(python_, "stagescope_contents", {{"job", "list_tables"}, {"files", request}})["tables"]
        .toArray();
}

std::vector<UpdatedFiles::Cut> UpdatedFiles::parts(const std::vector<KeptCommand>& code) const {
    std::vector<Path> paths;
    paths.reserve(files_.size());
    for (const File& file : files_) paths.push_back(file.output.path);
    const QJsonArray tables = tablesIn(paths);
    std::vector<Cut> parts;
    for (std::size_t i = 0; i < files_.size(); ++i) {
        const QJsonArray names = tables.at(static_cast<qsizetype>(i)).toArray();
        for (const auto& name : names) parts.push_back({i, name.toString().toStdString()});
        if (names.isEmpty()) parts.push_back({i});
    }
    if (parts.size() == 1) return {};
    std::string text;
    for (const KeptCommand& command : code) {
        for (const auto& [file, kept] : command.code)
            text += std::filesystem::is_regular_file(file) ? readSource(file) : "";
    }
    std::ranges::stable_partition(
        parts, [&](const Cut& part) { return text.find(part.table) != std::string::npos; });
    parts.resize(std::min<std::size_t>(parts.size(), mostParts));
    return parts;
}

bool UpdatedFiles::isRefilled(const Cut& part, const Take& take) const {
    const File& file = files_[part.file];
    return std::ranges::any_of(take.outputs(), [&](const SeenOutput& output) {
        if (output.path != file.output.path || output.place.empty() ||
            output.note.digest() == file.digestAtStart)
            return false;
        return part.table.empty() ||
               tablesIn({output.place}).at(0).toArray().contains(QString::fromStdString(part.table));
    });
}

bool UpdatedFiles::differsFromToday() const {
    return std::ranges::any_of(
        files_, [](const File& file) { return !file.isHidden && file.digestAtStart != file.digestToday; });
}

void UpdatedFiles::add(const Take& take) {
    std::map<Path, std::string> digests;
    for (const SeenOutput& output : take.outputs()) digests[output.path] = output.note.digest();
    for (File& file : files_) {
        const auto left = digests.find(file.output.path);
        if (file.isHidden && !file.canBeVaried) continue;  // to make it afresh shows nothing of an update
        if (file.hasOtherValues) file.wasTriedWithOtherValues = true;
        if (left != digests.end() && left->second != file.digestAtStart) file.wasChanged = true;
    }
}

bool UpdatedFiles::areRestoredBy(const Take& take) const {
    const auto at = [](const Path& place) {
        return QJsonObject{{"path", bytesInJson(place)}, {"offset", 0}};
    };
    QJsonArray request;
    for (const SeenOutput& output : take.outputs()) {
        for (const File& file : files_) {
            if (file.output.path != output.path || file.isHidden || output.place.empty()) continue;
            if (file.output.note.digest() == output.note.digest()) return true;
            request << QJsonObject{{"name", QString::fromStdString(output.note.file)},
                                   {"start", at(file.placeAtStart)},
                                   {"end", at(output.place)}};
        }
    }
    return !request.isEmpty() && askPython(python_, "stagescope_contents",
                                           {{"job", "find_lost_rows"}, {"files", request}})["has_lost_rows"]
                                     .toBool();
}

std::vector<OutputComparison> UpdatedFiles::untested(const Run& baseline, bool hasEdits) const {
    std::set<std::pair<std::string, std::string>> recorded;
    for (const StageEntry& recording : baseline.recordings) {
        for (const OutputNote& note : recording.outputs.value_or(std::vector<OutputNote>()))
            recorded.emplace(note.file, note.digest());
    }
    std::vector<OutputComparison> rows;
    for (const File& file : files_) {
        const bool isPutBack =
            file.changesToday && recorded.contains({file.output.note.file, file.output.note.digest()});
        if (file.wasChanged && (file.wasTriedWithOtherValues || !hasEdits || isPutBack)) continue;
        rows.push_back(
            {file.output.stage.value_or(""), file.output.note.file, OutputComparison::Result::Unsure,
             file.wasChanged
                 ? "it has the recording's changes and cannot be varied, so put back an earlier copy"
                 : "the recording left nothing to change in it, so put back an earlier copy"});
    }
    return rows;
}

std::vector<OutputComparison> UpdatedFiles::unvaried(const std::set<Path>& results) const {
    std::vector<OutputComparison> rows;
    for (const File& file : files_) {
        if (file.wasTriedWithOtherValues || !results.contains(file.output.path)) continue;
        rows.push_back(
            {file.output.stage.value_or(""), file.output.note.file, OutputComparison::Result::Unsure,
             "later executions update it and it cannot be varied, so record a later execution, and "
             "then put back an earlier copy"});
    }
    return rows;
}

}  // namespace stagescope
