#include "model/record/watch/output_names.h"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <QSet>

#include <algorithm>

#include "model/run/spelling.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

using Replacer = std::function<QString(const QRegularExpressionMatch&)>;

QString withEachReplaced(const QString& text, const QRegularExpression& pattern, const Replacer& replace) {
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& found : pattern.globalMatch(text)) {
        result += text.sliced(done, found.capturedStart() - done) + replace(found);
        done = found.capturedEnd();
    }
    return result + text.sliced(done);
}

/// What stands between its digits.
QString layoutOf(const QRegularExpressionMatch& found) {
    return found.captured().removeIf([](QChar c) { return c.isDigit(); });
}

QDateTime instantAt(double seconds) {
    return QDateTime::fromSecsSinceEpoch(static_cast<qint64>(seconds));
}

bool isTimeOfDayIn(const QRegularExpressionMatch& time, TimeSpan span) {
    constexpr int day = 24 * 3600;
    const int resolution = time.hasCaptured("second") ? 1 : 60;
    const int lastSecond = time.captured("hour").toInt() * 3600 + time.captured("minute").toInt() * 60 +
                           time.captured("second").toInt() + resolution - 1;
    return std::ranges::any_of(std::array{instantAt(span.begin), instantAt(span.begin).toUTC()},
                               [&](const QDateTime& begin) {
                                   const int since = lastSecond - begin.time().msecsSinceStartOfDay() / 1000;
                                   return (since + day) % day <= span.end - span.begin + resolution;
                               });
}

const std::string& patternOrName(const OutputNote& output) {
    return output.pattern.empty() ? output.file : output.pattern;
}

const QRegularExpression& wordOfName() {
    static const QRegularExpression word(R"(<[^>]*>|[^\W_]+)",
                                         QRegularExpression::UseUnicodePropertiesOption);
    return word;
}

QSet<QString> wordsOf(const std::vector<OutputNote>& outputs, const std::set<std::size_t>& places) {
    QSet<QString> words;
    for (const std::size_t place : places) {
        for (const auto& word :
             wordOfName().globalMatch(QString::fromStdString(patternOrName(outputs[place]))))
            words << word.captured();
    }
    return words;
}

std::string withOnly(const QSet<QString>& steadyWords, const OutputNote& output) {
    static const QRegularExpression run(R"([-_]*\*[-_*]*)");  // random names have separators in them too
    return withEachReplaced(QString::fromStdString(patternOrName(output)), wordOfName(),
                            [&](const auto& word) {
                                return steadyWords.contains(word.captured()) ? word.captured() : "*";
                            })
        .replace(run, "*")
        .toStdString();
}

/// Takes pairs out of two lists, pass by pass.
struct Pairing {
    using Key = std::function<std::string(const OutputNote&)>;

    Pairing(const std::vector<OutputNote>& first, const std::vector<OutputNote>& second)
        : earlier(first), later(second) {
        for (std::size_t i = 0; i < earlier.size(); ++i) earlierLeft.insert(earlierLeft.end(), i);
        for (std::size_t i = 0; i < later.size(); ++i) laterLeft.insert(laterLeft.end(), i);
        pairBy(&OutputNote::file, &OutputNote::file);
        pairByPatterns(patternOrName);
        std::set<std::size_t> learnt = earlierLeft;
        std::erase_if(learnt,
                      [&](std::size_t i) { return earlier[i].pattern.find('*') == std::string::npos; });
        if (!learnt.empty())
            pairByPatterns(
                [words = wordsOf(earlier, learnt)](const auto& one) { return withOnly(words, one); });
    }

    void pairByPatterns(const Key& patternOfLater) {
        pairBy([](const OutputNote& one) { return patternOrName(one) + one.digest(); },
               [&](const OutputNote& one) { return patternOfLater(one) + one.digest(); });
        pairBy(patternOrName, patternOfLater);
    }

    void pairBy(const Key& ofEarlier, const Key& ofLater) {
        std::multimap<std::string, std::size_t> waiting;
        for (const std::size_t place : earlierLeft) waiting.emplace(ofEarlier(earlier[place]), place);
        std::erase_if(laterLeft, [&](std::size_t place) {
            const std::string key = ofLater(later[place]);
            const auto first = waiting.lower_bound(key);
            if (first == waiting.end() || first->first != key) return false;
            pairs.push_back({first->second, place});
            earlierLeft.erase(first->second);
            waiting.erase(first);
            return true;
        });
    }

    const std::vector<OutputNote>&earlier, &later;
    std::set<std::size_t> earlierLeft, laterLeft;
    std::vector<OutputPair> pairs;
};

}  // namespace

FileNamer::FileNamer() : home_(QDir::home().filesystemCanonicalPath()) {
    std::error_code error;
    for (fs::directory_iterator entry(folder_, error), end; !error && entry != end; entry.increment(error)) {
        std::error_code broken;
        if (entry->is_symlink(broken) && entry->is_directory(broken))
            links_.emplace_back(fs::canonical(entry->path(), broken), entry->path().filename());
    }
    std::ranges::sort(links_, std::greater());
}

std::string FileNamer::nameOf(const Path& resolved) const {
    const auto isBelow = [&](const Path& folder) {
        return resolved.native().starts_with((folder / "").native());
    };
    if (isBelow(folder_)) return asValidUtf8(resolved.lexically_relative(folder_));
    for (const auto& [target, name] : links_) {
        if (isBelow(target)) return asValidUtf8(name / resolved.lexically_relative(target));
    }
    // The way from outside would spell the user's name.
    if (!home_.empty() && isBelow(home_) && !(folder_ / "").native().starts_with((home_ / "").native()))
        return asValidUtf8("~" / resolved.lexically_relative(home_));
    const bool sharesFolder = isBelow("/" / *folder_.relative_path().begin());
    return asValidUtf8(sharesFolder ? resolved.lexically_relative(folder_) : resolved);
}

std::string patternOfName(const std::string& name, TimeSpan span) {
    static const QRegularExpression uuid(
        R"((?<![0-9a-f])([0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?![0-9a-f]))");
    static const QRegularExpression epoch(R"((?<!\d)(\d{10})\d{0,9}(\.\d+)?)");
    static const QRegularExpression date(R"((?<!\d)(20\d\d)[-_./]?(\d\d)[-_./]?(\d\d))");
    static const QRegularExpression time(
        R"((?<!\d)(?<hour>\d\d)[-:_.h]?(?<minute>\d\d)([-:_.m]?(?<second>\d\d)([-_.]?\d{3,9})?)?(?!\d))");
    const QString text = QString::fromStdString(name);
    QString pattern = QString(text).replace(uuid, "<id>");
    pattern = withEachReplaced(pattern, epoch, [&](const auto& found) {
        const double second = found.captured(1).toDouble();
        return second + 1 >= span.begin && second <= span.end ? "<instant>" : found.captured();
    });
    pattern = withEachReplaced(pattern, date, [&](const auto& found) {
        const QDate day(found.captured(1).toInt(), found.captured(2).toInt(), found.captured(3).toInt());
        const qint64 away = instantAt(span.begin).date().daysTo(day);
        return day.isValid() && std::abs(away) <= 2 ? QString("<day %1%2>").arg(away).arg(layoutOf(found))
                                                    : found.captured();
    });
    // Four digits alone are more often a year or a number than a time.
    const bool hasDate = pattern.contains("<day ");
    pattern = withEachReplaced(pattern, time, [&](const auto& found) {
        const bool isTime = (hasDate || found.hasCaptured("second")) && isTimeOfDayIn(found, span);
        return isTime ? "<time" + layoutOf(found) + ">" : found.captured();
    });
    return pattern == text ? "" : pattern.toStdString();
}

std::vector<OutputPair> pairOutputs(const std::vector<OutputNote>& earlier,
                                    const std::vector<OutputNote>& later) {
    Pairing pairing(earlier, later);
    for (const std::size_t place : pairing.laterLeft) pairing.pairs.push_back({{}, place});
    for (const std::size_t place : pairing.earlierLeft) pairing.pairs.push_back({place, {}});
    return std::move(pairing.pairs);
}

bool hasId(const OutputNote& output) {
    return output.pattern.find("<id>") != std::string::npos;
}

void learnPatterns(std::vector<OutputNote>& outputs, const std::vector<OutputNote>& again) {
    const Pairing pairing(outputs, again);
    // An id that comes out the same again is a hash, and so a part of the result.
    for (const auto& [first, second] : pairing.pairs) {
        if (outputs[*first].file == again[*second].file && hasId(outputs[*first]))
            outputs[*first].pattern.clear();
    }
    if (pairing.laterLeft.empty()) return;
    const QSet<QString> steady = wordsOf(outputs, pairing.earlierLeft) & wordsOf(again, pairing.laterLeft);
    for (const std::size_t place : pairing.earlierLeft) {
        if (!outputs[place].isStream()) outputs[place].pattern = withOnly(steady, outputs[place]);
    }
}

}  // namespace stagescope
