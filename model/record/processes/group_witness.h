// Tells a signal that was sent to our whole process group from one that was sent to us alone.
#pragma once

#include <sys/types.h>

namespace stagescope {

/// The kernel does not say which it was, so an idle process in the group is asked whether it got the signal
/// too. Make it while the signals are blocked.
class GroupWitness {
public:
    GroupWitness();
    GroupWitness(const GroupWitness&) = delete;
    GroupWitness& operator=(const GroupWitness&) = delete;
    ~GroupWitness();

    /// False if it cannot be told.
    [[nodiscard]] bool alsoGot(int signal) const;

private:
    pid_t process_ = -1;
    int socket_ = -1;
};

}  // namespace stagescope
