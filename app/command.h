// A subcommand as data: its arguments and what it does. Only command_line.cpp knows the parser.
#pragma once

#include <functional>
#include <variant>

#include "model/table/export.h"
#include "model/table/files.h"

namespace stagescope {

enum ExitCode : int { Done = 0, BadInput = 1, BadUsage = 2, LimitExceeded = 3 };

struct Argument {
    /// A bool is a flag, and a vector may be repeated. An optional string keeps an empty value.
    using Target = std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*,
                                Path*, std::vector<Path>*, std::optional<std::size_t>*, Format*>;

    std::string name;       // "--stage" or "-o,--output"; in capitals for one that is given by its place
    std::string valueName;  // as in "--stage STAGE"
    Target target;
    std::string help;
    std::vector<std::string> choices;
    bool required = false;
    std::string excludes;       // the name of an earlier argument
    bool takesSeveral = false;  // values, after one mention
};

struct Command {
    std::string name;
    std::string help;
    std::vector<Argument> arguments;

    /// Owns the arguments' targets. Returns the exit code, or throws Failure or UsageError.
    std::function<int()> run;

    std::vector<Command> subcommands;  // if it has no `run`, one of them is required
    std::string footer;
    std::vector<std::string>* afterDashes = nullptr;  // takes all that follows "--", untouched
    std::string usage;                                // is shown if nothing does
};

}  // namespace stagescope
