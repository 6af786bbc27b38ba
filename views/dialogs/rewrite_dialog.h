// The dialog that previews and applies rewrites.
#pragma once

#include <QDialog>

#include "model/optimize/optimize.h"
#include "model/run/scope.h"
#include "model/source/sources.h"
#include "views/session/session.h"

class QCheckBox;
class QDialogButtonBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace stagescope {

/// Shows what `optimize --profile` would do to the run's files, and does it on request.
class RewriteDialog : public QDialog {
    Q_OBJECT

public:
    /// It starts with the keys of optimizations.yaml ticked, and those that the advice names.
    RewriteDialog(const ScopePtr& scope, const SourcesPtr& sources, const AdviceMaker& advice,
                  QWidget* parent);

signals:
    /// The files were written. The dialog is then accepted if the user wants to record again.
    void applied();

private:
    void preview();
    void present(optimize::Result result);
    void apply();
    void showSentence(const QString& sentence);

    optimize::Request request_;
    optimize::Result result_;
    QList<QCheckBox*> keys_;  // one for each of Settings::switches
    QPlainTextEdit* diff_;
    QPlainTextEdit* remarks_;
    QLabel* summary_;
    QDialogButtonBox* buttons_;
    QPushButton* apply_ = nullptr;
    Job job_;
};

}  // namespace stagescope
