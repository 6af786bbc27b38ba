// Costs by call path: the form that the figures of every kind of input can take.
#pragma once

#include <limits>
#include <map>
#include <string>

#include "model/base/names.h"

namespace stagescope {

class Costs {
public:
    using Id = std::uint32_t;
    static constexpr Id none = std::numeric_limits<Id>::max();

    enum class FrameKind { OwnCode, Library, TableMethod, Collector };

    /// A place in a function. What is not known of it is empty, or 0.
    struct Frame {
        std::string_view module, function, file;
        int line = 0;
        FrameKind kind = FrameKind::OwnCode;
        int firstLine = 0;    // of its function, which tells that from others of its name
        int firstColumn = 0;  // of the code of a lambda or a comprehension, from 1

        /// "module:line", or the module alone.
        [[nodiscard]] std::string site() const;

        /// Whether it is in the part of Python that finds and runs modules.
        [[nodiscard]] bool isImportMachinery() const {
            return module.find("importlib._bootstrap") != std::string_view::npos;
        }

        /// Whether it is a lambda or a comprehension, and so a part of the line that holds it.
        [[nodiscard]] bool isNameless() const { return function.ends_with('>') && function != "<module>"; }
    };

    /// A frame, reached through its callers. A caller's id is always the smaller.
    struct CallPath {
        Id caller = none;
        Id frame = 0;
    };

    /// The tables that were made at the end of a path.
    struct TableOrigin {
        Id path = 0;
        std::string_view how;
        std::int64_t tables = 0;
    };

    // These two give the same id for the same arguments.
    Id frameId(const Frame& frame);
    Id pathId(Id caller, Id frame);

    /// The amount was spent in the path's last frame itself.
    void add(const std::string& metric, Id path, double amount);
    void addTables(const TableOrigin& origin);
    void addAll(const Costs& other);

    /// Without their amounts. The result gives, at each path of `other`, its id here.
    std::vector<Id> addPathsOf(const Costs& other);

    [[nodiscard]] const std::vector<Frame>& frames() const { return frames_; }
    [[nodiscard]] const std::vector<CallPath>& paths() const { return paths_; }
    [[nodiscard]] const std::vector<TableOrigin>& origins() const { return origins_; }
    [[nodiscard]] const Frame& frameOf(Id path) const { return frames_[paths_[path].frame]; }

    /// For each path, its own amount; none where the metric says nothing of it.
    using Amounts = std::vector<std::optional<double>>;
    [[nodiscard]] Amounts ownAmounts(const std::string& metric) const;

    /// To add many amounts without looking up the metric for each. Add no path meanwhile.
    Amounts& amountsToAddTo(const std::string& metric);

    /// As ownAmounts(), with those of all that each path calls.
    [[nodiscard]] Amounts wholeAmounts(const std::string& metric) const;

    /// None if the metric says nothing of any path.
    [[nodiscard]] std::optional<double> total(const std::string& metric) const;

private:
    Names names_;
    std::vector<Frame> frames_;
    std::vector<CallPath> paths_;
    std::vector<TableOrigin> origins_;
    IdKeyMap<Id> frameIds_, pathIds_;
    std::map<std::string, Amounts> amounts_;
};

/// Exact figures that a recording gives to the paths which end in a table method.
namespace tableCallCosts {
inline const std::string calls = "table_calls", rows = "table_rows", seconds = "table_call_seconds",
                         rowsScanned = "rows_scanned";
}  // namespace tableCallCosts

/// Adds a known amount to a sum, which is unknown until then.
inline void addTo(std::optional<double>& sum, const std::optional<double>& amount) {
    if (amount) sum = sum.value_or(0) + *amount;
}

}  // namespace stagescope
