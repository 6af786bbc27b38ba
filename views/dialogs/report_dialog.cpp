#include "views/dialogs/report_dialog.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPointer>
#include <QPushButton>
#include <QRadioButton>
#include <QScrollBar>
#include <QSpinBox>
#include <QTextBrowser>
#include <QTextTable>

#include "model/report/run_report.h"
#include "views/dialogs/save_as.h"
#include "views/widgets/theme.h"

namespace stagescope {

namespace {

QTextBrowser* makeMarkdownPreview() {
    auto* preview = new QTextBrowser;
    preview->setOpenLinks(false);
    preview->setAccessibleName("Preview");
    return preview;
}

void showMarkdown(QTextBrowser* preview, const QString& markdown) {
    // Laying out rich text is slow and has to happen on the UI thread.
    constexpr qsizetype mostShown = 60'000;
    const int scroll = preview->verticalScrollBar()->value();
    // Filled before it is shown, or it would be laid out again for every cell.
    auto* document = new QTextDocument(preview);
    document->setMarkdown(markdown.size() <= mostShown
                              ? markdown
                              : markdown.left(markdown.lastIndexOf('\n', mostShown)) +
                                    "\n\n*The preview ends here. The file will be whole.*");
    for (QTextFrame* frame : document->rootFrame()->childFrames()) {
        auto* table = qobject_cast<QTextTable*>(frame);
        if (!table) continue;
        QTextTableFormat format = table->format();
        format.setBorderCollapse(true);
        format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
        format.setBorderBrush(theme::faded(preview->palette().color(QPalette::PlaceholderText), 0.4));
        format.setCellPadding(3);
        format.setCellSpacing(0);
        format.setBottomMargin(12);
        table->setFormat(format);
    }
    const QPointer<QTextDocument> previous = preview->document();
    preview->setDocument(document);
    delete previous;
    preview->verticalScrollBar()->setValue(scroll);
}

}  // namespace

ReportDialog::ReportDialog(ScopePtr scope, std::vector<Path> inputs, QWidget* parent)
    : QDialog(parent),
      scope_(std::move(scope)),
      inputs_(std::move(inputs)),
      selectionOnly_(new QRadioButton("Only the current s&tage and ticked processes")),
      rows_(new QSpinBox),
      comparison_(new QCheckBox("Add the stage co&mparison")),
      preview_(makeMarkdownPreview()) {
    setWindowTitle("Export the report");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(parent->window()->size() * 0.88);
    auto* wholeRun = new QRadioButton("The &whole run");
    wholeRun->setChecked(true);
    selectionOnly_->setObjectName("selectionOnly");
    selectionOnly_->setEnabled(scope_->selection != Selection());
    rows_->setRange(1, 1'000'000);
    rows_->setValue(static_cast<int>(ReportOptions().top));
    rows_->setAccessibleName("Rows in each table");
    auto* rowsLabel = new QLabel("&Rows in each table:");
    rowsLabel->setBuddy(rows_);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Save)->setText("&Save…");

    auto* options = new QHBoxLayout;
    options->addWidget(wholeRun);
    options->addWidget(selectionOnly_);
    options->addStretch();
    options->addWidget(rowsLabel);
    options->addWidget(rows_);
    options->addSpacing(12);
    options->addWidget(comparison_);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(options);
    layout->addWidget(preview_);
    layout->addWidget(buttons);

    connect(selectionOnly_, &QRadioButton::toggled, this, &ReportDialog::preview);
    connect(rows_, &QSpinBox::valueChanged, this, &ReportDialog::preview);
    connect(comparison_, &QCheckBox::toggled, this, &ReportDialog::preview);
    connect(buttons, &QDialogButtonBox::accepted, this, &ReportDialog::save);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    preview();
}

std::function<std::string()> ReportDialog::report() const {
    const ReportOptions options{static_cast<std::size_t>(rows_->value()), comparison_->isChecked()};
    const bool asItIs = selectionOnly_->isChecked() || scope_->selection == Selection();
    return [scope = scope_, options, asItIs] {
        return reportFile(asItIs ? *scope : Scope::of(scope->run), options);
    };
}

void ReportDialog::preview() {
    job_.start([make = report()](Progress&) { return QString::fromStdString(make()); },
               [this](const QString& markdown) { showMarkdown(preview_, markdown); },
               [this](const QString& sentence) { preview_->setPlainText(sentence); });
}

void ReportDialog::save() {
    saveAs(
        this, inputs_, "report.md", {"Markdown (*.md)"}, [this](const QString&) { return report(); },
        [this](const QString& file) {
            emit saved(file);
            accept();
        });
}

}  // namespace stagescope
