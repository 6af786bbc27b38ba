#include "views/record/output_view.h"

#include <QScrollBar>

#include "views/widgets/theme.h"

namespace stagescope {

OutputView::OutputView(const StageRunner& runner) {
    setObjectName("output");
    setAccessibleName("Output of the stages");
    setReadOnly(true);
    setTabChangesFocus(true);
    setMaximumBlockCount(20'000);
    setFont(theme::fixedFont());
    connect(&runner, &StageRunner::output, this, [this](const QString& text) {
        QScrollBar* scroll = verticalScrollBar();
        const bool following = scroll->value() == scroll->maximum();
        QTextCursor end(document());
        end.movePosition(QTextCursor::End);
        end.insertText(text);
        if (following) scroll->setValue(scroll->maximum());
    });
}

}  // namespace stagescope
