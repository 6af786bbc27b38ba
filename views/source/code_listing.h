// Widgets that show code, with or without figures in the margin.
#pragma once

#include <QPlainTextEdit>

#include "model/source/listing.h"
#include "views/source/highlighter.h"

namespace stagescope {

/// Read-only highlighted text in a fixed font.
class CodeText : public QPlainTextEdit {
public:
    explicit CodeText(Highlighter::Language language);

protected:
    void changeEvent(QEvent* event) override;

private:
    Highlighter* highlighter_ = nullptr;
};

/// Python source with each line's figures in the margin.
class CodeListing : public CodeText {
public:
    CodeListing();

    void setListing(const Listing& listing);
    void goToLine(int line);
    [[nodiscard]] int currentLine() const;

    /// Lines that have advice, with its gist.
    void setMarks(std::map<int, QString> marks);

    /// As the margin shows them.
    [[nodiscard]] QStringList figuresOf(int line) const;

    std::function<void()> onDoubleClick;  // of a line that calls a function of the user's

protected:
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void placeMargin();
    void paintMargin();
    void markCurrentLine();
    [[nodiscard]] int headingHeight() const;

    QWidget* margin_;
    Listing listing_;
    std::map<int, QString> marks_;
    QStringList headings_;
    std::vector<int> neededWidths_;  // of the figures, and then of the line number
    std::vector<int> columnWidths_;  // the same, with 0 for those that there is no room for
};

}  // namespace stagescope
