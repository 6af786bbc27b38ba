#include "app/window/workspace.h"

#include <QBoxLayout>
#include <QScopedValueRollback>
#include <QTabBar>

#include "app/window/sidebar.h"
#include "model/queries/overview.h"
#include "views/pages/page_list.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

Workspace::Workspace(Session& session)
    : session_(session), sidebar_(new Sidebar), tabs_(new QTabBar), stack_(new QStackedWidget) {
    for (const PageKind& kind : allPages()) stack_->addWidget(pages_.emplace_back(kind.make(session, kind)));
    tabs_->setObjectName("tabs");
    tabs_->setAccessibleName("Pages of this entry");
    tabs_->setDocumentMode(true);
    tabs_->setExpanding(false);
    auto* right = new QVBoxLayout;
    right->setSpacing(0);
    right->addWidget(tabs_);
    right->addWidget(stack_, 1);
    auto* rule = new QFrame;
    rule->setFrameStyle(QFrame::VLine | QFrame::Sunken);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(sidebar_);
    layout->addWidget(rule);
    layout->addLayout(right, 1);
    addAction("Next page", Qt::CTRL | Qt::Key_Tab, this, [this] { showNeighbour(1); });
    addAction("Previous page", Qt::CTRL | Qt::SHIFT | Qt::Key_Tab, this, [this] { showNeighbour(-1); });
    connect(sidebar_, &Sidebar::entryChosen, this, &Workspace::showEntry);
    connect(
        tabs_, &QTabBar::currentChanged, this, [this](int tab) { showPage(tabs_->tabData(tab).toString()); },
        Qt::QueuedConnection);
    connect(stack_, &QStackedWidget::currentChanged, this, &Workspace::markCurrentPage);
    showPagesOfRun();
    here_.page = currentPage();
    connect(&session, &Session::runChanged, this, [this] {
        showPagesOfRun();
        const QString wanted = session_.request().page;
        Page* first = findPage(wanted);
        for (const char* usual : {"diff", "overview", "record"}) first = first ? first : findPage(usual);
        visit({first, session_.selection().stage});
        if (!wanted.isEmpty() && !findPage(wanted))
            emit session_.failed(QString("This run has nothing for the page '%1'.").arg(wanted));
        back_.clear();
        forward_.clear();
        emit moved();
    });
    connect(&session, &Session::scopeChanged, this, &Workspace::showPagesOfRun);
    connect(&session, &Session::linkFollowed, this, &Workspace::follow);
    connect(&session, &Session::selectionChanged, this, &Workspace::noteMove);
    connect(stack_, &QStackedWidget::currentChanged, this, &Workspace::noteMove);
}

std::vector<Page*> Workspace::pagesOfRun() const {
    std::vector<Page*> pages;
    std::ranges::copy_if(pages_, std::back_inserter(pages), &Page::applies);
    return pages;
}

void Workspace::markCurrentPage() {
    const QString& entry = currentPage()->kind().entry;
    lastOfEntry_[entry] = currentPage();
    sidebar_->markEntry(entry);
    const QSignalBlocker quiet(tabs_);
    while (tabs_->count() > 0) tabs_->removeTab(0);
    for (const Page* page : pagesOfRun()) {
        if (page->kind().entry != entry) continue;
        tabs_->setTabData(tabs_->addTab(page->title()), page->objectName());
        if (page == currentPage()) tabs_->setCurrentIndex(tabs_->count() - 1);
    }
    tabs_->setVisible(tabs_->count() > 1);
}

void Workspace::showEntry(const QString& entry) {
    const std::vector<Page*> pages = pagesOfRun();
    const auto first = std::ranges::find(pages, entry, [](const Page* page) { return page->kind().entry; });
    if (first == pages.end()) return;
    const bool keepsKeyboard = sidebar_->hasFocus();
    showPage(
        (lastOfEntry_[entry] && lastOfEntry_[entry]->applies() ? lastOfEntry_[entry] : *first)->objectName());
    if (keepsKeyboard) sidebar_->setFocus();
}

void Workspace::showNeighbour(int step) {
    const std::vector<Page*> pages = pagesOfRun();
    const auto place = std::ranges::find(pages, currentPage()) - pages.begin();
    showPage(pages[(place + step + std::ssize(pages)) % std::ssize(pages)]->objectName());
}

void Workspace::showPagesOfRun() {
    std::vector<const PageKind*> kinds;
    for (const Page* page : pagesOfRun()) kinds.push_back(&page->kind());
    sidebar_->showEntriesOf(kinds);
    if (!currentPage()->applies()) showPage(session_.scope() ? "overview" : "record");
    markCurrentPage();
    for (auto* places : {&back_, &forward_})
        std::erase_if(*places, [](const Place& place) { return !place.page->applies(); });
}

Page* Workspace::findPage(const QString& name) const {
    const auto page = std::ranges::find(pages_, name, &Page::objectName);
    return page != pages_.end() && (*page)->applies() ? *page : nullptr;
}

bool Workspace::showPage(const QString& name) {
    Page* page = findPage(name);
    if (!page) return false;
    stack_->setCurrentWidget(page);
    page->setFocus();
    return true;
}

void Workspace::follow(const std::string& view, const std::string& key) {
    Place target{findPage(qtText(view)), session_.selection().stage};
    if (view == "stages") {
        // A stage narrows the page that the user is on; from the summary it opens the stage's costs.
        Page* costliest = findPage(qtText(firstPageOf(*session_.scope()->run)));
        target.page = currentPage()->objectName() == "overview" ? costliest : currentPage();
        target.stage = key;
    } else if (!key.empty()) {
        target.key = key;
        // A page that ignores the stage selector has rows from any stage.
        if (!currentPage()->followsStageSelector()) target.stage.reset();
    }
    if (!target.page) return;
    back_.push_back(placeLeft());
    forward_.clear();
    visit(target);
}

Workspace::Place Workspace::placeLeft() const {
    Place place = here_;
    place.key = place.page->currentKey();
    return place;
}

void Workspace::noteMove() {
    if (visiting_ || (currentPage() == here_.page && session_.selection().stage == here_.stage)) return;
    back_.push_back(placeLeft());
    forward_.clear();
    here_ = {currentPage(), session_.selection().stage};
    emit moved();
}

void Workspace::goBack() {
    step(back_, forward_);
}

void Workspace::goForward() {
    step(forward_, back_);
}

void Workspace::step(std::vector<Place>& from, std::vector<Place>& to) {
    if (from.empty()) return;
    to.push_back(placeLeft());
    const Place place = from.back();
    from.pop_back();
    visit(place);
}

void Workspace::visit(const Place& place) {
    const QScopedValueRollback guard(visiting_, true);
    here_ = place;
    session_.selectStage(place.stage);
    stack_->setCurrentWidget(place.page);
    if (place.key) place.page->reveal(*place.key);
    place.page->setFocus();
    emit moved();
}

}  // namespace stagescope
