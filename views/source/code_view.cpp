#include "views/source/code_view.h"

#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolTip>

#include <numeric>

#include "model/base/text.h"
#include "model/table/units.h"
#include "views/plain_text.h"
#include "views/theme.h"

namespace stagescope {
namespace {

const QStringList headings = {"Time", "Calls", "Tables", "Line"};
constexpr int gap = 6;
constexpr int markRoom = 12;

}  // namespace

CodeText::CodeText(Highlighter::Language language) {
    setFont(theme::fixedFont());
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setLineWrapMode(NoWrap);
    setTabChangesFocus(true);
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
    highlighter_ = new Highlighter(document(), *this, language);
}

void CodeText::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && highlighter_) highlighter_->rehighlight();
}

CodeView::CodeView() : CodeText(Highlighter::Language::Python), margin_(new QWidget(this)) {
    margin_->installEventFilter(this);
    margin_->lower();
    connect(this, &QPlainTextEdit::updateRequest, margin_, qOverload<>(&QWidget::update));
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, &CodeView::markCurrentLine);
}

void CodeView::setListing(const Listing& listing) {
    const bool newText = !listing_.source || listing_.source->text != listing.source->text;
    const bool samePlace = !newText && listing_.line == listing.line;
    listing_ = listing;
    if (newText) {
        QStringList lines;
        // Qt would also start a new line at a paragraph separator, and Python does not.
        for (const std::string_view line : sourceLines(listing.source->text))
            lines << qtText(line).replace(QChar::ParagraphSeparator, ' ');
        setPlainText(lines.join('\n'));
    }
    for (int i = 0; i < 4; ++i)
        columnWidths_[i] = fontMetrics().horizontalAdvance(i == 0 ? "999.9 ms" : headings[i]) + 2 * gap;
    for (const auto& [line, cost] : listing_.costs) {
        const QStringList texts = figuresOf(line) << QString::number(blockCount());
        for (int i = 0; i < 4; ++i)
            columnWidths_[i] =
                std::max(columnWidths_[i], fontMetrics().horizontalAdvance(texts[i]) + 2 * gap);
    }
    columnWidths_.back() += markRoom;
    placeMargin();
    if (listing.line && !samePlace) goToLine(*listing.line);
    markCurrentLine();
}

void CodeView::setMarks(std::map<int, QString> marks) {
    marks_ = std::move(marks);
    margin_->update();
}

void CodeView::goToLine(int line) {
    const QTextBlock block = document()->findBlockByNumber(line - 1);
    if (!block.isValid()) return;
    setTextCursor(QTextCursor(block));
    centerCursor();
    horizontalScrollBar()->setValue(0);
}

int CodeView::currentLine() const {
    return textCursor().blockNumber() + 1;
}

QStringList CodeView::figuresOf(int line) const {
    const auto found = listing_.costs.find(line);
    if (found == listing_.costs.end()) return {{}, {}, {}};
    const Listing::Cost& cost = found->second;
    return {qtText(formatSeconds(cost.seconds)), qtText(withThousands(cost.calls)),
            cost.tables > 0 ? qtText(withThousands(cost.tables)) : QString()};
}

void CodeView::markCurrentLine() {
    QTextEdit::ExtraSelection line{textCursor(), {}};
    line.cursor.clearSelection();
    line.format.setBackground(theme::faded(palette().color(QPalette::Active, QPalette::Highlight), 0.2));
    line.format.setProperty(QTextFormat::FullWidthSelection, true);
    setExtraSelections(listing_.line || currentLine() > 1 ? QList{line} : QList<QTextEdit::ExtraSelection>());
}

int CodeView::headingHeight() const {
    return fontMetrics().height() + 4;
}

void CodeView::placeMargin() {
    setViewportMargins(std::accumulate(columnWidths_.begin(), columnWidths_.end(), 0), headingHeight(), 0, 0);
    margin_->setGeometry(contentsRect());
    margin_->update();
}

void CodeView::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    margin_->setGeometry(contentsRect());
}

bool CodeView::eventFilter(QObject* watched, QEvent* event) {
    if (watched == margin_ && event->type() == QEvent::Paint) paintMargin();
    if (watched == margin_ && event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const auto mark = marks_.find(cursorForPosition({0, help->y() - headingHeight()}).blockNumber() + 1);
        QToolTip::showText(help->globalPos(),
                           plainToolTip(mark != marks_.end()
                                            ? mark->second
                                            : "The time in Daf, the calls and the tables made on each line."),
                           margin_);
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void CodeView::paintMargin() {
    QPainter painter(margin_);
    const QColor quiet = palette().color(QPalette::PlaceholderText);
    const auto paintRow = [&](const QStringList& texts, int top, int height, const QColor& figures) {
        for (int i = 0, left = 0; i < 4; left += columnWidths_[i++]) {
            painter.setPen(i == 3 ? quiet : figures);
            painter.drawText(QRect(left, top, columnWidths_[i] - gap, height),
                             Qt::AlignRight | Qt::AlignVCenter, texts[i]);
        }
    };
    painter.fillRect(margin_->rect(), palette().color(QPalette::AlternateBase));
    paintRow(headings, 0, headingHeight(), quiet);
    painter.setClipRect(0, headingHeight(), margin_->width(), viewport()->height());

    const double most = listing_.hotLines.empty() ? 0 : listing_.costs[listing_.hotLines.front()].seconds;
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRect place =
            blockBoundingGeometry(block).translated(contentOffset() + QPointF(0, headingHeight())).toRect();
        if (place.top() > margin_->height()) break;
        const int line = block.blockNumber() + 1;
        const int height = fontMetrics().height();
        if (const auto cost = listing_.costs.find(line); cost != listing_.costs.end() && most > 0) {
            const double width = std::max(1.0, (columnWidths_[0] - 2) * cost->second.seconds / most);
            painter.fillRect(QRectF(2, place.top() + 1, width, height - 2),
                             theme::faded(theme::cost(), 0.45));
        }
        paintRow(figuresOf(line) << QString::number(line), place.top(), height,
                 palette().color(QPalette::Text));
        if (marks_.contains(line)) {
            painter.setPen(theme::cost());
            painter.drawText(QRect(columnWidths_[0] + columnWidths_[1] + columnWidths_[2], place.top(),
                                   markRoom + gap, height),
                             Qt::AlignCenter, "◆");
        }
    }
}

}  // namespace stagescope
