// A value that is worked out once, when it is first wanted.
#pragma once

#include <mutex>
#include <optional>

namespace stagescope {

template <class Value>
class Lazy {
public:
    /// Other threads wait for the one that is making it. If `make` throws, the next call tries again.
    const Value& get(const auto& make) const {
        const std::lock_guard lock(mutex_);
        if (!value_) value_.emplace(make());
        return *value_;
    }

private:
    mutable std::mutex mutex_;
    mutable std::optional<Value> value_;
};

}  // namespace stagescope
