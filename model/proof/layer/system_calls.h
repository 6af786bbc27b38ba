// The system calls that a rehearsal steps into, and what it does for each.
#pragma once

#include "model/proof/layer/file_server.h"
#include "model/proof/layer/network_guard.h"

namespace stagescope {

struct Servers {
    FileServer& files;
    NetworkGuard& network;
};

using CallHandler = void (*)(const Call& call, Servers servers);

/// By the call's number.
const std::map<int, CallHandler>& callHandlers();

}  // namespace stagescope
