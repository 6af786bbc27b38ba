#include "app/window/workspace.h"

#include <QScopedValueRollback>
#include <QTabBar>

#include "model/queries/overview.h"
#include "views/pages/page_list.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

Workspace::Workspace(Session& session) : session_(session) {
    setDocumentMode(true);
    tabBar()->setAccessibleName("Pages");
    for (const PageKind& kind : allPages()) addTab(kind.make(session, kind), kind.title);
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
    connect(this, &QTabWidget::currentChanged, this, &Workspace::noteMove);
}

void Workspace::showPagesOfRun() {
    const bool stranded = !currentPage()->applies();
    for (int i = 0; i < count(); ++i) {
        if (isTabVisible(i) != pageAt(i)->applies()) setTabVisible(i, pageAt(i)->applies());
    }
    if (stranded) showPage(session_.scope() ? "overview" : "record");
    for (auto* places : {&back_, &forward_})
        std::erase_if(*places, [](const Place& place) { return !place.page->applies(); });
}

Page* Workspace::findPage(const QString& name) const {
    for (int i = 0; i < count(); ++i) {
        if (pageAt(i)->objectName() == name && isTabVisible(i)) return pageAt(i);
    }
    return nullptr;
}

bool Workspace::showPage(const QString& name) {
    Page* page = findPage(name);
    if (!page) return false;
    setCurrentWidget(page);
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
    setCurrentWidget(place.page);
    if (place.key) place.page->reveal(*place.key);
    place.page->setFocus();
    emit moved();
}

}  // namespace stagescope
