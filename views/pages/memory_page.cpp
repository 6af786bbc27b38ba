#include "views/pages/memory_page.h"

#include <QApplication>
#include <QSplitter>

#include "views/plot/time/run_tracks.h"

namespace stagescope {

MemoryPage::MemoryPage(Session& session, const PageKind& kind)
    : Page(session, kind),
      resident_(new TimeChart("resident", "Resident memory of each process (sampled)")),
      raised_(new TablePanel(session, "raised", "Lines that raised a stage's peak")),
      source_(new SourcePane(session, Margin::Memory)),
      leading_(raised_) {
    makeMainTable("Tables alive at a stage's peak");
    followFilter(raised_);
    setFocusProxy(raised_);
    setBody(
        split(Qt::Vertical,
              {{split(Qt::Horizontal, {{resident_, 1}, {raised_, 1}}), 6}, {mainTable(), 5}, {source_, 6}}));
    for (const TablePanel* table : {mainTable(), raised_}) {
        connect(table, &TablePanel::currentChanged, this, [this, table] {
            if (table == leading_) showSourceOf(*table);
        });
        connect(qApp, &QApplication::focusChanged, this, [this, table](QWidget* /*old*/, QWidget* now) {
            if (table->isAncestorOf(now) && std::exchange(leading_, table) != table) showSourceOf(*table);
        });
    }
}

void MemoryPage::fill() {
    const std::size_t bins = binsForWidth(width());
    resident_->load([scope = session().scope(), bins](Progress&) { return memoryTracks(*scope, bins); },
                    "No memory was sampled.");
    raised_->load(ofView("peak"));
    mainTable()->load(ofView("memory"));
}

void MemoryPage::showSourceOf(const TablePanel& table) {
    const auto key = table.currentKey();
    if (!key || !session().scope()) return source_->clear("No row is selected.");
    source_->setStageOfPeak(std::string(textOf(table.arrangement().table->at(*table.currentRow(), "stage"))));
    source_->showSite(std::string(keyNames(*key).front()));
}

}  // namespace stagescope
