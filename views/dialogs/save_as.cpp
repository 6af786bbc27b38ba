#include "views/dialogs/save_as.h"

#include <QFileDialog>
#include <QSettings>

#include "model/base/problem.h"
#include "views/session/job.h"
#include "views/widgets/plain_text.h"

namespace stagescope {
namespace {

QString suffixOfKind(const QString& kind) {
    return kind.section("*.", 1).chopped(1);
}

/// Lives until the file is saved or the user gives up.
class SaveDialog : public QFileDialog {
public:
    using QFileDialog::QFileDialog;
    Job job;
};

}  // namespace

void saveAs(QWidget* parent, const std::vector<Path>& inputs, const QString& suggestedName,
            const QStringList& kinds,
            const std::function<std::function<std::string()>(const QString& suffix)>& content,
            const std::function<void(const QString& file)>& saved) {
    auto* dialog =
        new SaveDialog(parent, "Export", QSettings().value("exportFolder", QDir::currentPath()).toString());
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(kinds);
    dialog->setDefaultSuffix(suffixOfKind(kinds.front()));
    dialog->selectFile(suggestedName);
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                     [dialog](const QString& kind) { dialog->setDefaultSuffix(suffixOfKind(kind)); });
    QObject::connect(dialog, &QDialog::rejected, dialog, &QObject::deleteLater);
    QObject::connect(dialog, &QFileDialog::fileSelected, dialog, [=](const QString& file) {
        QSettings().setValue("exportFolder", QFileInfo(file).absolutePath());
        // The name that was typed decides the format, if it is one of those on offer.
        QString suffix = QFileInfo(file).suffix().toLower();
        if (kinds.filter("*." + suffix + ")").isEmpty()) suffix = dialog->defaultSuffix();
        const auto failed = [=](const QString& sentence) {
            showError(parent, "Nothing was exported", sentence);
            dialog->deleteLater();
        };
        try {
            dialog->job.start(
                [=, make = content(suffix)](Progress&) {
                    saveFiles({{file.toStdString(), make()}}, inputs);
                    return file;
                },
                [=](const QString& written) {
                    dialog->deleteLater();
                    saved(written);
                },
                failed);
        } catch (const Failure& failure) {
            failed(failure.what());
        }
    });
    dialog->open();
}

}  // namespace stagescope
