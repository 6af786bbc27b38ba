// A coroutine type for those who await the trace reader.
#pragma once

#include <coroutine>
#include <future>

namespace stagescope::trace {

/// The result of a coroutine that awaits reads, for programs with no coroutine type of their own.
/// The coroutine starts at once; get() waits for its value or rethrows its exception.
template <class Result>
struct AsyncResult : std::future<Result> {
    struct promise_type : std::promise<Result> {
        AsyncResult get_return_object() { return {this->get_future()}; }
        std::suspend_never initial_suspend() noexcept { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_value(Result value) { this->set_value(std::move(value)); }
        void unhandled_exception() { this->set_exception(std::current_exception()); }
    };
};

}  // namespace stagescope::trace
