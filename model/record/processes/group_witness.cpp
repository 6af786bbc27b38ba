#include "model/record/processes/group_witness.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <string>

namespace stagescope {
namespace {

/// `pkill stagescope` must reach the recorder alone, or it would pass for a signal to the group.
void changeName() {
    prctl(PR_SET_NAME, "group-witness");
    std::memset(program_invocation_name, ' ', std::strlen(program_invocation_name));
}

[[noreturn]] void answer(int socket) {
    changeName();
    dup2(socket, 0);
    close_range(1, ~0U, 0);
    for (int signal = 0; recv(0, &signal, sizeof signal, 0) == sizeof signal;) {
        // Some senders, such as `timeout`, signal us first and then the group.
        constexpr timespec patience{0, 50'000'000};
        sigset_t only;
        sigemptyset(&only);
        sigaddset(&only, signal);
        const bool got = sigtimedwait(&only, nullptr, &patience) == signal;
        send(0, &got, sizeof got, MSG_NOSIGNAL);
    }
    _exit(0);
}

}  // namespace

GroupWitness::GroupWitness() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
    process_ = fork();
    if (process_ == 0) answer(ends[1]);
    close(ends[1]);
    socket_ = ends[0];
}

GroupWitness::~GroupWitness() {
    if (socket_ < 0) return;
    shutdown(socket_, SHUT_RDWR);
    close(socket_);
    if (process_ > 0) waitpid(process_, nullptr, 0);
}

bool GroupWitness::alsoGot(int signal) const {
    bool got = false;
    return send(socket_, &signal, sizeof signal, MSG_NOSIGNAL) > 0 &&
           recv(socket_, &got, sizeof got, 0) > 0 && got;
}

}  // namespace stagescope
