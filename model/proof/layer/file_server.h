// Does a command's calls on files over the layer.
#pragma once

#include <deque>
#include <set>

#include "model/proof/layer/call.h"
#include "model/proof/layer/layer.h"
#include "model/record/watch/notes.h"

namespace stagescope {

/// Each method answers the call. One that only looks at real files is left to the kernel.
/// For each path, what was set of it besides its content, such as "permissions", with the last value.
using Adjustments = std::map<std::string, std::map<std::string, std::string>>;

/// Among those, for a file that was changed in place and has other names too.
inline const std::string throughHardLinks = "content through its hard links";

class FileServer {
public:
    /// A path among the call's arguments, and the descriptor that it starts from.
    struct Name {
        int folder;
        std::uint64_t address;  // 0 for the descriptor's own file
        bool followsLast = true;
    };

    /// Does a call at a place on disk, and returns what that does.
    using Action = std::function<long(const char* place)>;

    explicit FileServer(Layer& layer) : layer_(layer) {}

    void open(const Call& call, Name name, int flags, mode_t mode);

    /// `isProgramsOwn` is false for the look that the watching library takes before a write.
    void look(const Call& call, Name name, const Action& action, bool isProgramsOwn = true);

    /// Changes an entry's mode, owner or times. `what` and `value` are for `adjustments`.
    void adjust(const Call& call, Name name, const Action& action, const std::string& what,
                const std::string& value = {});
    void changeMode(const Call& call, Name name, mode_t mode);
    void truncate(const Call& call, Name name, off_t size);
    void make(const Call& call, Name name, mode_t mode);
    void makeLink(const Call& call, Name from, Name to);
    void makeSymbolicLink(const Call& call, const std::string& target, Name name);
    void remove(const Call& call, Name name, bool isFolder);
    void move(const Call& call, Name from, Name to, unsigned flags);

    void list(const Call& call, int descriptor, std::uint64_t buffer, std::size_t room);
    void rewind(const Call& call, int descriptor);
    void tellFolder(const Call& call, std::uint64_t buffer, std::size_t room);

    // No other process can do these for the caller. See resources/watch/layered.h.
    void enter(const Call& call, Name name);
    void run(const Call& call, Name name);

    /// Files that are absent only as the rehearsal starts afresh.
    std::set<std::string> withheld;
    std::set<std::string> emptied;  // by the start, and not opened since
    bool askedForWithheld = false;

    /// Entries that listings leave out.
    std::set<std::string> unlisted;

    std::vector<Note> changes;
    Adjustments adjustments;
    std::set<std::string> refusals;  // each completes "it tried to"

private:
    Layer::Entry find(const Call& call, Name name);
    void noteLookAt(const Layer::Entry& entry);
    void noteWrite(const Layer::Entry& entry, char how);
    void openToChange(const Call& call, Layer::Entry entry, int flags, mode_t mode);
    void openToRead(const Call& call, const Layer::Entry& entry, int flags);
    int refuse(const std::string& deed, const Layer::Entry& entry);

    /// The rest of a folder that a process is going through.
    struct Listing {
        std::string folder;
        std::deque<Layer::Listed> rest;
    };

    Layer& layer_;
    std::map<std::pair<long, int>, Listing> listings_;  // by process and descriptor
};

}  // namespace stagescope
