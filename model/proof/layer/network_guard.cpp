#include "model/proof/layer/network_guard.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/xattr.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace stagescope {
namespace {

bool isUdp(const Call& call) {
    std::array<char, 32> protocol{};
    getxattr(fmt::format("/proc/{}/fd/{}", call.thread(), call.integer(0)).c_str(), "system.sockprotoname",
             protocol.data(), protocol.size() - 1);
    return std::string_view(protocol.data()).starts_with("UDP");
}

/// The sockets that wait on the port, as /proc names them.
std::vector<std::string> listenersOn(int port, const Call& call) {
    const bool overUdp = isUdp(call);
    std::vector<std::string> sockets;
    for (const char* version : {"", "6"}) {
        std::ifstream lines(
            fmt::format("/proc/{}/net/{}{}", call.thread(), overUdp ? "udp" : "tcp", version));
        for (std::string line; std::getline(lines, line);) {
            std::istringstream words(line);
            const std::vector<std::string> fields(std::istream_iterator<std::string>(words), {});
            constexpr std::size_t address = 1, state = 3, inode = 9;
            if (fields.size() > inode && fields[address].ends_with(fmt::format(":{:04X}", port)) &&
                (overUdp || fields[state] == "0A"))
                sockets.push_back("socket:[" + fields[inode] + "]");
        }
    }
    return sockets;
}

}  // namespace

void NetworkGuard::serve(const Call& call, const std::string& address) {
    ownSockets_.insert(call.placeOf(call.integer(0)));
    if (const auto endpoint = Endpoint::of(address); endpoint && endpoint->port == 0)
        ownNames_.insert(endpoint->host);
    call.proceed();
}

int NetworkGuard::checkPort(const Call& call, int port) {
    if (ownPorts_.contains(port)) return 0;
    const std::vector<std::string> listeners = listenersOn(port, call);
    if (listeners.empty()) return ECONNREFUSED;
    if (!std::ranges::all_of(listeners, [&](const std::string& one) { return ownSockets_.contains(one); }))
        return EACCES;
    ownPorts_.insert(port);
    return 0;
}

int NetworkGuard::check(const Call& call, const Endpoint& endpoint) {
    if (allowsAll_ || endpoint.isSystemService()) return 0;
    if (!endpoint.isOfThisMachine()) return EACCES;
    if (endpoint.port != 0) return checkPort(call, endpoint.port);
    if (!endpoint.isPath()) return ownNames_.contains(endpoint.host) ? 0 : EACCES;
    const Layer::Entry entry = layer_.find((Path(call.placeOf(AT_FDCWD)) / endpoint.host).native(), true);
    if (const int error = entry.whyAbsent()) return error;
    return entry.zone == Layer::Zone::Shared ? 0 : EACCES;
}

void NetworkGuard::decide(const Call& call, const Endpoint& endpoint, int error) {
    if (error == EACCES) refusals.insert("connect to " + endpoint.spelled());
    error == 0 ? call.proceed() : call.answer(error);
}

void NetworkGuard::connect(const Call& call, const std::string& address) {
    const std::optional<Endpoint> endpoint = Endpoint::of(address);
    if (!endpoint) return call.proceed();
    const int error = check(call, *endpoint);
    // That sends nothing yet. Name lookups do it to choose among addresses, and programs to learn their own.
    if (error == EACCES && isUdp(call)) return call.answer(ENETUNREACH);
    decide(call, *endpoint, error);
}

void NetworkGuard::send(const Call& call, const std::vector<std::string>& addresses) {
    for (const std::string& address : addresses) {
        const std::optional<Endpoint> endpoint = Endpoint::of(address);
        const int error = endpoint ? check(call, *endpoint) : 0;
        // A datagram is sent without knowing whether anyone listens.
        if (error != 0) return decide(call, *endpoint, error == ECONNREFUSED ? EACCES : error);
    }
    call.proceed();
}

}  // namespace stagescope
