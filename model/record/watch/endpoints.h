// The addresses that a command reaches, and which of them are its own.
#pragma once

#include "model/record/watch/notes.h"

namespace stagescope {

struct Endpoint {
    std::string host;  // an IP address; or a local socket's path, or its abstract name after an @
    int port = 0;      // 0 for a local socket

    /// From the bytes of a sockaddr. None for an address that leads to no other program.
    static std::optional<Endpoint> of(std::string_view address);

    [[nodiscard]] bool isPath() const { return port == 0 && !host.starts_with('@'); }
    [[nodiscard]] bool isOfThisMachine() const;

    /// Name lookups and syslog, which every program may use.
    [[nodiscard]] bool isSystemService() const;

    [[nodiscard]] std::string spelled() const;
};

struct Connections {
    std::vector<std::string> endpoints;     // other than the command's own
    std::vector<std::string> serverWrites;  // the calls that were seen to change something there

    static Connections of(const std::vector<Note>& notes);
};

}  // namespace stagescope
