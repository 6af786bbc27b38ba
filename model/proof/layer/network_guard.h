// Keeps a rehearsal from reaching anything but its own processes.
#pragma once

#include <set>

#include "model/proof/layer/call.h"
#include "model/proof/layer/layer.h"
#include "model/record/watch/endpoints.h"

namespace stagescope {

/// Each method answers the call.
class NetworkGuard {
public:
    NetworkGuard(Layer& layer, bool allowsAll) : layer_(layer), allowsAll_(allowsAll) {}

    /// For bind and listen. The address is empty for the second.
    void serve(const Call& call, const std::string& address);

    void connect(const Call& call, const std::string& address);
    void send(const Call& call, const std::vector<std::string>& addresses);

    std::set<std::string> refusals;  // each completes "it tried to"

private:
    /// An errno: EACCES for another's endpoint.
    int check(const Call& call, const Endpoint& endpoint);
    int checkPort(const Call& call, int port);
    void decide(const Call& call, const Endpoint& endpoint, int error);

    Layer& layer_;
    bool allowsAll_;
    std::set<std::string> ownSockets_;  // as /proc names them
    std::set<std::string> ownNames_;    // of those that are abstract
    std::set<int> ownPorts_;
};

}  // namespace stagescope
