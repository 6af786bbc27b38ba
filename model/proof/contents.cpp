#include "model/proof/contents.h"

#include <fmt/core.h>

#include <QJsonArray>

#include "model/base/problem.h"
#include "model/proof/side_effects.h"
#include "model/proof/stored_runs.h"
#include "model/record/watch/python_helper.h"

namespace stagescope {
namespace {

using Result = OutputComparison::Result;

struct Outputs {
    explicit Outputs(const Take& take) : seen(take.outputs()), span(take.span()) {
        std::ranges::transform(seen, std::back_inserter(notes), &SeenOutput::note);
        constexpr double slack = 2;  // seconds; a file system's clock may be coarse
        for (SeenOutput& output : seen) {
            const double stamp = static_cast<double>(output.changedAt) / 1e9;
            const bool isOfClock = stamp > span.begin - slack && stamp < span.end + slack;
            if (isOfClock || !output.hasTimeFromJob) output.changedAt = 0;
        }
    }

    [[nodiscard]] const SeenOutput* at(std::optional<std::size_t> place) const {
        return place ? &seen[*place] : nullptr;
    }

    std::vector<SeenOutput> seen;  // `changedAt` is kept only if the job set it, as `copy2` does
    std::vector<OutputNote> notes;
    TimeSpan span;
};

bool isEqual(const SeenOutput* one, const SeenOutput* other) {
    return one && other && one->note.digest() == other->note.digest() && one->offset == other->offset &&
           one->permissions == other->permissions && one->changedAt == other->changedAt;
}

/// A job may reckon the time from the clock, as "in an hour". Its executions lie some minutes apart.
bool isDatedOtherwise(const SeenOutput& old, const SeenOutput& again, const SeenOutput& edited) {
    constexpr std::int64_t tenMinutes = 600'000'000'000;
    const std::int64_t drift = std::abs(old.changedAt - again.changedAt);
    return std::abs(old.changedAt - edited.changedAt) / 4 > (drift == 0 ? 0 : drift + tenMinutes / 4);
}

std::vector<std::string> textsOf(const QJsonValue& list) {
    std::vector<std::string> texts;
    for (const auto& text : list.toArray()) texts.push_back(text.toString().toStdString());
    return texts;
}

void takeAnswer(const QJsonObject& answer, ComparedOutput& output) {
    static const std::map<QString, Result> results = {{"same", Result::Same},
                                                      {"changed", Result::Changed},
                                                      {"unstable", Result::Unstable},
                                                      {"unsure", Result::Unsure}};
    OutputComparison& comparison = output.comparison;
    const auto result = results.find(answer["result"].toString());
    comparison.result = result == results.end() ? Result::Unsure : result->second;
    comparison.detail = answer["detail"].toString().toStdString();
    comparison.example = answer["example"].toString().toStdString();
    comparison.setAside = textsOf(answer["set_aside"]);
    output.followsClock = answer["follows_clock"].toBool();
    output.needsLeaping = answer["needs_leaping"].toBool();
    if (answer["only_order"].toBool()) comparison.options = {"--any-order"};
    for (const std::string& part : textsOf(answer["ignore"]))
        comparison.options.push_back(Ignored::optionFor(comparison.file, part));
}

class TakeComparison {
public:
    TakeComparison(const OldTakes& old, const Take& edited, const Leniency& leniency, bool readsAll)
        : old_(old.first),
          again_(old.again ? *old.again : old.first),
          edited_(edited),
          leniency_(leniency),
          readsAll_(readsAll) {
        if (old.leaping) pairWithLeaping(Outputs(*old.leaping));
        learnPatterns(old_.notes, again_.notes);
        std::map<std::size_t, const SeenOutput*> secondOf;
        for (const auto& [first, second] : pairOutputs(old_.notes, again_.notes)) {
            if (first) secondOf[*first] = again_.at(second);
            if (!first && !again_.at(second)->note.isStream()) add(again_.at(second), nullptr, nullptr);
        }
        for (const auto& [was, is] : pairOutputs(old_.notes, edited_.notes))
            add(old_.at(was), was ? secondOf[*was] : nullptr, edited_.at(is));
        readContents(old.first.python());
        if (old.again)
            addSideEffects(
                SideEffects(edited).differencesFrom(SideEffects(old.first), SideEffects(*old.again)));
    }

    std::vector<ComparedOutput> outputs;

private:
    void addSideEffects(std::vector<OutputComparison> differences) {
        for (OutputComparison& difference : differences) {
            difference.stage = old_.seen.empty() ? "" : old_.seen.back().stage.value_or("");
            // A file that only one source makes an output is named for that already.
            const auto differsAlready = [&](const ComparedOutput& output) {
                return output.comparison.file == difference.file && output.comparison.differs();
            };
            if (!leniency_.ignored.hasWhole(difference.file) && std::ranges::none_of(outputs, differsAlready))
                outputs.push_back({difference});
        }
    }

    void pairWithLeaping(const Outputs& leaping) {
        constexpr double year = 365 * 24 * 3600;  // as long as its clock may have said that it took
        for (const auto& [was, is] : pairOutputs(old_.notes, leaping.notes)) {
            if (was && is && !leaping.at(is)->place.empty())
                leaping_[old_.at(was)] = {*leaping.at(is), {leaping.span.begin, leaping.span.end + year}};
        }
    }

    void add(const SeenOutput* old, const SeenOutput* again, const SeenOutput* edited) {
        const SeenOutput& either = edited ? *edited : *old;
        const auto isEmpty = [](const SeenOutput* one) { return one && one->note.bytes == 0; };
        if (either.note.isStream() && isEmpty(old) && isEmpty(again) && isEmpty(edited)) return;
        const std::optional<OutputComparison> known = withoutReading(old, again, edited);
        ComparedOutput& output = outputs.emplace_back(ComparedOutput{known.value_or(OutputComparison())});
        output.comparison.stage = either.stage.value_or("");
        output.comparison.file = either.note.file;
        output.path = either.path;
        if (old) std::tie(output.comparison.before, output.oldPlace) = std::tie(old->note, old->place);
        if (edited)
            std::tie(output.comparison.after, output.newPlace) = std::tie(edited->note, edited->place);
        if (!known) ask(*old, *again, *edited);
    }

    /// None if the contents have to be read.
    [[nodiscard]] std::optional<OutputComparison> withoutReading(const SeenOutput* old,
                                                                 const SeenOutput* again,
                                                                 const SeenOutput* edited) const {
        const OutputNote& either = (edited ? edited : old)->note;
        if (leniency_.ignored.hasWhole(either.file) || (old && leniency_.ignored.hasWhole(old->note.file)))
            return {{.result = Result::Ignored}};
        if (either.isStream() && (!old || !again || !edited))
            return {{.result = Result::Unsure, .detail = "it could not be kept for want of space"}};
        if (old && !again)
            return {
                {.result = Result::Unstable, .detail = "only some executions of the old source write it"}};
        if (auto presence = comparePresence(old ? &old->note : nullptr, edited ? &edited->note : nullptr))
            return presence;
        if (old->permissions != edited->permissions && !old->place.empty() && !edited->place.empty())
            return {{.result = Result::Changed,
                     .detail = fmt::format("its permissions are {:o}, and were {:o}", edited->permissions,
                                           old->permissions)}};
        if (isDatedOtherwise(*old, *again, *edited))
            return {{.result = Result::Changed, .detail = "it is given another time of last change"}};
        const bool canBeRead = !old->place.empty() && !again->place.empty() && !edited->place.empty();
        if (isEqual(old, again) && isEqual(old, edited) && !(readsAll_ && canBeRead))
            return OutputComparison();
        if (canBeRead) return {};
        return {{.result = isEqual(old, again) ? Result::Changed : Result::Unstable,
                 .detail = "the link leads elsewhere"}};
    }

    void ask(const SeenOutput& old, const SeenOutput& again, const SeenOutput& edited) {
        const bool startAlike = old.offset == again.offset && old.offset == edited.offset;
        const auto version = [&](const SeenOutput& output, TimeSpan span) {
            return QJsonObject{{"path", bytesInJson(output.place)},
                               {"offset", static_cast<qint64>(startAlike ? output.offset : 0)},
                               {"begin", span.begin},
                               {"end", span.end}};
        };
        QJsonArray ignored;
        for (const std::string& part : leniency_.ignored.partsOf(edited.note.file))
            ignored << QString::fromStdString(part);
        asked_.push_back(outputs.size() - 1);
        QJsonObject question{{"name", QString::fromStdString(edited.note.file)},
                             {"is_stream", edited.note.isStream()},
                             {"ignored", ignored},
                             {"old", version(old, old_.span)},
                             {"old_again", version(again, again_.span)},
                             {"new", version(edited, edited_.span)}};
        if (const auto leaping = leaping_.find(&old); leaping != leaping_.end())
            question["old_leaping"] = std::apply(version, leaping->second);
        questions_ << question;
    }

    void readContents(const std::string& python) {
        if (asked_.empty()) return;
        QJsonArray answers;
        QJsonObject otherwise{{"detail", "it could not be read"}};
        try {
            answers = askPython(python, "stagescope_contents",
                                {{"job", "compare"},
                                 {"tolerance", leniency_.tolerance},
                                 {"any_order", leniency_.anyOrder},
                                 {"outputs", questions_}})["comparisons"]
                          .toArray();
        } catch (const Failure& failure) {
            otherwise["example"] = failure.what();
        }
        for (qsizetype i = 0; i < std::ssize(asked_); ++i)
            takeAnswer(i < answers.size() ? answers[i].toObject() : otherwise, outputs[asked_[i]]);
    }

    Outputs old_, again_, edited_;
    std::map<const SeenOutput*, std::pair<SeenOutput, TimeSpan>> leaping_;  // by the old output
    const Leniency& leniency_;
    bool readsAll_;
    std::vector<std::size_t> asked_;  // places in the outputs
    QJsonArray questions_;
};

}  // namespace

bool haveSameDigests(const Take& one, const Take& other) {
    const Outputs first(one);
    const Outputs second(other);
    return std::ranges::all_of(pairOutputs(first.notes, second.notes),
                               [&](const OutputPair& pair) {
                                   const SeenOutput* was = first.at(pair.earlier);
                                   const SeenOutput* is = second.at(pair.later);
                                   return isEqual(was, is) &&
                                          (was->note.file == is->note.file || !hasId(was->note));
                               }) &&
           SideEffects(one) == SideEffects(other);
}

std::vector<ComparedOutput> compareTakes(const OldTakes& old, const Take& edited, const Leniency& leniency,
                                         bool readsAll) {
    return TakeComparison(old, edited, leniency, readsAll).outputs;
}

}  // namespace stagescope
