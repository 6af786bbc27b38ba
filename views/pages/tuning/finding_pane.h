// The pane that explains one finding, with its patch.
#pragma once

#include "model/advice/advice_views.h"
#include "views/widgets/pane.h"

class QTextEdit;

namespace stagescope {

class FindingPane : public Pane {
public:
    FindingPane();

    void explain(const advice::Explanation& explanation);
    void clear(const QString& reason) override { showWhyEmpty(reason); }

protected:
    void changeEvent(QEvent* event) override;

private:
    QTextEdit* text_;
    advice::Explanation explanation_;
};

}  // namespace stagescope
