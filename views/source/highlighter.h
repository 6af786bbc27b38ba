// Syntax colouring.
#pragma once

#include <QSyntaxHighlighter>

namespace stagescope {

/// Colours Python, or a unified diff, to suit a widget's palette.
class Highlighter : public QSyntaxHighlighter {
public:
    enum class Language { Python, Diff };
    Highlighter(QTextDocument* document, const QWidget& widget, Language language);

protected:
    void highlightBlock(const QString& text) override;

private:
    void highlightPython(const QString& text);
    [[nodiscard]] QColor shade(QRgb onLight, QRgb onDark) const;

    const QWidget& widget_;
    Language language_;
};

}  // namespace stagescope
