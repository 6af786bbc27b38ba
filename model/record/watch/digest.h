// The size and the SHA-256 of an output.
#pragma once

#include <memory>

#include "model/run/manifest/manifest.h"

struct evp_md_ctx_st;

namespace stagescope {

class Digest {
public:
    Digest();

    void add(std::string_view bytes);

    /// With no name.
    OutputNote finish();

    static std::string ofText(std::string_view bytes);

    /// Of all that follows the offset. Throws Failure.
    static OutputNote ofFile(const Path& file, std::int64_t offset = 0);

private:
    std::shared_ptr<evp_md_ctx_st> state_;
    std::int64_t bytes_ = 0;
};

}  // namespace stagescope
