#include "views/source/code_listing.h"

#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolTip>

#include <numeric>

#include "model/table/units.h"
#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {
namespace {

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

CodeListing::CodeListing() : CodeText(Highlighter::Language::Python), margin_(new QWidget(this)) {
    margin_->installEventFilter(this);
    margin_->lower();
    connect(this, &QPlainTextEdit::updateRequest, margin_, qOverload<>(&QWidget::update));
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, &CodeListing::markCurrentLine);
}

void CodeListing::setListing(const Listing& listing) {
    const bool newText = !listing_.source || listing_.source->text != listing.source->text;
    const bool samePlace = !newText && listing_.line == listing.line;
    listing_ = listing;
    if (newText) {
        QStringList lines;
        // Qt would also start a new line at a paragraph separator, and Python does not.
        for (const std::string_view line : sourceLines(listing.source->textToShow()))
            lines << qtText(line).replace(QChar::ParagraphSeparator, ' ');
        setPlainText(lines.join('\n'));
    }
    headings_.clear();
    for (const Column& column : listing_.columns) headings_ << qtText(column.title);
    headings_ << "Line";
    neededWidths_.assign(headings_.size(), 0);
    const auto makeRoomFor = [&](const QStringList& texts) {
        for (int i = 0; i < texts.size(); ++i)
            neededWidths_[i] =
                std::max(neededWidths_[i], fontMetrics().horizontalAdvance(texts[i]) + 2 * gap);
    };
    makeRoomFor(headings_);
    if (!listing_.columns.empty()) makeRoomFor({"999 ms"});  // so that the bars have some length
    for (const auto& [line, cells] : listing_.figures)
        makeRoomFor(figuresOf(line) << QString::number(blockCount()));
    neededWidths_.back() += markRoom;
    placeMargin();
    if (listing.line && !samePlace) goToLine(*listing.line);
    markCurrentLine();
}

void CodeListing::setMarks(std::map<int, QString> marks) {
    marks_ = std::move(marks);
    margin_->update();
}

void CodeListing::goToLine(int line) {
    const QTextBlock block = document()->findBlockByNumber(line - 1);
    if (!block.isValid()) return;
    setTextCursor(QTextCursor(block));
    centerCursor();
    horizontalScrollBar()->setValue(0);
}

int CodeListing::currentLine() const {
    return textCursor().blockNumber() + 1;
}

QStringList CodeListing::figuresOf(int line) const {
    QStringList texts(std::ssize(listing_.columns));
    const auto found = listing_.figures.find(line);
    for (int i = 0; found != listing_.figures.end() && i < texts.size(); ++i) {
        if (const Cell& cell = found->second[i]; !isAbsent(cell))
            texts[i] = qtText(formatCell(cell, listing_.columns[i]));
    }
    return texts;
}

void CodeListing::markCurrentLine() {
    QTextEdit::ExtraSelection line{textCursor(), {}};
    line.cursor.clearSelection();
    line.format.setBackground(theme::faded(palette().color(QPalette::Active, QPalette::Highlight), 0.2));
    line.format.setProperty(QTextFormat::FullWidthSelection, true);
    setExtraSelections(listing_.line || currentLine() > 1 ? QList{line} : QList<QTextEdit::ExtraSelection>());
}

int CodeListing::headingHeight() const {
    return fontMetrics().height() + 4;
}

void CodeListing::placeMargin() {
    columnWidths_ = neededWidths_;
    const auto marginWidth = [this] {
        return std::accumulate(columnWidths_.begin(), columnWidths_.end(), 0);
    };
    for (auto last = std::ssize(columnWidths_) - 2; last > 0 && 2 * marginWidth() > width() - 60; --last)
        columnWidths_[last] = 0;
    if (viewportMargins().left() != marginWidth()) setViewportMargins(marginWidth(), headingHeight(), 0, 0);
    margin_->setGeometry(contentsRect());
    margin_->update();
}

void CodeListing::mouseDoubleClickEvent(QMouseEvent* event) {
    if (!onDoubleClick || !listing_.callees.contains(currentLine()))
        return CodeText::mouseDoubleClickEvent(event);
    onDoubleClick();
}

void CodeListing::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    placeMargin();
}

bool CodeListing::eventFilter(QObject* watched, QEvent* event) {
    if (watched == margin_ && event->type() == QEvent::Paint) paintMargin();
    if (watched == margin_ && event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const auto mark = marks_.find(cursorForPosition({0, help->y() - headingHeight()}).blockNumber() + 1);
        QToolTip::showText(
            help->globalPos(),
            plainToolTip(mark != marks_.end()
                             ? mark->second
                             : "What each line cost, with all that it called. Self leaves out your own "
                               "functions. ≈ marks sampled figures, and › a line that you can step into."),
            margin_);
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void CodeListing::paintMargin() {
    if (headings_.isEmpty()) return;
    QPainter painter(margin_);
    const QColor quiet = palette().color(QPalette::PlaceholderText);
    const auto paintRow = [&](const QStringList& texts, int top, int height, const QColor& figures) {
        for (int i = 0, left = 0; i < texts.size(); left += columnWidths_[i++]) {
            if (columnWidths_[i] == 0) continue;
            painter.setPen(i == texts.size() - 1 ? quiet : figures);
            painter.drawText(QRect(left, top, columnWidths_[i] - gap, height),
                             Qt::AlignRight | Qt::AlignVCenter, texts[i]);
        }
    };
    painter.fillRect(margin_->rect(), palette().color(QPalette::AlternateBase));
    paintRow(headings_, 0, headingHeight(), quiet);
    painter.setClipRect(0, headingHeight(), margin_->width(), viewport()->height());

    const double most =
        listing_.hotLines.empty() ? 0 : numberOf(listing_.figures[listing_.hotLines.front()].front());
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRect place =
            blockBoundingGeometry(block).translated(contentOffset() + QPointF(0, headingHeight())).toRect();
        if (place.top() > margin_->height()) break;
        const int line = block.blockNumber() + 1;
        const int height = fontMetrics().height();
        if (const auto cost = listing_.figures.find(line); cost != listing_.figures.end() && most > 0) {
            const double width =
                std::max(1.0, (columnWidths_[0] - 2) * numberOf(cost->second.front()) / most);
            painter.fillRect(QRectF(2, place.top() + 1, width, height - 2),
                             theme::faded(theme::cost(), 0.45));
        }
        paintRow(figuresOf(line) << QString::number(line), place.top(), height,
                 palette().color(QPalette::Text));
        if (marks_.contains(line) || listing_.callees.contains(line)) {
            painter.setPen(marks_.contains(line) ? theme::cost() : quiet);
            painter.drawText(QRect(std::accumulate(columnWidths_.begin(), columnWidths_.end() - 1, 0),
                                   place.top(), markRoom + gap, height),
                             Qt::AlignCenter, marks_.contains(line) ? "◆" : "›");
        }
    }
}

}  // namespace stagescope
