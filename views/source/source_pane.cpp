#include "views/source/source_pane.h"

#include <QFileDialog>
#include <QGuiApplication>
#include <QLabel>
#include <QLayout>
#include <QMenu>
#include <QToolButton>

#include "model/advice/advice_views.h"
#include "model/queries/recordings/memory.h"
#include "model/source/locate.h"
#include "views/session/session.h"
#include "views/source/code_listing.h"
#include "views/source/editor.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

namespace {

QString headingFor(bool ofBaseline) {
    return ofBaseline ? "Baseline source: " : "Source: ";
}

}  // namespace

SourcePane::SourcePane(Session& session, Margin margin)
    : Pane("source", "Source"),
      session_(session),
      code_(new CodeListing),
      note_(plainLabel()),
      margin_(margin) {
    setContent(code_);
    note_->setWordWrap(true);
    note_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
    layout()->addWidget(note_);
    stepBack_ = addButton("stepBack", "Step back", "Go back to the line that you stepped in from",
                          Qt::SHIFT | Qt::Key_F11, [this] { stepBack(); });
    stepIn_ =
        addButton("stepIn", "Step in", "Go to the function that this line calls; or double-click the line",
                  Qt::Key_F11, [this] { stepIn(); });
    connect(code_, &CodeListing::cursorPositionChanged, this, &SourcePane::enableSteps);
    code_->onDoubleClick = [this] { stepIn(); };
    codeButtons_ << addButton("previousHotLine", "▲", "Previous hot line", Qt::SHIFT | Qt::Key_F8,
                              [this] { stepToHotLine(-1); })
                 << addButton("nextHotLine", "▼", "Next hot line, by falling time", Qt::Key_F8,
                              [this] { stepToHotLine(1); })
                 << addButton("openInEditor", "Edit", "Open this line in your editor", Qt::Key_F4,
                              [this] { openInEditor(this, listing_.source->file, code_->currentLine()); });
    locate_ = addButton("locate", "Locate…", "Say which file this module is", Qt::CTRL | Qt::Key_L,
                        [this] { offerFiles(); });
    SourcePane::clear({});

    // Coming back from the editor is when the file is likely to have changed.
    connect(qApp, &QGuiApplication::applicationStateChanged, this, [this](Qt::ApplicationState state) {
        if (state == Qt::ApplicationActive && isVisible() && !site_.empty()) load(site_);
    });
    connect(&session, &Session::runChanged, this, [this] { clear({}); });
}

QToolButton* SourcePane::addButton(const QString& name, const QString& text, const QString& tip,
                                   const QKeySequence& keys, const std::function<void()>& act) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(text);
    button->setAccessibleName(tip);
    button->setToolTip(QString("%1 (%2)").arg(tip, keys.toString()));
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::NoFocus);
    button->setMaximumHeight(fontMetrics().height() + 6);
    connect(button, &QToolButton::clicked, this, act);
    addAction(tip, keys, button, [button] {
        if (button->isVisible()) button->click();
    });
    addControl(button);
    return button;
}

void SourcePane::showSite(const std::string& site, bool ofBaseline) {
    ofBaseline_ = ofBaseline;
    trail_.clear();
    load(site);
}

void SourcePane::showSiteIfKnown(std::string_view site) {
    if (site.empty()) return clear("The profile does not say where this code is.");
    showSite(std::string(site));
}

void SourcePane::load(const std::string& site, std::optional<int> line) {
    site_ = site;
    job_.start(
        [site, ofBaseline = ofBaseline_, margin = margin_, stage = stageOfPeak_, scope = session_.scope(),
         sources = session_.sources(), diff = session_.diff(), findings = session_.advice()](Progress&) {
            std::map<int, QString> marks;
            if (ofBaseline) {
                const RunDiff both = diff();
                return std::pair(listingOf(*both.sourcesBefore, both.before, site), marks);
            }
            const Scope shown = margin == Margin::Memory ? scopeOfPeak(*scope, stage)
                                : margin == Margin::Time ? *scope
                                                         : scope->withoutInterval();
            const Listing listing = listingOf(*sources, shown, site, margin);
            for (const auto& [marked, gist] : advice::marksIn(*listing.source, findings()))
                marks[marked] = qtText(gist);
            return std::pair(listing, marks);
        },
        [this, line](auto marked) {
            if (line) {
                const auto& syntax = marked.first.source->syntax;
                marked.first.line = line;
                marked.first.function = syntax ? syntax->functionAt(*line) : "";
            }
            present(marked.first);
            enableSteps();
            code_->setMarks(marked.second);
        },
        [this](const QString& sentence) { clear(sentence); });
}

void SourcePane::clear(const QString& reason) {
    job_.cancel();
    site_.clear();
    setTitle("Source");
    showWhyEmpty(reason);
    note_->hide();
    trail_.clear();
    for (QToolButton* button : {locate_, stepIn_, stepBack_}) button->hide();
    for (QToolButton* button : codeButtons_) button->hide();
}

void SourcePane::present(const Listing& listing) {
    listing_ = listing;
    const SourceFile& source = *listing.source;
    locate_->setVisible(!ofBaseline_ && source.match != SourceFile::Match::Verified &&
                        namesAFile(source.module));
    note_->setVisible(source.hasText());
    for (QToolButton* button : codeButtons_) button->setVisible(source.hasText());
    if (!source.hasText()) {
        setTitle(headingFor(ofBaseline_) + qtText(site_));
        showWhyEmpty(
            qtText(source.note) +
            (locate_->isHidden() ? "" : " Use Locate to say which it is; the answer is remembered."));
        return;
    }
    showPlace(listing.line, listing.function);

    const bool sure =
        source.match == SourceFile::Match::Verified || source.match == SourceFile::Match::Unverified;
    note_->setText((sure ? "" : "⚠ ") + qtText(source.note) +
                   (listing.line ? "" : " The selected line is one of those edited."));
    note_->setToolTip(plainToolTip(qtText(source.file.native())));
    note_->setForegroundRole(sure ? QPalette::PlaceholderText : QPalette::WindowText);
    showContent();
    layout()->activate();
    code_->setListing(listing);
}

void SourcePane::showPlace(std::optional<int> line, const std::string& function) {
    QString place = qtText(listing_.source->file.filename().native());
    if (line) place += ":" + QString::number(*line);
    if (!function.empty()) place += " in " + qtText(function);
    setTitle(headingFor(ofBaseline_) + place);
}

void SourcePane::stepToHotLine(int step) {
    const std::vector<int>& lines = listing_.hotLines;
    if (lines.empty()) return;
    const auto place = std::find(lines.begin(), lines.end(), code_->currentLine());
    code_->goToLine(place == lines.end()
                        ? lines.front()
                        : lines[(place - lines.begin() + step + std::ssize(lines)) % std::ssize(lines)]);
    const auto& syntax = listing_.source->syntax;
    showPlace(code_->currentLine(), syntax ? syntax->functionAt(code_->currentLine()) : "");
}

void SourcePane::enableSteps() {
    stepIn_->setVisible(!site_.empty() && !listing_.callees.empty());
    stepIn_->setEnabled(listing_.callees.contains(code_->currentLine()));
    stepBack_->setVisible(!trail_.empty());
}

void SourcePane::stepIn() {
    const auto found = listing_.callees.find(code_->currentLine());
    if (found == listing_.callees.end()) return;
    const auto enter = [this, from = Step{site_, found->first}](const std::string& site) {
        trail_.push_back(from);
        load(site);
    };
    if (found->second.size() == 1) return enter(found->second.front().site);
    auto* menu = new QMenu(this);
    menu->setObjectName("callees");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const Listing::Callee& callee : found->second)
        menu->addAction(plainMenuText(qtText(callee.function + ", at " + callee.site)), this,
                        [enter, site = callee.site] { enter(site); });
    menu->setActiveAction(menu->actions().front());
    menu->popup(code_->viewport()->mapToGlobal(code_->cursorRect().bottomLeft()));
}

void SourcePane::stepBack() {
    if (trail_.empty()) return;
    const Step step = trail_.back();
    trail_.pop_back();
    load(step.site, step.line);
}

void SourcePane::offerFiles() {
    const SourceFilePtr source = listing_.source;
    if (source->candidates.empty()) return askForFile();
    auto* menu = new QMenu(this);
    menu->setObjectName("candidates");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const Path& file : source->candidates) {
        menu->addAction(plainMenuText(qtText(file.native())), this,
                        [=, this] { session_.chooseSource(source->module, file); });
    }
    menu->addAction("Another file…", this, &SourcePane::askForFile);
    menu->popup(locate_->mapToGlobal(locate_->rect().bottomLeft()));
}

void SourcePane::askForFile() {
    const std::string module = listing_.source->module;
    auto* dialog = new QFileDialog(this, "The file of " + qtText(module),
                                   qtText(session_.scope()->run->folder().parent_path().native()),
                                   "Python (*.py);;All files (*)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this,
            [this, module](const QString& file) { session_.chooseSource(module, file.toStdString()); });
    dialog->open();
}

}  // namespace stagescope
