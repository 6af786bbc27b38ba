#include "views/pages/tuning/finding_pane.h"

#include <QEvent>
#include <QTextEdit>

#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {
namespace {

using Kind = advice::Explanation::Item::Kind;

/// Only the lines that change: the source is beside it.
QString asHtml(const std::string& diff, const QPalette& palette) {
    QStringList lines;
    for (const std::string_view line : advice::changedLinesOf(diff)) {
        const QColor colour = theme::ofDiffLine(line.starts_with('+'), palette);
        lines
            << QString("<span style='color: %1'>%2</span>").arg(colour.name(), qtText(line).toHtmlEscaped());
    }
    return lines.join("<br>");
}

}  // namespace

FindingPane::FindingPane() : Pane("finding", "Finding"), text_(new QTextEdit) {
    text_->setReadOnly(true);
    text_->setAccessibleName("Finding");
    setContent(text_);
}

void FindingPane::explain(const advice::Explanation& explanation) {
    explanation_ = explanation;
    QString html = "<p><b>" + qtText(explanation.heading).toHtmlEscaped() + "</b></p><table cellpadding=3>";
    for (const auto& [title, body, kind] : explanation.items) {
        const QString font =
            kind == Kind::Prose ? "" : "font-family: '" + theme::fixedFont().families().join("', '") + "'";
        html += QString(
                    "<tr><td style='white-space: nowrap'><i>%1</i></td><td style=\"white-space: pre-wrap; "
                    "%2\">%3</td></tr>")
                    .arg(qtText(title), font,
                         kind == Kind::Diff ? asHtml(body, palette()) : qtText(body).toHtmlEscaped());
    }
    text_->setHtml(html + "</table>");
    showContent();
}

void FindingPane::changeEvent(QEvent* event) {
    Pane::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && text_->isVisible())
        explain(advice::Explanation(explanation_));
}

}  // namespace stagescope
