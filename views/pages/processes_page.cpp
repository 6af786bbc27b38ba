#include "views/pages/processes_page.h"

#include <QPushButton>

namespace stagescope {

ProcessesPage::ProcessesPage(Session& session, const PageKind& kind) : Page(session, kind) {
    setBody(makeMainTable("Processes: untick one to take it out of every page"));
    for (const bool ticked : {true, false}) {
        auto* button = new QPushButton(ticked ? "&Tick all shown" : "&Untick all shown");
        button->setObjectName(ticked ? "tickAll" : "untickAll");
        connect(button, &QPushButton::clicked, this, [this, ticked] { tickShown(ticked); });
        mainTable()->addControl(button);
    }
    QPushButton* events =
        makeEventsButton([](const std::string& key) { return dftracer::Focus{.process = key}; });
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
