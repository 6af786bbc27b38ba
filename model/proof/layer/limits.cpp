#include "model/proof/layer/limits.h"

#include <unistd.h>

#include <fstream>

#include "model/record/processes/process_files.h"
#include "model/record/processes/supervisor.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

/// Mapped files do not count, as the kernel can take them back.
double mostBytesBelow(pid_t parent) {
    double most = 0;
    for (const pid_t process : childrenOf(parent)) {
        double mapped = 0;
        double resident = 0;
        double ofFiles = 0;
        std::ifstream(folderOfProcess(process) / "statm") >> mapped >> resident >> ofFiles;
        most = std::max({most, (resident - ofFiles) * getpagesize(), mostBytesBelow(process)});
    }
    return most;
}

}  // namespace

std::string Limits::enforce(double secondsSoFar) const {
    std::string why;
    if (seconds && secondsSoFar > *seconds)
        why = "was stopped, as it had not ended after " + formatSeconds(*seconds);
    if (bytes && mostBytesBelow(getpid()) > *bytes)
        why = "was stopped, as it took more than " + formatBytes(*bytes) + " of memory";
    if (why.empty()) return why;
    // The children of each become ours as it ends, and are killed when this is next called.
    for (const pid_t child : childrenOf(getpid())) kill(child, SIGKILL);
    return why;
}

}  // namespace stagescope
