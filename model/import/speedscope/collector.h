// Gathers the stacks of a sampler's file, whatever its format.
#pragma once

#include "model/import/speedscope/frames.h"
#include "model/run/stack_figures.h"

namespace stagescope::speedscope {

inline constexpr std::size_t deepestStack = 4096;

struct Content {
    std::vector<ProcessStacks> processes;
    std::map<std::string, bool> isSampled;  // for each metric that it has
    bool isOurExport = false;
    bool lacksShortCalls = false;
    bool mixesLibrariesWithOwnCode = false;
};

/// The stacks of one process while they are read, in terms of the file's frames.
struct Draft {
    ProcessStacks process;
    /// A frame is its place in the file's list, or none for an empty stack.
    std::vector<Costs::CallPath> paths;
    IdKeyMap<Costs::Id> ids;
    std::map<std::string, std::map<Costs::Id, double>> amounts;  // by metric and path
    bool hasClock = true;

    Costs::Id below(Costs::Id caller, Costs::Id frame);
};

class Collector {
public:
    Costs::Id addFrame(FileFrame frame);

    /// For a format that spells out each frame. `parse` is called only for a new text.
    Costs::Id frameOf(std::string_view text, FileFrame (*parse)(std::string_view));

    Draft& draftOf(const std::string& stage, std::optional<std::int64_t> pid = {});
    Costs::Id enter(Draft& draft, Costs::Id caller, Costs::Id frame);

    /// False past a limit that keeps every sum finite, and a sum of bytes within an integer.
    [[nodiscard]] bool spend(Draft& draft, const Metric& metric, Costs::Id path, double amount);

    /// With `hasOnlyFirstLines`, functions of one name are numbered.
    Content finish(bool hasOnlyFirstLines = false) &&;

    Content content;
    std::vector<FileFrame> frames;

private:
    [[nodiscard]] ProcessStacks finished(const Draft& draft) const;

    std::vector<bool> isLabel_, isOwnCode_;
    std::map<std::string, Costs::Id, std::less<>> framesByText_;
    std::optional<std::size_t> script_;
    std::map<std::pair<std::string, std::optional<std::int64_t>>, Draft> drafts_;  // by stage and pid
    std::map<std::string, std::size_t> stageOrder_;
    double total_ = 0;
};

// Causes for refusing a file.
std::string tooDeep();
inline const std::string tooHeavy = "add up to more than the limit of 10^15";

}  // namespace stagescope::speedscope
