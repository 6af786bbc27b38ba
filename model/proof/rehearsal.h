// A venue in which commands change no real path.
#pragma once

#include <utility>

#include "model/proof/layer/file_server.h"
#include "model/proof/layer/limits.h"
#include "model/record/kept_commands.h"
#include "model/record/scratch_folder.h"
#include "model/source/source_files.h"

namespace stagescope {

/// How the files that a rehearsal starts from differ from today's.
struct Start {
    std::set<Path> created;                       // hidden; a folder only if nothing else is in it
    std::map<Path, std::int64_t> cut;             // to these sizes
    std::map<Path, EarlierFile> earlier;          // in place of today's
    std::map<Path, std::int64_t> removedFolders;  // which are there again, with these times
    std::set<Path> hidden;                        // with all that is in them
    std::set<Path> copied;                        // beforehand, as they will be opened for update
    std::map<Path, std::optional<std::string>>
        edited;               // source files, with any other text that they are to have
    std::set<Path> updated;   // by the recording
    std::set<Path> unlisted;  // our own folders
    std::int64_t bytesToWrite = 0;
    Limits limits;
    bool hasProbes = false;                 // which note the values that patches keep
    std::optional<std::uint32_t> hashSeed;  // in place of the commands'

    /// Today's files, less what the commands wrote without reading it.
    static Start afresh(const std::vector<KeptCommand>& commands);

    /// With those left in, as a second execution finds them.
    [[nodiscard]] Start asToday() const;
    [[nodiscard]] bool isAsToday() const;

    /// With these source files in place of today's.
    [[nodiscard]] Start with(const SourceTexts& texts) const;

    [[nodiscard]] Start withNewHashSeed() const;
};

class Rehearsal : private SelfClearingFolder, public Venue {
public:
    /// Throws Failure if there is too little space.
    Rehearsal(const Start& start, bool allowsNetwork);

    [[nodiscard]] bool isRehearsal() const override { return true; }
    [[nodiscard]] bool wasUpdatedAlready(const Path& file) const override { return updated_.contains(file); }
    void share(const Path& folder) override { layer_.share(folder); }
    Supervisor::Ending run(Supervisor& supervisor, const Supervisor::Launch& asked) override;
    std::vector<Note> takeChanges() override { return std::exchange(files_.changes, {}); }
    Path resolved(const Path& path) override { return layer_.find(path.native(), true).path; }
    Path placeOf(const Path& path) override;
    std::vector<std::string> namesIn(const Path& folder) override;

    /// What a command was denied, as a clause; empty if nothing.
    [[nodiscard]] std::string refusal() const;

    /// Whether a command looked for a file that the start took away, and so may act otherwise with it there.
    [[nodiscard]] bool missedHiddenFile() const { return files_.askedForWithheld; }

    [[nodiscard]] const Adjustments& adjustments() const { return files_.adjustments; }

    /// Tries a small one, or only the kernel's rules. Empty if rehearsals are enforced here.
    static std::string whyImpossible(bool mayStartProcess);

private:
    void checkSpace(const Start& start);
    void prepare(const Start& start);
    void makeFolders(const Path& innermost);
    Layer::Entry emptyFileAt(const Path& file);
    void serveEarlier(const Path& file, const EarlierFile& earlier);
    void serveSource(const Path& file, const std::optional<std::string>& text);

    Layer layer_;
    FileServer files_{layer_};
    bool allowsNetwork_;
    Limits limits_;
    std::string whyStopped_;
    std::set<Path> updated_;
    std::optional<ScratchFolder> shortFolder_;
    Path sockets_;
};

}  // namespace stagescope
