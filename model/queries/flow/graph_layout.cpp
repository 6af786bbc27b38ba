#include "model/queries/flow/graph_layout.h"

#include <fmt/core.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include "model/base/problem.h"
#include "model/base/progress.h"

namespace stagescope {
namespace {

constexpr double pointsPerInch = 72;

std::string asDot(const GraphShape& shape) {
    std::string text =
        "digraph { graph [nodesep=0.2 ranksep=0.18 nslimit=20]; node [shape=box fixedsize=true label=\"\"]; "
        "edge [arrowsize=0.7];\n";
    for (std::size_t box = 0; box < shape.boxes.size(); ++box)
        text +=
            fmt::format("{} [width={:.3f} height={:.3f}];\n", box, shape.boxes[box].width() / pointsPerInch,
                        shape.boxes[box].height() / pointsPerInch);
    for (std::size_t place = 0; place < shape.arrows.size(); ++place) {
        const auto& [from, to, label] = shape.arrows[place];
        text += fmt::format("{} -> {} [id={}", from, to, place);
        if (!label.isEmpty()) {
            text += fmt::format(
                R"( label=<<table border="0" cellspacing="0"><tr><td width="{:.0f}" height="{:.0f}"></td></tr></table>>)",
                label.width(), label.height());
        }
        text += "];\n";
    }
    return text + "}\n";
}

QJsonObject runDot(const std::string& graph) {
    QProcess dot;
    dot.start("dot", {"-Tjson0"});
    if (!dot.waitForStarted())
        throw Failure("The graph is laid out by the program dot; install Graphviz to see it");
    dot.write(QByteArray::fromStdString(graph));
    dot.closeWriteChannel();
    try {
        while (dot.state() != QProcess::NotRunning && !dot.waitForFinished(50)) Progress::stopIfCancelled();
    } catch (const Cancelled&) {
        dot.kill();
        dot.waitForFinished();
        throw;
    }
    const QJsonDocument result = QJsonDocument::fromJson(dot.readAllStandardOutput());
    if (!result.isObject())
        throw Failure("Graphviz's dot failed: " + dot.readAllStandardError().trimmed().toStdString());
    return result.object();
}

/// Of "x,y", or "e,x,y" for the tip of an arrow. Dot's y axis points up.
QPointF pointOf(const QString& text) {
    return {text.section(',', -2, -2).toDouble(), -text.section(',', -1).toDouble()};
}

QRectF around(const QJsonValue& centre, QSizeF size) {
    return {pointOf(centre.toString()) - QPointF(size.width(), size.height()) / 2, size};
}

}  // namespace

GraphLayout layOutGraph(const GraphShape& shape) {
    const QJsonObject result = runDot(asDot(shape));
    GraphLayout layout{std::vector<QRectF>(shape.boxes.size()),
                       std::vector<GraphLayout::Arrow>(shape.arrows.size())};
    for (const auto& entry : result["objects"].toArray()) {
        const QJsonObject box = entry.toObject();
        const std::size_t place = box["name"].toString().toUInt();
        layout.boxes.at(place) = around(box["pos"], shape.boxes.at(place));
    }
    for (const auto& entry : result["edges"].toArray()) {
        const QJsonObject edge = entry.toObject();
        const std::size_t place = edge["id"].toString().toUInt();
        GraphLayout::Arrow& arrow = layout.arrows.at(place);
        arrow.label = around(edge["lp"], shape.arrows[place].label);
        for (const QString& point : edge["pos"].toString().split(' ', Qt::SkipEmptyParts)) {
            if (point.startsWith('e')) {
                arrow.tip = pointOf(point);
            } else {
                arrow.curve << pointOf(point);
            }
        }
    }
    return layout;
}

}  // namespace stagescope
