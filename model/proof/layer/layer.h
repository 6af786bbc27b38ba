// A private layer of files over the real ones. What a rehearsal changes lies in a folder that mirrors the
// real tree, and all else shows through.
#pragma once

#include <sys/stat.h>

#include <map>
#include <unordered_set>

#include "model/table/files.h"

namespace stagescope {

/// The errno of a system call that gave this result, or 0.
inline int errorOf(long result) {
    return result < 0 ? errno : 0;
}

/// The methods that return an int give 0, or the errno that the real files would have given.
class Layer {
public:
    enum class Zone {
        Real,    // it shows through, and must be copied before it is changed
        Own,     // in the layer
        Shared,  // in a folder of ours, which commands change directly
        System,  // a device, or a file of the kernel's
    };

    /// What a path leads to.
    struct Entry {
        std::string path;   // absolute, with no links, and empty for the root
        std::string place;  // on disk; for an absent entry, where it would be made
        Zone zone = Zone::Real;
        mode_t type = 0;      // 0 if it is absent
        int error = 0;        // why not even its folder was found
        bool isPlain = true;  // the kernel would find the same by itself

        [[nodiscard]] int whyAbsent() const { return error != 0 || type != 0 ? error : ENOENT; }
    };

    struct Listed {
        std::string name;
        std::uint64_t inode = 0;
        unsigned char type = 0;  // as in a dirent
    };

    /// The folder is made.
    explicit Layer(const Path& folder);

    [[nodiscard]] const std::string& folder() const { return folder_; }

    void share(const Path& folder);
    [[nodiscard]] const std::vector<std::string>& sharedFolders() const { return shared_; }

    /// `asker` is the thread that /proc/self stands for.
    Entry find(std::string_view path, bool followsLast, pid_t asker = 0);

    /// The path by which commands know a place on disk.
    [[nodiscard]] std::string pathOf(const std::string& place) const;

    /// Whether a real folder's listing is no longer that on disk.
    [[nodiscard]] bool hasChangesIn(const std::string& folder) const;
    [[nodiscard]] std::vector<Listed> list(const Entry& folder) const;

    /// Copies a real entry into the layer, with no more than its first `mostBytes`.
    int makeOwn(Entry& entry, std::int64_t mostBytes = INT64_MAX);

    /// `make` creates the absent entry at the place that it is given, and returns -1 if it cannot.
    int create(Entry& entry, const std::function<int(const char* place)>& make);
    /// The same, whether or not the user may write to its folder.
    int createUnchecked(Entry& entry, const std::function<int(const char* place)>& make);

    /// A real folder is not copied for a change of its mode.
    void noteModeOfFolder(const Entry& folder, mode_t mode);

    int remove(const Entry& entry);
    int move(Entry& from, Entry& to, unsigned flags);

    /// Takes a real entry out of sight, with all that is in it.
    void hide(const std::string& path);

    /// A copy failed for want of space, which is no fault of the command's.
    [[nodiscard]] bool ranOutOfSpace() const { return ranOutOfSpace_; }

private:
    enum class Change { Own, Gone };

    [[nodiscard]] Entry childOf(const Entry& folder, std::string_view name);
    [[nodiscard]] int mayChangeFolderOf(const Entry& entry);
    int makeFolderFor(const std::string& path);
    int copy(const Entry& entry, std::int64_t mostBytes);
    dev_t deviceOf(const Entry& entry);
    void mark(const std::string& path, Change change);

    std::string folder_;
    std::vector<std::string> shared_;
    std::map<std::string, Change, std::less<>> changes_;  // of real folders' entries; none lies below another
    std::unordered_set<std::string> realFolders_;         // which are looked up again and again
    std::unordered_set<std::string> foldersMadeWritable_;
    bool ranOutOfSpace_ = false;
};

}  // namespace stagescope
