#include "views/pages/processes_page.h"

#include <QPushButton>
#include <QSplitter>

#include "model/queries/overview.h"
#include "views/plot/time/run_tracks.h"

namespace stagescope {

ProcessesPage::ProcessesPage(Session& session, const PageKind& kind)
    : Page(session, kind),
      schedule_(new TimeChart("schedule", "When they ran")),
      costliest_(makeLinkTable("costliest", "What the selected one spent most on")) {
    makeMainTable("Processes: untick one to take it out of every page")->setFitsRows();
    setDetails({costliest_});
    setBody(split(Qt::Vertical,
                  {{mainTable(), 1}, {split(Qt::Horizontal, {{schedule_, 3}, {costliest_, 2}}), 1}}));
    connect(schedule_, &TimeChart::barClicked, this,
            [this](const std::string& /*stage*/, const std::string& process) { reveal(process); });
    for (const bool ticked : {true, false}) {
        auto* button = new QPushButton(ticked ? "&Tick all shown" : "&Untick all shown");
        button->setObjectName(ticked ? "tickAll" : "untickAll");
        connect(button, &QPushButton::clicked, this, [this, ticked] { tickShown(ticked); });
        mainTable()->addControl(button);
    }
    QPushButton* events = makeEventsButton([](const std::string& key) { return io::Focus{.process = key}; });
    mainTable()->addControl(events);
    connect(&session, &Session::scopeChanged, this, [events, &session] {
        events->setVisible(session.scope() && session.scope()->run->has(topics::io));
    });
    connect(mainTable()->model(), &TableModel::tickToggled, this, &ProcessesPage::toggle);
    connect(&session, &Session::selectionChanged, this,
            [this, &session] { mainTable()->model()->setUnticked(session.selection().unticked); });
}

void ProcessesPage::fill() {
    mainTable()->load(ofView("processes"));
    schedule_->load([scope = session().scope()](Progress&) { return scheduleTracks(*scope); },
                    "No ticked process has a known start.");
}

void ProcessesPage::fillDetails(const std::string& key) {
    schedule_->markProcess(key);
    costliest_->load([scope = session().scope(), key] { return costliestOfProcess(*scope, key); });
}

void ProcessesPage::toggle(const std::string& key) {
    const Selection& selection = session().selection();
    session().setUnticked(
        withTicks(*session().scope()->run, selection.unticked, {key}, selection.unticked.contains(key)));
}

void ProcessesPage::tickShown(bool ticked) {
    const Arrangement& arrangement = mainTable()->arrangement();
    if (!arrangement.table) return;
    KeySet keys;
    for (const RowIndex row : *arrangement.shown) keys.emplace(arrangement.table->key(row));
    session().setUnticked(withTicks(*session().scope()->run, session().selection().unticked, keys, ticked));
}

}  // namespace stagescope
