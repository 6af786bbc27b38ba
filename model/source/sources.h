// Finds and caches the source files of a run, and judges whether they are what ran.
#pragma once

#include <mutex>

#include "model/python/syntax.h"
#include "model/run/scope.h"
#include "model/source/lines.h"
#include "model/source/source_files.h"

namespace stagescope {

/// Where the user says the code is.
struct SourceHints {
    std::vector<Path> folders;
    std::map<std::string, Path> chosen;  // by module
    bool prefersKeptCode = false;        // to a file that was edited since, as suits a baseline
    SourceTexts served;
};

/// What was found for one module, and how far it can be trusted.
struct SourceFile {
    enum class Match {
        Missing,
        Ambiguous,   // see `candidates`
        Doubtful,    // it has the name, but its lines do not fit the profile
        Unverified,  // it has the name and fits, but there is no fingerprint to check
        Edited,      // changed since it ran; `moves` follows its lines
        Verified,
    };

    std::string module;
    Match match = Match::Missing;
    std::vector<Path> candidates;
    Path file;
    FileStamp stamp;
    std::string text;
    std::optional<LineMap> moves;
    python::SyntaxPtr syntax;  // null if Python cannot parse it
    std::string note;          // the match in a sentence

    [[nodiscard]] bool hasText() const { return match >= Match::Doubtful; }
    [[nodiscard]] bool isTrusted() const { return match >= Match::Unverified; }

    /// As UTF-8, whatever coding the file declares.
    [[nodiscard]] const std::string& textToShow() const {
        return syntax && !syntax->isUtf8 ? syntax->decoded : text;
    }

    /// Where a line that the profile names is in `text`; none if it has been edited away.
    [[nodiscard]] std::optional<int> lineNow(int recordedLine) const;

    /// Empty if not known.
    [[nodiscard]] std::string functionOf(int recordedLine) const;
};

using SourceFilePtr = std::shared_ptr<const SourceFile>;

/// Finds and keeps the source files of one run. May be used from any thread, but not the UI's: it reads
/// files.
class Sources : public std::enable_shared_from_this<Sources> {
public:
    Sources(RunPtr run, SourceHints hints, std::optional<std::string> stage = {});

    /// Stages may have run different files of one name, such as each one's main.py. This one reads no file.
    std::shared_ptr<Sources> ofStage(const std::optional<std::string>& stage);

    /// Looks under the hints; failing that where the manifest says, and under the working directory and the
    /// run folder's parent. A file that has changed since the last call is read again.
    SourceFilePtr find(std::string_view module);

    /// The lines that ran, from the manifest or else from a file that fits the profile.
    std::optional<Fingerprint> fingerprintAsRun(std::string_view module);

    /// From the copy that `record` kept, or else from a file that is known to be unchanged.
    /// It has no `syntax` yet.
    std::optional<SourceFile> asRun(const std::string& module);

    /// Runs Python to give the file its `syntax`.
    void parse(SourceFile& source) const;

    [[nodiscard]] const RunPtr& run() const { return run_; }
    [[nodiscard]] const SourceTexts& served() const { return hints_.served; }

private:
    [[nodiscard]] std::vector<const RecordedSource*> recordedVersions(const std::string& module) const;
    std::vector<Path> candidates(const std::string& module);
    std::vector<Path> candidatesUnder(const std::vector<Path>& roots, const std::string& module);
    std::optional<SourceFile> keptFile(const std::string& module);
    SourceFile examine(const std::string& module, const Path& file);
    SourceFile choose(const std::string& module);
    bool fitsProfile(const SourceFile& source);

    RunPtr run_;
    SourceHints hints_;
    std::optional<std::string> stage_;
    std::map<std::string, std::shared_ptr<Sources>> ofStages_;  // only if the stages' files differ
    std::mutex mutex_;
    std::map<std::string, SourceFilePtr, std::less<>> found_;
    std::map<Path, std::vector<Path>> filesUnder_;
    std::map<std::string, std::map<Fingerprint, std::string>> keptByRecording_;
    /// The lines that the run names in each module, with the table methods that each called.
    std::optional<std::map<std::string, std::set<std::pair<int, std::string>>, std::less<>>> linesByModule_;
};

using SourcesPtr = std::shared_ptr<Sources>;

/// Such as "3.12.4"; empty if the run does not say.
std::string pythonVersionOf(const Run& run);

}  // namespace stagescope
