#include "model/import/speedscope/pyinstrument.h"

#include <fmt/core.h>

#include <QJsonArray>

#include "model/base/text.h"

namespace stagescope::speedscope {
namespace {

/// A function, a file and a first line are parted by \0. Each attribute follows a \1 and a letter.
FileFrame sessionFrame(std::string_view spelled) {
    const QStringList attributes = QString::fromUtf8(spelled).replace('\n', ' ').split('\1');
    const QStringList identity = attributes.front().split(QChar::Null);
    const int firstLine = std::max(0, identity.value(2).toInt());
    FileFrame frame{identity.value(0).toStdString(), identity.value(1).replace('\\', '/').toStdString(),
                    firstLine};
    frame.firstLine = firstLine;
    for (const QString& attribute : attributes.mid(1)) {
        if (attribute.startsWith('l')) frame.line = std::max(0, attribute.mid(1).toInt());
        if (attribute.startsWith('c')) frame.function.insert(0, attribute.mid(1).toStdString() + ".");
    }
    return frame;
}

bool startsTheProgram(const FileFrame& frame) {
    return frame.file == "<thread>" || frame.file == "<string>" || frame.file == "<frozen runpy>" ||
           frame.file.ends_with("/runpy.py") || frame.file.ends_with("/bin/pyinstrument") ||
           frame.file.find("/pyinstrument/") != std::string::npos;
}

class PyinstrumentReader {
public:
    PyinstrumentReader(const Path& file, const std::string& stage)
        : file_(file), draft_(stacks_.draftOf(stage)) {}

    Content read(const QJsonObject& top) && {
        stacks_.content.isSampled[metrics::stackSeconds().name()] = true;
        draft_.process.seconds = secondsIn(top["duration"], "duration");
        const bool isSession = top.contains("frame_records");
        if (isSession) {
            readRecords(top["frame_records"]);
        } else if (!top["root_frame"].isNull()) {
            readTree(top["root_frame"], Costs::none);
        }
        return std::move(stacks_).finish();
    }

private:
    [[nodiscard]] double secondsIn(const QJsonValue& value, const std::string& place) const {
        if (value.toDouble(-1) < 0) throw Failure(file_, place + " is not a time of 0 or more");
        return value.toDouble();
    }

    void spend(Costs::Id path, double seconds) {
        if (!stacks_.spend(draft_, metrics::stackSeconds(), path, seconds))
            throw Failure(file_, "the times " + tooHeavy);
    }

    void readRecords(const QJsonValue& list) {
        if (!list.isArray()) throw Failure(file_, "frame_records is not a list");
        const QJsonArray records = list.toArray();
        for (qsizetype i = 0; i < records.size(); ++i) {
            const std::string place = fmt::format("frame_records[{}]", i);
            if (!records[i][0].isArray())
                throw Failure(file_, place + " does not start with a list of frames");
            const QJsonArray stack = records[i][0].toArray();
            if (stack.size() > qsizetype{deepestStack}) throw Failure(file_, place + " " + tooDeep());
            Costs::Id path = Costs::none;
            for (const auto& spelled : stack) {
                const Costs::Id frame = stacks_.frameOf(spelled.toString().toStdString(), sessionFrame);
                if (path != Costs::none || !startsTheProgram(stacks_.frames[frame]))
                    path = stacks_.enter(draft_, path, frame);
            }
            spend(path, secondsIn(records[i][1], place + "[1]"));
        }
    }

    /// Returns its time. The parser of JSON has limited the depth.
    double readTree(const QJsonValue& node, Costs::Id caller) {
        const QString name = node["function"].toString();
        const QString owner = node["class_name"].isString() ? "\1c" + node["class_name"].toString() : "";
        const QString spelled = name + QChar::Null + node["file_path"].toString() + QChar::Null +
                                QString::number(node["line_no"].toInt()) + owner;
        const Costs::Id path =
            stacks_.enter(draft_, caller, stacks_.frameOf(spelled.toStdString(), sessionFrame));
        const double seconds =
            secondsIn(node["time"], "the time of the frame " + excerpt(name.toStdString()));
        double own = seconds;
        for (const auto& child : node["children"].toArray()) own -= readTree(child, path);
        spend(path, std::max(0.0, own));
        return seconds;
    }

    const Path& file_;
    Collector stacks_;
    Draft& draft_;
};

}  // namespace

bool isOfPyinstrument(const QJsonObject& top) {
    return top.contains("frame_records") || top.contains("root_frame");
}

Content readPyinstrument(const QJsonObject& top, const Path& file, const std::string& stage) {
    return PyinstrumentReader(file, stage).read(top);
}

}  // namespace stagescope::speedscope
