// What the kernel itself holds a rehearsal to. Both kinds of rule bind the calling thread and all that it
// starts, for good, and neither needs a privilege or a user namespace.
#pragma once

#include <string>
#include <vector>

namespace stagescope {

/// With Landlock: nothing can be written, made or deleted but in these folders and on character devices.
/// Returns an errno.
int confineWrites(const std::vector<std::string>& folders);

/// With seccomp: the calls of callHandlers() wait for an answer through the descriptor that this returns, and
/// those that could get round them fail. Returns -1 and sets errno if that cannot be.
int divertCalls();

/// Tries both on a thread of its own. A sentence, or nothing if the kernel took them and stopped a write to
/// `file`.
std::string whyRulesFail(const std::string& file);

}  // namespace stagescope
