#include "views/source/highlighter.h"

#include <QRegularExpression>
#include <QWidget>

#include "views/widgets/theme.h"

namespace stagescope {
namespace {

// A block's state is the index of the quotes that are still open at its end, or -1.
const QStringList quotes = {R"(""")", "'''", "\"", "'"};

/// Just past the closing quote; -1 if the line has none.
qsizetype endOfString(const QString& text, qsizetype from, const QString& quote) {
    for (qsizetype at = from; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
        if (QStringView(text).mid(at).startsWith(quote)) return at + quote.size();
    }
    return -1;
}

}  // namespace

Highlighter::Highlighter(QTextDocument* document, const QWidget& widget, Language language)
    : QSyntaxHighlighter(document), widget_(widget), language_(language) {}

QColor Highlighter::shade(QRgb onLight, QRgb onDark) const {
    return theme::isDark(widget_.palette()) ? onDark : onLight;
}

void Highlighter::highlightBlock(const QString& text) {
    if (language_ == Language::Python) return highlightPython(text);
    const int length = static_cast<int>(text.size());
    if (text.startsWith("+++") || text.startsWith("---") || text.startsWith("@@")) {
        setFormat(0, length, widget_.palette().color(QPalette::PlaceholderText));
    } else if (text.startsWith('+') || text.startsWith('-')) {
        setFormat(0, length, theme::ofDiffLine(text.startsWith('+'), widget_.palette()));
    }
}

void Highlighter::highlightPython(const QString& text) {
    static const QRegularExpression token(
        R"((#.*)|("""|'''|"|')|\b(and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield)\b|\b(\d[\w.]*|True|False|None)\b)");
    const auto paint = [this](qsizetype from, qsizetype to, const QColor& colour) {
        setFormat(static_cast<int>(from), static_cast<int>(to - from), colour);
    };
    int open = previousBlockState();
    qsizetype at = 0;
    for (qsizetype stringStart = 0;;) {
        if (open >= 0) {
            const qsizetype end = endOfString(text, at, quotes[open]);
            paint(stringStart, end < 0 ? text.size() : end, shade(0x1a7048, 0x8fd0a8));
            if (end < 0) return setCurrentBlockState(open < 2 || text.endsWith('\\') ? open : -1);
            at = end;
            open = -1;
        }
        const QRegularExpressionMatch match = token.match(text, at);
        if (!match.hasMatch()) return setCurrentBlockState(-1);
        at = match.capturedEnd();
        stringStart = match.capturedStart();
        switch (match.lastCapturedIndex()) {
            case 1: paint(stringStart, at, widget_.palette().color(QPalette::PlaceholderText)); break;
            case 2: open = static_cast<int>(quotes.indexOf(match.captured())); break;
            case 3: paint(stringStart, at, shade(0x7038b8, 0xc5a3f5)); break;
            default: paint(stringStart, at, shade(0x0b5cad, 0x79b8ff));
        }
    }
}

}  // namespace stagescope
