// The dialog that saves a report for a colleague.
#pragma once

#include <QDialog>

#include "views/session/session.h"

class QCheckBox;
class QLabel;

namespace stagescope {

struct SharedReport;

/// Says what the report will hold, above all which of the user's source files, and saves it.
class ShareDialog : public QDialog {
    Q_OBJECT

public:
    ShareDialog(Session& session, QWidget* parent);

signals:
    void saved(const QString& file);

private:
    /// Call the result off the UI thread.
    [[nodiscard]] std::function<SharedReport()> report() const;
    void listSources();
    void save();

    Session& session_;
    QCheckBox* proof_;
    QCheckBox* source_;
    QLabel* sources_;
    Job job_;
};

}  // namespace stagescope
