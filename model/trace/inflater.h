// Unpacks gzip from any checkpoint.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/trace/system_file.h"

struct inflate_state;

namespace stagescope::trace {

/// The text of a plain, single-member or multi-member gzip file, read onward from its start or a checkpoint.
class Inflater {
public:
    /// Reads no further than `size`, so a file that is growing is seen as it was.
    Inflater(const Path& file, std::uint64_t size);
    ~Inflater();

    /// Fewer bytes than asked for only at the end. The same calls from the same checkpoint give the same
    /// bytes.
    std::size_t read(std::span<char> into);

    /// All that is needed to go on from here. It is tied to the build of ISA-L; see buildOfLibrary().
    [[nodiscard]] std::string checkpoint() const;
    void resume(std::string_view checkpoint);
    static std::string buildOfLibrary();

    [[nodiscard]] bool isGzip() const { return state_ != nullptr; }
    [[nodiscard]] std::uint64_t position() const { return position_; }
    [[nodiscard]] int members() const { return members_; }

    /// Whether the data stopped, or became unreadable, in the middle of a member.
    [[nodiscard]] bool wasCut() const { return cut_; }

    /// What is wrong with the compressed data, other than a cut.
    [[nodiscard]] const std::vector<std::string>& faults() const { return faults_; }

private:
    std::size_t inflate(std::span<char> into);
    void refill();
    bool startMember();
    void addFault(const std::string& cause);

    SystemFile file_;
    std::uint64_t size_;
    std::uint64_t position_ = 0;  // of the first byte not yet consumed
    std::unique_ptr<inflate_state> state_;
    std::vector<char> input_;
    bool inMember_ = false;
    bool ended_ = false;
    bool cut_ = false;
    int members_ = 0;
    std::vector<std::string> faults_;
};

}  // namespace stagescope::trace
