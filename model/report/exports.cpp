#include "model/report/exports.h"

#include "model/import/daffodil/writer.h"
#include "model/import/speedscope/writer.h"

namespace stagescope {

std::string asDaffodilProfile(const Scope& scope) {
    return daffodil::writeProfile(scope);
}

std::string asSpeedscopeFile(const Scope& scope) {
    return speedscope::writeFile(scope);
}

}  // namespace stagescope
