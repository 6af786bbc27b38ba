// Saves the figures when SIGTERM comes, and then lets it end the process as it would have. Python's own table
// of handlers is not touched, so the program still sees the default.
#pragma once

namespace recorder::termination {

/// Takes over the signal if its action is the default.
void arm();

/// Between these the signal waits for up to 3 seconds, as the helper thread could not save. They nest. Hold
/// the global lock.
void postpone();
void allow();

/// In a forked child.
void forget();

struct Postponed {
    Postponed() { postpone(); }
    Postponed(const Postponed&) = delete;
    Postponed& operator=(const Postponed&) = delete;
    ~Postponed() { allow(); }
};

}  // namespace recorder::termination
