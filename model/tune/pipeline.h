// The commands that are being tuned, with a recording of them as their source is today.
#pragma once

#include "model/proof/prove.h"

namespace stagescope::tune {

/// What stands in the way of tuning these commands. See Obstacles::of().
Obstacles obstaclesTo(const std::vector<KeptCommand>& commands, Permissions permissions,
                      bool mayStartProcess = true);

/// Whether the code that the commands ran is not known to be that on disk.
bool isEditedSince(const std::vector<KeptCommand>& commands);

/// Its methods throw Failure and Interrupted.
class Pipeline {
public:
    /// Of the run that `terms` name, or else of the command, which is recorded among the real files.
    Pipeline(const ProofRequest& terms, const std::vector<std::string>& command, const Say& say);

    /// Makes sure that the commands can be rehearsed. If their code has been edited, it records them again.
    void prepare();

    [[nodiscard]] const ProofRequest& terms() const { return terms_; }
    [[nodiscard]] const RunPtr& run() const { return run_; }
    [[nodiscard]] const std::vector<KeptCommand>& commands() const { return commands_; }

    struct Proof {
        ProofNotes notes;
        RunPtr run;
    };

    /// Of the source with these texts. The run lasts as long as this object.
    Proof prove(const SourceTexts& texts, const Say& say);

    /// The same as an ordinary proof, into the folder that the user named.
    ProofNotes proveForUser(const SourceTexts& texts);

    RunPtr record(Rehearser& rehearser, const Start& start);

    void refuseIfEdited() const;

private:
    Path newFolder();
    void recordForReal(const std::vector<std::string>& command);

    ProofRequest terms_;
    const Say& say_;
    SelfClearingFolder scratch_;
    int folders_ = 0;
    RunPtr run_;
    std::vector<KeptCommand> commands_;
    std::vector<KeptCommand> usersCommands_;  // which print, and repeat as often as the user asked
    std::optional<SkippedWork> skipped_;
};

}  // namespace stagescope::tune
