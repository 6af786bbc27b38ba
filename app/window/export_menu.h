// The Export menu, which saves reports, tables, plots and call paths.
#pragma once

#include <QMenu>
#include <QPointer>

#include "app/window/workspace.h"

namespace stagescope {

class ExportMenu : public QMenu {
    Q_OBJECT

public:
    ExportMenu(Session& session, Workspace& workspace, QWidget* window);

signals:
    void saved(const QString& file);

private:
    void exportShared();
    void exportReport();
    void exportCombined();
    void exportSpeedscope();
    void exportDiff();
    void exportCurrentTable();
    void listPlots();
    void exportPlot(Plot* plot);
    void save(const QString& name, const QStringList& kinds,
              const std::function<std::function<std::string()>(const QString&)>& content);
    [[nodiscard]] TablePanel* currentTable() const;

    Session& session_;
    Workspace& workspace_;
    QMenu* plots_;
};

}  // namespace stagescope
