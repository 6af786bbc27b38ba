// The dialog that previews and saves report.md.
#pragma once

#include <QDialog>

#include "model/run/scope.h"
#include "views/session/job.h"

class QCheckBox;
class QRadioButton;
class QSpinBox;
class QTextBrowser;

namespace stagescope {

/// Chooses what report.md covers, shows it, and saves it.
class ReportDialog : public QDialog {
    Q_OBJECT

public:
    ReportDialog(ScopePtr scope, std::vector<Path> inputs, QWidget* parent);

signals:
    void saved(const QString& file);

private:
    [[nodiscard]] std::function<std::string()> report() const;
    void preview();
    void save();

    ScopePtr scope_;
    std::vector<Path> inputs_;
    QRadioButton* selectionOnly_;
    QSpinBox* rows_;
    QCheckBox* comparison_;
    QTextBrowser* preview_;
    Job job_;
};

}  // namespace stagescope
