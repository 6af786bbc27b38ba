// Sorts events by a field, which is read again from the traces.
#include <cmath>
#include <numeric>

#include "model/base/names.h"
#include "model/base/thread_pool.h"
#include "model/io/events.h"

namespace stagescope::io {
namespace {

struct Keyed {
    double key;  // NaN if the event lacks the field
    EventPlace place;
};

/// Replaces the ids of texts by their places in the alphabet.
void rankTexts(std::vector<Keyed>& events, const Names& texts) {
    std::vector<std::size_t> order(texts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t id) { return texts[static_cast<NameId>(id)]; });
    std::vector<double> ranks(order.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = static_cast<double>(rank);
    for (Keyed& event : events) {
        if (!std::isnan(event.key)) event.key = ranks[static_cast<std::size_t>(event.key)];
    }
}

}  // namespace

void sortEvents(const Traces& traces, std::vector<EventPlace>& places, const Sort& sort, std::int64_t origin,
                Progress& progress) {
    constexpr std::size_t batch = 100'000;
    if (!sort.column) return;
    const bool isText = eventsTable({}, {}, 0).columns()[*sort.column].isText();
    std::vector<Keyed> events(places.size());
    Names texts;
    std::mutex textsLock;
    progress.expect(places.size());
    ThreadPool::shared().forEach((places.size() + batch - 1) / batch, [&](std::size_t number) {
        progress.advance(0);
        const std::size_t first = number * batch;
        const Table rows = eventsTable(
            traces, std::span(places).subspan(first, std::min(batch, places.size() - first)), origin);
        const std::lock_guard lock(textsLock);
        for (RowIndex row = 0; row < rows.rowCount(); ++row) {
            const Cell& cell = rows.at(row, *sort.column);
            const bool isLacking = isText ? textOf(cell).empty() : isAbsent(cell);
            double key = NAN;
            if (!isLacking) key = isText ? static_cast<double>(texts.intern(textOf(cell))) : numberOf(cell);
            events[first + row] = {key, places[first + row]};
        }
        progress.advance(rows.rowCount());
    });
    if (isText) rankTexts(events, texts);
    std::ranges::sort(events, {}, [&](const Keyed& event) {
        const double key = sort.descending ? -event.key : event.key;
        return std::pair(std::isnan(key) ? INFINITY : key, event.place);
    });
    std::ranges::transform(events, places.begin(), &Keyed::place);
}

}  // namespace stagescope::io
