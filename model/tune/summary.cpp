#include "model/tune/summary.h"

#include <fmt/core.h>

#include <QJsonArray>
#include <QJsonDocument>

#include "model/base/text.h"
#include "model/record/watch/python_helper.h"
#include "model/table/units.h"

namespace stagescope::tune {
namespace {

QString inJson(std::string_view text) {
    return QString::fromUtf8(text);
}

QJsonValue inJson(const std::optional<double>& number) {
    return number ? QJsonValue(*number) : QJsonValue();
}

std::string peaksInWords(const MeasuredChanges& changes) {
    const MeasuredChange& peak = changes.at("peak_bytes");
    return fmt::format("from {} to {}", formatBytes(peak.before), formatBytes(peak.after));
}

QJsonObject described(const Candidate& candidate) {
    QJsonArray stages;
    for (const std::string& stage : candidate.stages) stages << inJson(stage);
    const bool hasId = candidate.round == 1 && !candidate.finding.empty();
    return {{"outcome", inJson(candidate.outcomeName())},
            {"kind", inJson(Candidate::kindNames[static_cast<std::size_t>(candidate.kind)])},
            {"name", inJson(candidate.name)},
            {"site", inJson(candidate.site)},
            {"id", hasId ? QJsonValue(inJson(candidate.finding)) : QJsonValue()},
            {"form", static_cast<int>(candidate.form) + 1},
            {"round", candidate.round},
            {"stages", stages},
            {"detail", inJson(candidate.detail)},
            {"example", candidate.example.empty() ? QJsonValue() : inJson(candidate.example)},
            {"equal_when", candidate.fix.equalWhen.empty() ? QJsonValue() : inJson(candidate.fix.equalWhen)},
            {"saved_seconds", inJson(candidate.secondsSaved)},
            {"saved_bytes", inJson(candidate.bytesSaved)}};
}

QJsonObject described(const MeasuredChanges& changes) {
    QJsonObject figures;
    if (const auto time = changes.find("elapsed_seconds"); time != changes.end()) {
        figures = {{"seconds_before", time->second.before},
                   {"seconds_after", time->second.after},
                   {"speedup", time->second.before / time->second.after},
                   {"speedup_low", 1 / time->second.high},
                   {"speedup_high", 1 / time->second.low}};
    }
    const auto peak = changes.find("peak_bytes");
    figures["peak_bytes_before"] = peak == changes.end() ? QJsonValue() : peak->second.before;
    figures["peak_bytes_after"] = peak == changes.end() ? QJsonValue() : peak->second.after;
    return figures;
}

QJsonObject described(const Gain& gain) {
    QJsonObject stages;
    for (const auto& [stage, changes] : gain.ofStages) stages[inJson(stage)] = described(changes);
    QJsonObject figures = described(gain.ofAll);
    figures["pairs"] = static_cast<int>(gain.pairs);
    figures["stages"] = stages;
    return figures;
}

std::string bytesOf(const QJsonValue& value) {
    return value.toString().toLatin1().toStdString();
}

}  // namespace

std::string headlineOf(const Tuning& tuning) {
    if (tuning.kept().empty()) {
        if (!tuning.whyCutShort.empty()) return "Nothing was proven in that time.";
        return tuning.candidates.empty() ? "There is nothing to try: no finding has a patch."
                                         : "No candidate was kept.";
    }
    if (!tuning.gain) return "Proven, but not timed as a whole.";
    if (Gain::isFaster(tuning.gain->ofAll)) return "Proven, and " + tuning.gain->time().inWords() + ".";
    if (Gain::isSmaller(tuning.gain->ofAll))
        return "Proven, and its peak of memory fell " + peaksInWords(tuning.gain->ofAll) + ".";
    return "Proven, at " + tuning.gain->time().inWords() + ".";
}

std::vector<std::string> sentencesOf(const Tuning& tuning) {
    std::vector<std::string> sentences;
    if (!tuning.whyCutShort.empty()) sentences.push_back(tuning.whyCutShort);
    if (!tuning.proof.empty()) sentences.push_back(tuning.proof);
    if (!tuning.gain) return sentences;
    const Gain& gain = *tuning.gain;
    sentences.push_back(
        fmt::format("The old source took {} and the new {}, run in turn {} times each. The bracket is a 95 % "
                    "confidence interval.",
                    formatSeconds(gain.time().before), formatSeconds(gain.time().after), gain.pairs));
    if (const auto peak = gain.ofAll.find("peak_bytes"); peak != gain.ofAll.end() && peak->second.isSure())
        sentences.push_back("The peak of memory went " + peaksInWords(gain.ofAll) + ".");
    for (const auto& [stage, changes] : gain.ofStages) {
        if (gain.ofStages.size() == 1) break;
        if (Gain::isFaster(changes))
            sentences.push_back(
                fmt::format("Stage {} is {}.", stageLabel(stage), changes.at("elapsed_seconds").inWords()));
        if (Gain::isSmaller(changes))
            sentences.push_back(
                fmt::format("The peak of stage {} went {}.", stageLabel(stage), peaksInWords(changes)));
    }
    return sentences;
}

std::vector<std::string> linesOfCandidates(const Tuning& tuning) {
    std::vector<std::string> lines;
    for (const Candidate& candidate : tuning.candidates) {
        if (!candidate.isListed()) continue;
        lines.push_back(
            fmt::format("{:<8}{}: {}.", candidate.outcomeName(), candidate.label(), candidate.detail));
        if (!candidate.example.empty())
            lines.push_back(fmt::format("{:<8}{}", "", trimmed(candidate.example)));
        if (const std::string condition = candidate.condition(); !condition.empty())
            lines.push_back(fmt::format("{:<8}{}", "", condition));
    }
    return lines;
}

std::string asJson(const Tuning& tuning, bool wasWritten) {
    QJsonArray candidates;
    for (const Candidate& candidate : tuning.candidates) {
        if (candidate.isListed()) candidates << described(candidate);
    }
    const auto ifAny = [](const std::string& text) { return text.empty() ? QJsonValue() : inJson(text); };
    return QJsonDocument(
               QJsonObject{{"summary", inJson(headlineOf(tuning))},
                           {"proof", ifAny(tuning.proof)},
                           {"gain", tuning.gain ? QJsonValue(described(*tuning.gain)) : QJsonValue()},
                           {"cut_short", ifAny(tuning.whyCutShort)},
                           {"candidates", candidates},
                           {"diff", inJson(tuning.diffWith(tuning.kept()))},
                           {"folder", inJson(tuning.folder.native())},
                           {"written", wasWritten}})
        .toJson()
        .toStdString();
}

std::string State::textOf(const Tuning& tuning, bool isFinished) {
    QJsonArray candidates;
    for (const Candidate& candidate : tuning.candidates) {
        QJsonArray edits;
        for (const auto& [file, change] : candidate.fix.changes) {
            for (const python::Edit& edit : change)
                edits << QJsonArray{bytesInJson(file), static_cast<qint64>(edit.begin),
                                    static_cast<qint64>(edit.end), bytesInJson(edit.text),
                                    static_cast<int>(edit.role)};
        }
        QJsonObject entry = described(candidate);
        entry["edits"] = edits;
        candidates << entry;
    }
    QJsonObject originals;
    for (const auto& [file, text] : tuning.originals) originals[bytesInJson(file)] = bytesInJson(text);
    QJsonArray sentences;
    for (const std::string& sentence : sentencesOf(tuning)) sentences << inJson(sentence);
    return QJsonDocument(QJsonObject{{"finished", isFinished},
                                     {"activity", inJson(tuning.activity)},
                                     {"summary", inJson(headlineOf(tuning))},
                                     {"sentences", sentences},
                                     {"candidates", candidates},
                                     {"originals", originals},
                                     {"folder", bytesInJson(tuning.folder)}})
        .toJson(QJsonDocument::Compact)
        .toStdString();
}

State State::of(const std::string& text) {
    const QJsonObject root = QJsonDocument::fromJson(QByteArray::fromStdString(text)).object();
    const auto wordsOf = [](const QJsonValue& value) { return value.toString().toStdString(); };
    const auto placeIn = [&](const auto& names, const QJsonValue& name) {
        return std::min(std::ranges::find(names, wordsOf(name)) - names.begin(), std::ssize(names) - 1);
    };
    State state{.isFinished = root["finished"].toBool(), .headline = wordsOf(root["summary"])};
    for (const auto& sentence : root["sentences"].toArray()) state.sentences.push_back(wordsOf(sentence));
    state.tuning.activity = wordsOf(root["activity"]);
    state.tuning.folder = bytesOf(root["folder"]);
    const QJsonObject originals = root["originals"].toObject();
    for (const QString& file : originals.keys())
        state.tuning.originals[bytesOf(file)] = bytesOf(originals[file]);
    for (const auto& entry : root["candidates"].toArray()) {
        const QJsonObject fields = entry.toObject();
        Candidate& candidate = state.tuning.candidates.emplace_back(Candidate{
            .kind = static_cast<Candidate::Kind>(placeIn(Candidate::kindNames, fields["kind"])),
            .name = wordsOf(fields["name"]),
            .site = wordsOf(fields["site"]),
            .form = static_cast<std::size_t>(fields["form"].toInt(1) - 1),
            .round = fields["round"].toInt(),
            .outcome = static_cast<Candidate::Outcome>(placeIn(Candidate::outcomeNames, fields["outcome"])),
            .detail = wordsOf(fields["detail"]),
            .example = wordsOf(fields["example"])});
        candidate.fix.equalWhen = wordsOf(fields["equal_when"]);
        for (const auto& listed : fields["edits"].toArray()) {
            const QJsonArray edit = listed.toArray();
            candidate.fix.changes[bytesOf(edit[0])].push_back(
                {static_cast<std::size_t>(edit[1].toInteger()), static_cast<std::size_t>(edit[2].toInteger()),
                 bytesOf(edit[3]), static_cast<python::Edit::Role>(edit[4].toInt())});
        }
    }
    return state;
}

}  // namespace stagescope::tune
