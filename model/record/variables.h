// The environment of a recorded command, kept so that it reveals no secret.
#pragma once

#include "model/record/watch/watch.h"

namespace stagescope {

struct KeptVariables {
    Environment values;   // of those that are harmless, such as PATH
    Environment digests;  // of the rest, keyed with a secret of this user's
    AskedVariables asked;
    bool listsAll = true;  // an earlier release left out those that looked secret

    /// Throws Failure.
    static KeptVariables of(const Environment& variables, const AskedVariables& asked);

    /// The names of those that matter to the command, and that are otherwise in this process.
    [[nodiscard]] std::vector<std::string> differing() const;
};

Environment currentVariables();

/// While it lives, this process has a command's working folder and harmless variables.
class Surroundings {
public:
    Surroundings(const Path& folder, const Environment& harmless);
    Surroundings(const Surroundings&) = delete;
    Surroundings& operator=(const Surroundings&) = delete;
    ~Surroundings();

private:
    void set(const std::string& name, const std::optional<std::string>& value);

    Path folder_ = std::filesystem::current_path();
    std::map<std::string, std::optional<std::string>> variables_;
};

}  // namespace stagescope
