#include "model/run/importer.h"

namespace stagescope {

Path folderOf(const Path& file) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored).parent_path(), ignored);
}

}  // namespace stagescope
