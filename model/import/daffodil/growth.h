// Decides whether two profiles are dumps of one process.
#pragma once

#include <map>

#include "model/import/daffodil/part.h"

namespace stagescope::daffodil {

/// Tells a later dump of a process from another worker that shares its stage, host, pid and start time.
class Growth {
public:
    /// Whether `later` could be `earlier` and then some more work: no count fell, and a row whose calls are
    /// equal has equal seconds. Both parts must outlive this object.
    bool isPossible(const Part& earlier, const Part& later);

private:
    struct Work {
        Count count = 0;
        double seconds = 0;
    };
    using WorkByRow = NameKeyMap<Work>;

    /// Long names are shortened, so one file may repeat a row's key; those rows are added up.
    template <class Row>
    const WorkByRow& workOf(const std::vector<Row>& rows);

    template <class Row>
    bool hasGrown(const std::vector<Row>& earlier, const std::vector<Row>& later);

    std::map<const void*, WorkByRow> sections_;
};

}  // namespace stagescope::daffodil
