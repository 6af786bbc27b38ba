#include "model/import/speedscope/reader.h"

#include <fmt/core.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <cmath>

#include "model/base/text.h"
#include "model/import/speedscope/collapsed.h"
#include "model/import/speedscope/pyinstrument.h"
#include "model/run/spelling.h"

namespace stagescope::speedscope {
namespace {

using Id = Costs::Id;

struct Scale {
    const Metric* metric;
    double factor;
};

std::optional<Scale> scaleOf(const QString& unit) {
    const Metric* time = &metrics::stackSeconds();
    const std::map<QString, Scale> scales = {{"seconds", {time, 1}},
                                             {"milliseconds", {time, 1e-3}},
                                             {"microseconds", {time, 1e-6}},
                                             {"nanoseconds", {time, 1e-9}},
                                             {"bytes", {&metrics::stackBytes(), 1}},
                                             {"none", {&metrics::samples(), 1}}};
    return scales.contains(unit) ? std::optional(scales.at(unit)) : std::nullopt;
}

std::string oneLine(const QJsonValue& text) {
    return text.toString().replace('\n', ' ').toStdString();
}

/// Austin writes the processor time of a thread beside its wall time, which includes that, and the memory
/// that it gave back beside what it took.
bool isCoveredByAnother(const QString& name, const std::set<QString>& names) {
    const QString cpu = "CPU time profile for ";
    return name.startsWith("Memory release profile for ") ||
           (name.startsWith(cpu) && names.contains("Wall time profile for " + name.mid(cpu.size())));
}

class Reader {
public:
    Reader(const Path& file, const std::string& stage) : file_(file), stage_(stage) {}

    Content read(const QJsonObject& top) && {
        const QString exporter = top["exporter"].toString().section('@', 0, 0);
        content_.isOurExport = exporter.toStdString() == ourExporter;
        samplesAsEvents_ = exporter == "pyinstrument";
        readFrames(listAt(top["shared"].toObject(), "frames"));
        const QJsonArray profiles = listAt(top, "profiles");
        std::set<QString> names;
        for (const auto& profile : profiles) names.insert(profile[u"name"].toString());
        for (qsizetype i = 0; i < profiles.size(); ++i) {
            place_ = fmt::format("profiles[{}].", i);
            if (content_.isOurExport || !isCoveredByAnother(profiles[i]["name"].toString(), names))
                readProfile(profiles[i].toObject());
        }
        content_.lacksShortCalls = samplesAsEvents_;
        return std::move(stacks_).finish(samplesAsEvents_);
    }

private:
    [[noreturn]] void refuse(const std::string& key, const std::string& cause) const {
        throw Failure(file_, fmt::format("{}{} {}", place_, key, cause));
    }

    [[noreturn]] void refuse(const char* list, qsizetype item, const std::string& cause) const {
        refuse(fmt::format("{}[{}]", list, item), cause);
    }

    [[nodiscard]] QJsonArray listAt(const QJsonObject& object, const char* key) const {
        if (!object[key].isArray()) refuse(key, "is missing, or is not a list");
        return object[key].toArray();
    }

    void readFrames(const QJsonArray& frames) {
        for (qsizetype i = 0; i < frames.size(); ++i) {
            const QJsonObject frame = frames[i].toObject();
            if (!frame["name"].isString()) refuse("frames", i, "has no name");
            stacks_.addFrame({oneLine(frame["name"]), replaced(oneLine(frame["file"]), "\\", "/"),
                              std::max(0, frame["line"].toInt()),
                              content_.isOurExport ? oneLine(frame["module"]) : "",
                              content_.isOurExport && frame["library"].toBool(),
                              content_.isOurExport ? std::max(0, frame["first_line"].toInt()) : 0,
                              content_.isOurExport ? std::max(0, frame["first_column"].toInt()) : 0});
        }
    }

    /// A profile is one thread. Austin names the process of each, and so does py-spy if it follows
    /// subprocesses.
    Draft& draftOf(const QJsonObject& profile) {
        static const QRegularExpression namesProcess(R"((?:^Process | profile for )(\d{1,18})(?: Thread|:))");
        const std::string stage = content_.isOurExport ? asStoredName(oneLine(profile["name"])) : stage_;
        const auto match = namesProcess.match(profile["name"].toString());
        const auto pid =
            match.hasMatch() ? std::optional<std::int64_t>(match.captured(1).toLongLong()) : std::nullopt;
        return stacks_.draftOf(stage, pid);
    }

    void readProfile(const QJsonObject& profile) {
        const auto scale = scaleOf(profile["unit"].toString());
        if (!scale) refuse("unit", "is not none, bytes or a unit of time");
        const bool isSampled = profile["type"] == "sampled";
        if (!isSampled && profile["type"] != "evented") refuse("type", "is neither 'sampled' nor 'evented'");
        const bool isEstimate =
            content_.isOurExport ? profile["sampled"].toBool() : isSampled || samplesAsEvents_;
        content_.isSampled[scale->metric->name()] |= isEstimate;
        Draft& draft = draftOf(profile);
        for (const Caveat caveat : allCaveats) {
            const QString word = QString::fromStdString(statusOf({{NameId(), caveat}}));
            if (content_.isOurExport && profile["status"].toString().contains(word))
                draft.process.caveats.insert(caveat);
        }
        // A sampler may leave out the time in which nothing ran, so its samples do not say how long that was.
        draft.hasClock = draft.hasClock && !isSampled && scale->metric == &metrics::stackSeconds();
        if (isSampled) {
            readSamples(profile, *scale, draft);
        } else {
            readEvents(profile, *scale, draft);
        }
    }

    [[nodiscard]] Id frameAt(const QJsonValue& index, const char* list, qsizetype item) const {
        const qint64 frame = index.toInteger(-1);
        if (frame < 0 || frame >= std::ssize(stacks_.frames))
            refuse(list, item, "names a frame that the file does not list");
        return static_cast<Id>(frame);
    }

    void spend(Draft& draft, const Scale& scale, Id path, double amount) {
        if (!stacks_.spend(draft, *scale.metric, path, amount * scale.factor)) refuse("weights", tooHeavy);
    }

    void readSamples(const QJsonObject& profile, const Scale& scale, Draft& draft) {
        const QJsonArray samples = listAt(profile, "samples");
        const QJsonArray weights = listAt(profile, "weights");
        if (samples.size() != weights.size())
            refuse("weights", fmt::format("has {} items for {} samples", weights.size(), samples.size()));
        for (qsizetype i = 0; i < samples.size(); ++i) {
            const double weight = weights[i].toDouble(-1);
            if (weight < 0) refuse("weights", i, "is not a number of 0 or more");
            if (!samples[i].isArray()) refuse("samples", i, "is not a list of frames");
            const QJsonArray stack = samples[i].toArray();
            if (stack.size() > qsizetype{deepestStack}) refuse("samples", i, tooDeep());
            Id path = Costs::none;
            for (const auto& frame : stack) path = stacks_.enter(draft, path, frameAt(frame, "samples", i));
            spend(draft, scale, path, weight);
        }
    }

    void readEvents(const QJsonObject& profile, const Scale& scale, Draft& draft) {
        struct Open {
            Id frame, path;
        };
        std::vector<Open> stack;
        const QJsonArray events = listAt(profile, "events");
        const double first = events.empty() ? 0 : events[0]["at"].toDouble();
        double now = first;
        for (qsizetype i = 0; i < events.size(); ++i) {
            const QJsonObject event = events[i].toObject();
            const Id frame = frameAt(event["frame"], "events", i);
            if (!event["at"].isDouble() || event["at"].toDouble() < now)
                refuse("events", i, "has no time, or one before that of the event above it");
            const Id path = stack.empty() ? Costs::none : stack.back().path;
            if (!stack.empty()) spend(draft, scale, path, event["at"].toDouble() - now);
            now = event["at"].toDouble();
            if (event["type"] == "O") {
                if (stack.size() == deepestStack) refuse("events", i, tooDeep());
                stack.push_back({frame, stacks_.enter(draft, path, frame)});
            } else if (event["type"] == "C" && !stack.empty() && stack.back().frame == frame) {
                stack.pop_back();
            } else {
                refuse("events", i, "neither opens a frame nor closes the innermost one");
            }
        }
        if (!stack.empty())
            refuse("events",
                   "end before " + excerpt(stacks_.frames[stack.back().frame].function) + " is closed");
        const double stated = profile["endValue"].toDouble() - profile["startValue"].toDouble();
        const double seconds = std::max(now - first, stated) * scale.factor;
        if (!std::isfinite(seconds)) refuse("events", "span more time than a number can hold");
        draft.process.seconds = std::max(draft.process.seconds.value_or(0), seconds);
    }

    const Path& file_;
    const std::string& stage_;
    Collector stacks_;
    Content& content_ = stacks_.content;
    std::string place_;  // of the profile that is being read
    bool samplesAsEvents_ = false;
};

}  // namespace

Content readContent(const std::string& json, const Path& file, const std::string& stage) {
    if (json.empty()) throw Failure(file, "is empty, as a profiler leaves it when its program fails");
    if (hasCollapsedName(file) || looksCollapsed(std::string_view(json).substr(0, bytesToRecognise)))
        return readCollapsed(json, file, stage);
    QJsonParseError error{};
    const QJsonDocument document =
        QJsonDocument::fromJson(QByteArray::fromRawData(json.data(), std::ssize(json)), &error);
    if (error.error != QJsonParseError::NoError) {
        const std::string_view before = std::string_view(json).substr(0, error.offset);
        throw Failure(file, 1 + std::ranges::count(before, '\n'),
                      fmt::format("is not whole JSON: {}, at byte {}", error.errorString().toStdString(),
                                  error.offset));
    }
    if (isOfPyinstrument(document.object())) return readPyinstrument(document.object(), file, stage);
    return Reader(file, stage).read(document.object());
}

}  // namespace stagescope::speedscope
