// Finds and parses the files that `optimize` was given.
#pragma once

#include "model/base/progress.h"
#include "model/python/provider.h"
#include "model/source/source_files.h"

namespace stagescope::optimize {

using namespace python;

/// The files that the user named, parsed. No other file is read.
class Project : public SourceProvider {
public:
    /// Takes files, and the Python files of folders. Throws Failure if a file that was named cannot be used.
    Project(const std::vector<Path>& paths, const SourceTexts& served, std::string pythonVersion,
            Progress& progress);

    [[nodiscard]] const std::vector<ModulePtr>& modules() const { return modules_; }

    /// Files in the folders that are left as they are, and why.
    [[nodiscard]] const std::vector<Problem>& passedOver() const { return passedOver_; }

    /// Null if the file is not among them.
    [[nodiscard]] const Module* moduleAt(const Path& file) const override;
    [[nodiscard]] std::vector<const Module*> firstModules() const override;
    [[nodiscard]] Path pathOfImport(const Module& importer, std::string_view dotted) const override;
    [[nodiscard]] bool isScript(const Module& /*module*/) const override {
        return false;
    }  // any may be imported

    /// Whether the folder is one that was named or lies in one, or is that of a file that was named.
    [[nodiscard]] bool mayWriteIn(const Path& folder) const;

    /// Parses new texts of files, each with the Python that it is meant for.
    [[nodiscard]] std::vector<python::Parsed> parse(std::vector<python::Source> sources,
                                                    Progress& progress) const;

private:
    std::vector<Path> filesOf(const Path& path);

    std::string pythonVersion_;
    std::vector<Path> trees_, foldersOfFiles_;
    std::vector<ModulePtr> modules_;
    std::map<Path, const Module*> byFile_;
    std::vector<Problem> passedOver_;
};

}  // namespace stagescope::optimize
