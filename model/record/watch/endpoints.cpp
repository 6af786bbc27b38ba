#include "model/record/watch/endpoints.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <sys/un.h>

#include <QByteArray>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <set>

#include "model/base/text.h"

namespace stagescope {
namespace {

template <typename Address>
Address copied(std::string_view bytes) {
    Address address{};
    bytes.copy(reinterpret_cast<char*>(&address), sizeof address);
    return address;
}

std::string hostOf(int family, const void* address) {
    std::array<char, INET6_ADDRSTRLEN> text{};
    inet_ntop(family, address, text.data(), text.size());
    return replaced(text.data(), "::ffff:", "");
}

std::set<std::string> addressesOfThisMachine() {
    std::set<std::string> hosts = {"0.0.0.0", "::", "::1"};
    ifaddrs* first = nullptr;
    getifaddrs(&first);
    for (const ifaddrs* one = first; one; one = one->ifa_next) {
        const int family = one->ifa_addr ? one->ifa_addr->sa_family : AF_UNSPEC;
        if (family == AF_INET)
            hosts.insert(hostOf(family, &reinterpret_cast<const sockaddr_in*>(one->ifa_addr)->sin_addr));
        if (family == AF_INET6)
            hosts.insert(hostOf(family, &reinterpret_cast<const sockaddr_in6*>(one->ifa_addr)->sin6_addr));
    }
    freeifaddrs(first);
    return hosts;
}

std::optional<Endpoint> endpointOf(const Note& note) {
    if (note.subject.starts_with('/')) return Endpoint{Path(note.subject).lexically_normal()};
    return Endpoint::of(QByteArray::fromHex(QByteArray::fromStdString(note.subject)).toStdString());
}

}  // namespace

std::optional<Endpoint> Endpoint::of(std::string_view address) {
    const int family = copied<sockaddr>(address).sa_family;
    if (family == AF_INET) {
        const auto internet = copied<sockaddr_in>(address);
        return Endpoint{hostOf(family, &internet.sin_addr), ntohs(internet.sin_port)};
    }
    if (family == AF_INET6) {
        const auto internet = copied<sockaddr_in6>(address);
        return Endpoint{hostOf(family, &internet.sin6_addr), ntohs(internet.sin6_port)};
    }
    if (family == AF_UNSPEC || family == AF_NETLINK || address.size() <= sizeof(sa_family_t)) return {};
    if (family != AF_UNIX) return Endpoint{"@address family " + std::to_string(family)};
    std::string name(address.substr(sizeof(sa_family_t)));
    if (name.front() == '\0') name.front() = '@';
    return Endpoint{name.substr(0, name.find('\0'))};
}

bool Endpoint::isOfThisMachine() const {
    static const std::set<std::string> ours = addressesOfThisMachine();
    return port == 0 || host.starts_with("127.") || ours.contains(host);
}

bool Endpoint::isSystemService() const {
    constexpr int names = 53, syslog = 514;
    static const auto sockets = split(
        "/dev/log /run/systemd/journal/ /run/systemd/resolve/ /run/systemd/userdb/ /run/nscd/ "
        "/var/run/nscd/ /var/lib/sss/pipes/ /run/nslcd/ /var/run/nslcd/ /run/avahi-daemon/",
        ' ');
    return port == names || port == syslog ||
           std::ranges::any_of(sockets, [&](std::string_view start) { return host.starts_with(start); });
}

std::string Endpoint::spelled() const {
    if (port == 0) return host;
    return (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + std::to_string(port);
}

Connections Connections::of(const std::vector<Note>& notes) {
    std::set<int> ownPorts;
    std::set<std::string> ownSockets;
    std::map<std::string, std::string> hostNames;
    for (const Note& note : notes) {
        const auto endpoint =
            note.kind == "listens" || note.kind == "named" ? endpointOf(note) : std::nullopt;
        if (!endpoint) continue;
        if (note.kind == "named") {
            hostNames[endpoint->host] = note.extra;
        } else if (endpoint->port == 0) {
            ownSockets.insert(endpoint->host);
        } else {
            ownPorts.insert(endpoint->port);
        }
    }
    std::set<std::string> endpoints;
    std::set<std::string> writes;
    for (const Note& note : notes) {
        if (note.kind == "wrote-to-server" &&
            !ownPorts.contains(static_cast<int>(std::strtol(note.extra.c_str(), nullptr, 10))))
            writes.insert(note.subject);
        std::optional<Endpoint> endpoint = note.kind == "reached" ? endpointOf(note) : std::nullopt;
        if (!endpoint || endpoint->isSystemService() || ownSockets.contains(endpoint->host)) continue;
        if (endpoint->isOfThisMachine() && (note.extra == "refused" || ownPorts.contains(endpoint->port)))
            continue;
        if (hostNames.contains(endpoint->host)) endpoint->host = hostNames[endpoint->host];
        endpoints.insert(endpoint->spelled());
    }
    return {{endpoints.begin(), endpoints.end()}, {writes.begin(), writes.end()}};
}

}  // namespace stagescope
