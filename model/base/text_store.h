// Storage for strings that are handed out as views.
#pragma once

#include <algorithm>
#include <memory>
#include <memory_resource>
#include <string_view>

namespace stagescope {

/// Owns many small strings. The views it hands out end in a NUL and stay valid when it is moved.
class TextStore {
public:
    std::string_view keep(std::string_view text) {
        auto* copy = static_cast<char*>(arena_->allocate(text.size() + 1, 1));
        *std::copy(text.begin(), text.end(), copy) = '\0';
        return {copy, text.size()};
    }

private:
    std::unique_ptr<std::pmr::monotonic_buffer_resource> arena_ =
        std::make_unique<std::pmr::monotonic_buffer_resource>();
};

}  // namespace stagescope
