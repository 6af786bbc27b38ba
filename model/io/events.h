// Lists single events, for the Events page.
#pragma once

#include "model/io/traces.h"
#include "model/table/table.h"

namespace stagescope::io {

/// Where an event is stored. Lists of these stand in for events, whose text is fetched only to be shown.
struct EventPlace {
    std::uint32_t slice = 0;
    std::uint32_t line = 0;

    auto operator<=>(const EventPlace&) const = default;
};

/// The events in the focus and the traces' interval that match the query, in the order stored. With no
/// focus, interval or unticked process, that includes metadata. Throws QueryError, Failure and Cancelled.
std::vector<EventPlace> findEvents(const Traces& traces, const Focus& focus, std::string_view query,
                                   Progress& progress);

/// A row for each place, read through the index. `origin` is the time shown as 0.
Table eventsTable(const Traces& traces, std::span<const EventPlace> places, std::int64_t origin);

/// Orders the places by a column of eventsTable(). Events that lack the field come last, and ties stay as
/// stored. Throws Failure and Cancelled.
void sortEvents(const Traces& traces, std::vector<EventPlace>& places, const Sort& sort, std::int64_t origin,
                Progress& progress);

/// Every field of one event, with the names behind its hashes.
Table eventFields(const Traces& traces, EventPlace place);

}  // namespace stagescope::io
