#include "saving.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <functional>

#include "base/files.h"
#include "daffodil_profile.h"
#include "recording_file.h"

namespace recorder {
namespace {

struct Output {
    std::string folder, name, text;
};

/// Under `stagescope record` this holds the recording's files, or an empty namesake of each, until the
/// recording ends; see model/record/stage/staging.h.
std::string listFolder() {
    return ledger.settings.staging + "/profiles";
}

int publish(const Output& output) {
    const std::string path = output.folder + "/" + output.name;
    const bool isStaged = !ledger.settings.staging.empty();
    const bool isListOpen = isStaged && files::exists(listFolder());
    // Once the list of files is closed, only one that is on it may still be finished.
    if (isStaged && !isListOpen && !files::exists(path)) return 0;
    const std::string draft = (isListOpen ? listFolder() : output.folder) + "/." + output.name + ".draft";
    int error = files::write(draft, output.text);
    if (error == 0 && isListOpen && output.folder != listFolder())
        error = files::write(listFolder() + "/" + output.name, "");
    if (error == 0) error = files::rename(draft, path);
    if (error != 0) files::remove(draft);
    return error;
}

void reportLoss(const std::string& folder, int error) {
    const Settings& settings = ledger.settings;
    const std::string cause = std::string("the profile could not be written: ") + std::strerror(error) + "\n";
    if (settings.staging.empty()) return files::complain("stagescope_recorder: " + folder + ": " + cause);
    // Deleting a file says so even from another host, or on a full disk.
    files::remove(settings.staging + "/nothing-lost");
    files::append(settings.scratch + "/errors", cause);
}

std::string fileNamePiece(std::string text) {
    const auto isPlain = [](char c) {
        return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '-';
    };
    std::replace_if(text.begin(), text.end(), std::not_fn(isPlain), '_');
    return text.empty() ? "run" : text.substr(0, 40);
}

std::vector<Output> outputsOf(const Part& part, bool withText) {
    const std::string stem = fileNamePiece(part.destination.stage) + "_" + part.id;
    const std::string& folder = part.destination.folder;
    std::vector<Output> outputs;
    if (part.keepsIdleProfile || hasDaffodilCalls(part)) {
        outputs.push_back({folder,
                           "daffodil_profile_" + stem + "_" + fileNamePiece(hostName()) + "_" +
                               std::to_string(getpid()) + ".md",
                           withText ? daffodilProfile(part) : ""});
    }
    outputs.push_back({folder, stem + ".recording.json", withText ? recordingFile(part) : ""});
    return outputs;
}

/// `only` is null for every part that has changed.
void save(const Part* only, bool reportsFailure) {
    const int errnoBefore = errno;
    try {
        const std::lock_guard saving(savingLock);
        std::vector<Output> outputs;
        {
            const std::lock_guard lock(ledger.lock);
            ledger.stages.settle();
            for (Part& part : ledger.stages.parts) {
                if (part.isSaved || (only && &part != only)) continue;
                for (Output& output : outputsOf(part, true)) outputs.push_back(std::move(output));
                part.isSaved = reportsFailure;
            }
        }
        for (const Output& output : outputs) {
            const int error = publish(output);
            if (error != 0 && reportsFailure) return reportLoss(output.folder, error);
        }
    } catch (const std::exception&) {
        noteGap("the recorder ran out of memory");  // until a save succeeds, the last snapshot stands
    }
    errno = errnoBefore;
}

}  // namespace

void saveSnapshot() {
    save(nullptr, false);
}

void savePart(Part& part) {
    save(&part, true);
}

void endRecording(int exitCode) {
    try {
        const std::lock_guard lock(ledger.lock);
        Stages& stages = ledger.stages;
        if (stages.ofProcess && !stages.ofProcess->isOver && ledger.settings.isCommand && exitCode != 0)
            stages.ofProcess->hasFailed = true;
        stages.setEnded(true);
    } catch (const std::exception&) {
        return;  // the last snapshot says that it is partial
    }
    save(nullptr, true);
}

void discardRecording() {
    const std::scoped_lock locks(savingLock, ledger.lock);
    ledger.stages.setEnded(true);
    for (Part& part : ledger.stages.parts) {
        for (const Output& output : outputsOf(part, false)) files::remove(output.folder + "/" + output.name);
        part.isSaved = true;
    }
}

void noteGap(const char* cause) {
    const std::lock_guard lock(ledger.lock);
    for (Part& part : ledger.stages.parts) {
        if (part.isActive) part.gap = cause;
    }
}

}  // namespace recorder
