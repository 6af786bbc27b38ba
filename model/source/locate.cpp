#include "model/source/locate.h"

#include <algorithm>
#include <deque>

#include "model/base/text.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

bool isScript(std::string_view module) {
    return module.ends_with(".py");
}

bool isSkipped(const Path& folder) {
    const std::string name = folder.filename();
    std::error_code ignored;
    return name.starts_with('.') || name == "__pycache__" || name == "site-packages" ||
           name == "node_modules" || fs::exists(folder / "pyvenv.cfg", ignored) ||
           fs::exists(folder / "conda-meta", ignored);
}

}  // namespace

std::vector<Path> filesUnder(const Path& folder, std::string_view extension, std::size_t mostEntries) {
    std::vector<Path> files;
    std::size_t seen = 0;
    for (std::deque<Path> pending = {folder}; !pending.empty() && seen < mostEntries; pending.pop_front()) {
        std::error_code error;
        std::error_code ignored;
        for (fs::directory_iterator entry(pending.front(), error), end; !error && entry != end;
             entry.increment(error), ++seen) {
            if (entry->is_directory(ignored)) {
                if (!entry->is_symlink(ignored) && !isSkipped(*entry)) pending.push_back(*entry);
            } else if (entry->path().extension() == extension && entry->is_regular_file(ignored)) {
                files.push_back(*entry);
            }
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

bool namesAFile(std::string_view module) {
    return !module.empty() && !module.starts_with('<') && module != "?";
}

std::vector<Path> candidatesFor(std::string_view module, const Path& root,
                                const std::function<const std::vector<Path>&()>& filesUnderRoot) {
    // The name comes from a profile, so it must not be able to lead out of the root.
    if (module.starts_with('.') || module.find('/') != std::string_view::npos ||
        module.find('\0') != std::string_view::npos)
        return {};
    const std::string stem = replaced(module, ".", "/");
    std::vector<std::string> names = {stem + ".py", stem + "/__init__.py"};
    if (isScript(module)) names.emplace_back(module);

    std::vector<Path> bases = {root, root / "src"};
    if (stem.starts_with(root.filename().string() + "/")) bases.push_back(root.parent_path());
    std::vector<Path> found;
    for (const Path& base : bases) {
        for (const std::string& name : names) {
            std::error_code ignored;
            if (fs::is_regular_file(base / name, ignored)) found.push_back(base / name);
        }
    }
    if (!found.empty() && !isScript(module)) return found;
    for (const Path& file : filesUnderRoot()) {
        const auto endsIn = [&](const std::string& name) { return file.native().ends_with("/" + name); };
        if (std::any_of(names.begin(), names.end(), endsIn)) found.push_back(file);
    }
    return found;
}

Path importRootOf(const Path& file, std::string_view module) {
    Path root = file.filename() == "__init__.py" ? file.parent_path().parent_path() : file.parent_path();
    for (auto dots = isScript(module) ? 0 : std::count(module.begin(), module.end(), '.'); dots > 0; --dots) {
        root = root.parent_path();
    }
    return root;
}

}  // namespace stagescope
