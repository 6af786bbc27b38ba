// Starts a command under the kernel's rules, and answers its calls from a thread until it has ended.
#pragma once

#include <thread>

#include "model/proof/layer/system_calls.h"

namespace stagescope {

/// The answering thread is confined too, so that not even a fault of ours can change a real file.
class Sandbox {
public:
    Sandbox(const Layer& layer, Servers servers);
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    /// Calls `spawn` on a thread that is under the rules, and returns its errno. Throws Failure if the kernel
    /// does not take them.
    int start(const std::function<int()>& spawn);

    /// Returns for how long the command's calls were being served.
    double stop();

private:
    void serve(int listener);
    void answer(const Call& call);

    std::vector<std::string> writable_;
    Servers servers_;
    int stopping_;
    std::thread server_;
    double busySeconds_ = 0;
};

}  // namespace stagescope
