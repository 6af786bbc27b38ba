// The functions and call paths that have been seen, and the modules that their files stand for.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "base/ids.h"

namespace recorder {

struct Function {
    std::string file, name;
    int firstLine = 0;
    bool isDecorators = false;  // it lies in another function, and takes any arguments
    int firstColumn = 0;        // of a lambda or a comprehension, as several may start on one line
    std::string module{};       // as its own globals gave it, if it has called a table
};

/// A line of a function, reached through its callers. A caller's id is always the smaller.
struct CallPath {
    Id caller, function;
    int line;
};

/// However long a program runs, this stays bounded: once it is full, a new path keeps only its last frame.
class CallTree {
public:
    /// The path that stands for callers which were left out.
    static constexpr Id elided = 0;

    CallTree();

    Id functionId(const Function& function);
    Id below(Id caller, Id function, int line);
    Id grafted(Id path, Id caller);
    Id withoutCallers(Id path) { return below(elided, paths[path].function, paths[path].line); }

    [[nodiscard]] const std::string& fileOf(const Function& function) const;

    /// As Daffodil names it: a script is called after its file.
    [[nodiscard]] std::string moduleOf(const Function& function) const;

    /// "module:line".
    [[nodiscard]] std::string siteOf(Id path) const;

    std::vector<Function> functions;
    std::vector<CallPath> paths;
    std::map<std::string, std::string> modulesOfFiles;
    std::map<std::string, std::string> trueFiles;  // for code that was sent here under another file name

private:
    std::map<std::tuple<std::string, std::string, int, int>, Id> functionIds_;
    KeyMap<3, Id> pathIds_;
};

}  // namespace recorder
