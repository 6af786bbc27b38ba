#include "model/proof/layer/sandbox.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <future>

#include "model/base/problem.h"
#include "model/proof/layer/kernel_rules.h"

namespace stagescope {
namespace {

/// From Linux 6.6 the caller can hand its core straight to us, and back.
void wakeOnCallersCore(int listener) {
    constexpr unsigned long setFlags = SECCOMP_IOW(4, std::uint64_t);
    ioctl(listener, setFlags, 1UL);
}

std::exception_ptr refusalOf(const std::string& feature, int error) {
    return std::make_exception_ptr(
        Failure("The kernel gives no " + feature + " (" + std::generic_category().message(error) + ")"));
}

double cpuSecondsOfThread() {
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

}  // namespace

Sandbox::Sandbox(const Layer& layer, Servers servers)
    : writable_(layer.sharedFolders()), servers_(servers), stopping_(eventfd(0, EFD_CLOEXEC)) {
    if (stopping_ < 0) throw Failure("No descriptor can be made: " + systemError());
    writable_.push_back(layer.folder());
}

Sandbox::~Sandbox() {
    stop();
    close(stopping_);
}

int Sandbox::start(const std::function<int()>& spawn) {
    std::promise<int> spawned;
    std::future<int> outcome = spawned.get_future();
    server_ = std::thread([this, &spawn, spawned = std::move(spawned)]() mutable {
        if (const int error = confineWrites(writable_))
            return spawned.set_exception(refusalOf("Landlock of version 2 or later", error));
        std::promise<int> listening;
        // A thread cannot answer its own calls, so the filter goes on another.
        const std::jthread launcher([&] {
            const int listener = divertCalls();
            const int error = errno;
            listening.set_value(listener);
            if (listener < 0) return spawned.set_exception(refusalOf("seccomp notifications", error));
            spawned.set_value(spawn());
        });
        if (const int listener = listening.get_future().get(); listener >= 0) serve(listener);
    });
    return outcome.get();
}

double Sandbox::stop() {
    eventfd_write(stopping_, 1);
    if (server_.joinable()) server_.join();
    return busySeconds_;
}

void Sandbox::serve(int listener) {
    wakeOnCallersCore(listener);
    const double atStart = cpuSecondsOfThread();
    std::array<pollfd, 2> waiting{{{listener, POLLIN}, {stopping_, POLLIN}}};
    while ((poll(waiting.data(), waiting.size(), -1) > 0 || errno == EINTR) && waiting[1].revents == 0 &&
           (waiting[0].revents & POLLHUP) == 0) {
        seccomp_notif notice{};
        if ((waiting[0].revents & POLLIN) != 0 && ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) == 0)
            answer(Call(listener, notice));
    }
    busySeconds_ = cpuSecondsOfThread() - atStart;
    close(listener);
}

void Sandbox::answer(const Call& call) {
    try {
        callHandlers().at(call.number())(call, servers_);
    } catch (const Call::Unreadable& argument) {
        if (argument.error == EPERM)
            servers_.files.refusals.insert("run " + call.programName() + ", which lets nobody watch it");
        call.answer(argument.error);
    } catch (const std::exception& error) {
        servers_.files.refusals.insert(std::string("do what the layer could not: ") + error.what());
        call.answer(EIO);
    }
}

}  // namespace stagescope
