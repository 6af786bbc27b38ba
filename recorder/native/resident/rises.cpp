#include "resident/rises.h"

#include <algorithm>
#include <cstdlib>

namespace recorder {
namespace {

constexpr double unlike = 3;

/// The factor between two sizes.
double distance(std::int64_t one, std::int64_t other) {
    return static_cast<double>(std::max(one, other)) /
           static_cast<double>(std::max<std::int64_t>(1, std::min(one, other)));
}

}  // namespace

void Rises::moveTo(std::int64_t resident, Id path, pid_t thread) {
    const std::int64_t rise = resident - resident_;
    resumeAt(resident);
    if (rise <= 0) return;
    lastRise_ += rise;
    takers_[path].thread = thread;
    takers_[path].inRound += rise;
    takers_[path].idleRounds = 0;
    const auto known = std::find_if(standing_.rbegin(), standing_.rend(),
                                    [&](const auto& entry) { return entry.first == path; });
    const std::int64_t before = known == standing_.rend() ? 0 : known->second;
    if (known != standing_.rend()) standing_.erase(std::next(known).base());
    standing_.emplace_back(path, before + rise);
}

void Rises::resumeAt(std::int64_t resident) {
    if (resident < resident_) fall_ += resident_ - resident;
    if (resident > resident_ && fall_ > 0 && !isFalling_) undo(std::exchange(fall_, 0));
    resident_ = resident;
}

void Rises::takeBack(std::int64_t bytes) {
    bytes = std::clamp<std::int64_t>(bytes, 0, std::exchange(lastRise_, 0));
    undoLatest(bytes);
    resident_ -= bytes;
}

void Rises::bringLastWhatIsLike(std::int64_t bytes) {
    constexpr std::ptrdiff_t mostNeighbours = 3;  // samples cut one rise in pieces, and give each to a path
    std::int64_t leastError = bytes / 5;
    auto first = standing_.end();
    auto last = standing_.end();
    for (auto begin = standing_.begin(); begin != standing_.end(); ++begin) {
        std::int64_t sum = 0;
        for (auto end = begin; end != standing_.end() && end - begin < mostNeighbours;) {
            sum += (end++)->second;
            if (std::abs(sum - bytes) > leastError) continue;
            leastError = std::abs(sum - bytes);
            first = begin;
            last = end;
        }
    }
    std::rotate(first, last, standing_.end());
}

/// 0 if no thread took about that much in this round, at paths that it has been through before.
pid_t Rises::threadThatGaveBack(std::int64_t bytes) {
    std::map<pid_t, std::int64_t> taken;
    for (const auto& [path, standing] : standing_) {
        const Taker& taker = takers_[path];
        if (taker.isInLoop()) taken[taker.thread] += taker.inRound;
    }
    // A fall that is smaller than usual was partly hidden by the next rise.
    if (hasTemporary() &&
        unlike * static_cast<double>(taken[threadOfTemporary_]) > static_cast<double>(bytes))
        return threadOfTemporary_;
    const auto likeliest =
        std::min_element(taken.begin(), taken.end(), [&](const auto& one, const auto& other) {
            return distance(one.second, bytes) < distance(other.second, bytes);
        });
    if (likeliest == taken.end()) return 0;
    // Once a loop is under way, what stood before it is the least likely to go.
    const bool isInLoop = std::any_of(standing_.begin(), standing_.end(), [&](const auto& entry) {
        const Taker& taker = takers_[entry.first];
        return taker.thread == likeliest->first && taker.earlierRounds > 2 && taker.inRound > 0;
    });
    return isInLoop || distance(likeliest->second, bytes) < unlike ? likeliest->first : 0;
}

/// In a loop, what has stood for many rounds may add up to any size. So a fall is matched with what each path
/// took in this round. Returns what is left of it.
std::int64_t Rises::undoTemporary(std::int64_t bytes) {
    const pid_t thread = threadThatGaveBack(bytes);
    if (thread == 0) rounds_ = std::max(0, std::min(rounds_, 4) - 1);
    if (thread != 0) rounds_ = std::exchange(threadOfTemporary_, thread) == thread ? rounds_ + 1 : 1;
    std::vector<ByPath::value_type*> likeliestFirst;
    for (auto entry = standing_.rbegin(); thread != 0 && entry != standing_.rend(); ++entry) {
        const Taker& taker = takers_[entry->first];
        if (taker.thread == thread && taker.isInLoop()) likeliestFirst.push_back(&*entry);
    }
    std::stable_sort(likeliestFirst.begin(), likeliestFirst.end(), [&](const auto* one, const auto* other) {
        return std::min(unlike, distance(takers_[one->first].inRound, bytes)) <
               std::min(unlike, distance(takers_[other->first].inRound, bytes));
    });
    for (ByPath::value_type* entry : likeliestFirst) {
        const std::int64_t undone = std::min(bytes, entry->second);
        entry->second -= undone;
        bytes -= undone;
    }
    for (const auto& [path, standing] : standing_) {
        Taker& taker = takers_[path];
        taker.idleRounds = taker.inRound > 0 ? 0 : taker.idleRounds + 1;
        if (std::exchange(taker.inRound, 0) > 0) ++taker.earlierRounds;
    }
    standing_.erase(std::remove_if(standing_.begin(), standing_.end(),
                                   [](const auto& entry) { return entry.second == 0; }),
                    standing_.end());
    return bytes;
}

void Rises::undo(std::int64_t bytes) {
    constexpr std::int64_t leastTemporary = 1 << 20;  // the kernel's count wavers by less
    if (bytes >= leastTemporary) bytes = undoTemporary(bytes);
    // In a loop, some of the many earlier rises are always alike by chance.
    if (bytes >= leastTemporary && !hasTemporary()) bringLastWhatIsLike(bytes);
    undoLatest(bytes);
}

void Rises::undoLatest(std::int64_t bytes) {
    while (bytes > 0 && !standing_.empty()) {
        const std::int64_t undone = std::min(bytes, standing_.back().second);
        bytes -= undone;
        standing_.back().second -= undone;
        if (standing_.back().second == 0) standing_.pop_back();
    }
}

}  // namespace recorder
