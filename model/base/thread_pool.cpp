#include "model/base/thread_pool.h"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace stagescope {
namespace {

unsigned wantedThreads() {
    constexpr long most = 256;
    if (const char* setting = std::getenv("STAGESCOPE_THREADS")) {
        return std::clamp(std::strtol(setting, nullptr, 10), 1L, most);
    }
    // A batch job is often given a few cores of a large machine.
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return std::thread::hardware_concurrency();
    return CPU_COUNT(&allowed);
}

/// The state of one forEach. A helper that starts late finds nothing left and touches only this.
class Batch {
public:
    Batch(std::size_t count, const std::function<void(std::size_t)>& work) : end_(count), work_(work) {}

    void help() {
        std::unique_lock lock(mutex_);
        while (next_ < end_) {
            const std::size_t index = next_++;
            ++running_;
            lock.unlock();
            std::exception_ptr error;
            try {
                work_(index);
            } catch (...) {
                error = std::current_exception();
            }
            lock.lock();
            --running_;
            if (error && index < end_) {
                end_ = index;
                error_ = std::move(error);
            }
        }
        idle_.notify_all();
    }

    void finish() {
        std::unique_lock lock(mutex_);
        idle_.wait(lock, [this] { return running_ == 0; });
        if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
    }

private:
    std::mutex mutex_;
    std::condition_variable idle_;
    std::size_t next_ = 0;
    std::size_t end_;
    std::size_t running_ = 0;
    std::exception_ptr error_;
    const std::function<void(std::size_t)>& work_;
};

}  // namespace

ThreadPool::ThreadPool(unsigned threads) {
    for (unsigned i = 0; i < std::max(threads, 1U); ++i) {
        threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    }
}

ThreadPool& ThreadPool::shared() {
    // Never destroyed: joining threads at exit would hang a child process forked by the host program.
    static auto* const pool = new ThreadPool(wantedThreads());
    return *pool;
}

void ThreadPool::post(std::function<void()> task) {
    {
        const std::lock_guard lock(mutex_);
        tasks_.push_back(std::move(task));
    }
    wake_.notify_one();
}

void ThreadPool::forEach(std::size_t count, const std::function<void(std::size_t)>& work) {
    const auto batch = std::make_shared<Batch>(count, work);
    for (std::size_t i = 1; i < std::min(count, size()); ++i) post([batch] { batch->help(); });
    batch->help();
    batch->finish();
}

void ThreadPool::serve(const std::stop_token& stop) {
    while (true) {
        std::unique_lock lock(mutex_);
        if (!wake_.wait(lock, stop, [this] { return !tasks_.empty(); })) return;
        const auto task = std::move(tasks_.front());
        tasks_.pop_front();
        lock.unlock();
        task();
    }
}

}  // namespace stagescope
