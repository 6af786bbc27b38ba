#include "app/window/export_menu.h"

#include "model/document/render.h"
#include "model/report/diff_report.h"
#include "model/report/exports.h"
#include "model/run/tally/table_calls.h"
#include "model/table/export.h"
#include "views/dialogs/report_dialog.h"
#include "views/dialogs/save_as.h"
#include "views/dialogs/share_dialog.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

ExportMenu::ExportMenu(Session& session, Workspace& workspace, QWidget* window)
    : QMenu("&Export", window), session_(session), workspace_(workspace) {
    addAction("Report to s&hare…", Qt::CTRL | Qt::Key_H, this, &ExportMenu::exportShared)
        ->setObjectName("exportShared");
    addAction("&Report of tables, as in Daffodil…", Qt::CTRL | Qt::Key_E, this, &ExportMenu::exportReport)
        ->setObjectName("exportReport");
    addAction("&Combined tables of the whole run…", this, &ExportMenu::exportCombined)
        ->setObjectName("exportCombined");
    addAction("Current &table…", Qt::CTRL | Qt::SHIFT | Qt::Key_E, this, &ExportMenu::exportCurrentTable)
        ->setObjectName("exportTable");
    addAction("Call paths for &speedscope…", this, &ExportMenu::exportSpeedscope)
        ->setObjectName("exportSpeedscope");
    QAction* diff = addAction("&Diff for a pull request…", this, &ExportMenu::exportDiff);
    diff->setObjectName("exportDiff");
    plots_ = addMenu("&Plot");
    plots_->setObjectName("exportPlot");
    connect(this, &QMenu::aboutToShow, this, &ExportMenu::listPlots);
    const auto enable = [this, diff] {
        for (QAction* action : actions()) action->setEnabled(session_.scope() != nullptr);
        findChild<QAction*>("exportCombined")
            ->setEnabled(session_.scope() && tally::hasCallsOf(libraries::daffodil, *session_.scope()->run));
        diff->setEnabled(session_.baseline() != nullptr);
        menuAction()->setEnabled(session_.scope() != nullptr);
    };
    connect(&session, &Session::scopeChanged, this, enable);
    enable();
}

void ExportMenu::save(const QString& name, const QStringList& kinds,
                      const std::function<std::function<std::string()>(const QString&)>& content) {
    saveAs(parentWidget(), session_.inputs(), name, kinds, content,
           [this](const QString& file) { emit saved(file); });
}

void ExportMenu::exportShared() {
    auto* dialog = new ShareDialog(session_, parentWidget());
    connect(dialog, &ShareDialog::saved, this, &ExportMenu::saved);
    dialog->open();
}

void ExportMenu::exportReport() {
    auto* dialog = new ReportDialog(session_.scope(), session_.inputs(), parentWidget());
    connect(dialog, &ReportDialog::saved, this, &ExportMenu::saved);
    dialog->open();
}

void ExportMenu::exportCombined() {
    save("combined.md", {"Markdown (*.md)"}, [run = session_.scope()->run](const QString&) {
        return [run] { return asDaffodilProfile(Scope::of(run)); };
    });
}

void ExportMenu::exportSpeedscope() {
    save("run.speedscope.json", {"Speedscope (*.json)"},
         [scope = session_.scope()](const QString&) { return [scope] { return asSpeedscopeFile(*scope); }; });
}

void ExportMenu::exportDiff() {
    save("diff.md", {"Markdown (*.md)"}, [diff = session_.diff()](const QString&) {
        return [diff] {
            const RunDiff runs = diff();
            return asMarkdown(diffReport(runs, DiffOverview(runs)));
        };
    });
}

/// The one that has the keyboard, or else the page's own.
TablePanel* ExportMenu::currentTable() const {
    Page* page = workspace_.currentPage();
    for (QWidget* start : {page->focusWidget(), page->focusProxy()}) {
        for (QWidget* widget = start; widget; widget = widget->parentWidget()) {
            if (auto* table = qobject_cast<TablePanel*>(widget)) return table;
        }
    }
    return nullptr;
}

void ExportMenu::exportCurrentTable() {
    const TablePanel* panel = currentTable();
    const auto list = panel ? nullptr : workspace_.currentPage()->listToExport();
    if (!list && (!panel || !panel->arrangement().table))
        return showError(parentWidget(), "Export", "This page has no table to export.");
    save(workspace_.currentPage()->objectName() + ".csv", {"CSV (*.csv)", "Markdown (*.md)", "JSON (*.json)"},
         [list, arrangement = panel ? panel->arrangement() : Arrangement()](const QString& suffix) {
             return [list, arrangement, suffix] {
                 const Format format = suffix == "md"     ? Format::Markdown
                                       : suffix == "json" ? Format::Json
                                                          : Format::Csv;
                 // Without a byte order mark, Excel misreads every name that is not ASCII.
                 return (format == Format::Csv ? "\xEF\xBB\xBF" : "") +
                        (list ? exportTable(list(), format)
                              : exportTable(*arrangement.table, *arrangement.shown, format));
             };
         });
}

void ExportMenu::listPlots() {
    plots_->clear();
    for (Plot* plot : workspace_.currentPage()->findChildren<Plot*>()) {
        if (!plot->pictureSize().isEmpty() && plot->isVisible()) {
            plots_->addAction(plainMenuText(plot->title()) + "…", this, [this, plot] { exportPlot(plot); });
        }
    }
    plots_->setEnabled(!plots_->isEmpty());
}

void ExportMenu::exportPlot(Plot* plot) {
    save(workspace_.currentPage()->objectName() + ".png", {"PNG (*.png)", "SVG (*.svg)", "PDF (*.pdf)"},
         [plot](const QString& suffix) { return [bytes = plot->picture(suffix)] { return bytes; }; });
}

}  // namespace stagescope
