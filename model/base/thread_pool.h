// The threads on which files are read in parallel.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace stagescope {

class ThreadPool {
public:
    explicit ThreadPool(unsigned threads);

    /// One thread a usable core, or as many as STAGESCOPE_THREADS says.
    static ThreadPool& shared();

    /// Runs the task on one of the threads. It must not throw.
    void post(std::function<void()> task);

    /// Calls work(0) to work(count - 1) and returns when all are done. The caller works too, so this may be
    /// used from inside a task. Of several exceptions, that of the lowest index is rethrown.
    void forEach(std::size_t count, const std::function<void(std::size_t)>& work);

    [[nodiscard]] std::size_t size() const { return threads_.size(); }

private:
    void serve(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any wake_;
    std::deque<std::function<void()>> tasks_;
    std::vector<std::jthread> threads_;  // last, so that they end before the queue does
};

}  // namespace stagescope
