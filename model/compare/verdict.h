// Decides whether a change in time is real or could be noise.
#pragma once

#include "model/compare/measured_change.h"

namespace stagescope {

namespace verdict {
inline constexpr std::string_view added = "new";
inline constexpr std::string_view gone = "gone";
inline constexpr std::string_view faster = "faster";
inline constexpr std::string_view slower = "slower";
inline constexpr std::string_view recounted = "counts changed";  // and the time hardly did
inline constexpr std::string_view unconfirmed = "unconfirmed";   // the change could be noise
inline constexpr std::string_view incomplete = "incomplete";     // a run lacks figures that it should have
inline constexpr std::string_view same = "same";
}  // namespace verdict

/// What is known of a row that both runs have.
struct Evidence {
    double before = 0, after = 0;
    bool isTime = true;
    bool isStage = false;  // a part of one varies more than the whole does

    /// The largest change of any exact count, as a share of its baseline; none if nothing was counted.
    std::optional<double> recount;

    /// The change in processor time and waiting together. Unlike the time that passed, it is not lengthened
    /// by other programs.
    std::optional<double> ownChange;

    /// Without that: the share of each time that may have gone on waiting for a core.
    double queuedBefore = 0, queuedAfter = 0;

    std::optional<MeasuredChange> repeats;

    [[nodiscard]] bool countsChanged() const;

    /// False if a time changed by this much only because the machine was busier in one run.
    [[nodiscard]] bool isOwnDoing(double change) const;

    [[nodiscard]] std::string_view verdict() const;
};

/// Two runs of the same code on a quiet machine differ by up to this share.
inline constexpr double usualNoise = 0.2;

}  // namespace stagescope
