// The memory that the processes of a stage held together, with what they share counted once.
#pragma once

#include <map>
#include <optional>
#include <vector>

class QJsonObject;
class QJsonValue;

namespace stagescope {

struct HeldBytes {
    double own = 0;     // which the kernel cannot take back
    double mapped = 0;  // pages of files, such as libraries, which it can read again

    void raiseTo(const HeldBytes& other);
};

/// The most in each step of time. The steps widen, so that their number stays bounded.
struct HeldMemory {
    double start = 0;  // in seconds since 1970
    double stepSeconds = 0.02;
    double end = 0;  // the last step may be cut short
    std::vector<HeldBytes> steps;

    /// It held this much from `from` to `to`, and nothing in any time that is left out.
    void add(double from, double to, const HeldBytes& bytes);
};

/// The sum of them all, from each time at which it changes.
std::map<double, HeldBytes> sumOverTime(const std::vector<const HeldMemory*>& all);

QJsonObject describe(const HeldMemory& memory);

/// None if it is not sound.
std::optional<HeldMemory> parseHeldMemory(const QJsonValue& json);

}  // namespace stagescope
