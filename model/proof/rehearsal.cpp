#include "model/proof/rehearsal.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <ranges>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/proof/layer/kernel_rules.h"
#include "model/proof/layer/sandbox.h"
#include "model/table/units.h"

namespace stagescope {

namespace fs = std::filesystem;

namespace {

fs::file_time_type fileTimeOf(std::int64_t nanosecondsSince1970) {
    return std::chrono::file_clock::from_sys(std::chrono::sys_days() +
                                             std::chrono::nanoseconds(nanosecondsSince1970));
}

}  // namespace

Start Start::afresh(const std::vector<KeptCommand>& commands) {
    Start start;
    std::set<Path> used;  // by an earlier command
    for (const KeptCommand& command : commands) {
        const Footprint& footprint = command.footprint;
        for (const auto& [file, earlier] : footprint.replaced) {
            if (!used.contains(file) && !start.created.contains(file) && !start.cut.contains(file))
                start.earlier.emplace(file, earlier);
        }
        for (const auto& [folder, modified] : footprint.removedFolders) {
            if (!start.created.contains(folder)) start.removedFolders.emplace(folder, modified);
        }
        for (const auto& [file, stamp] : command.inputs) used.insert(file);
        for (const auto& [file, digest] : command.code) used.insert(file);
        start.created.insert(footprint.created.begin(), footprint.created.end());
        start.cut.insert(footprint.appended.begin(), footprint.appended.end());
        start.copied.insert(footprint.openedForUpdate.begin(), footprint.openedForUpdate.end());
        start.updated.insert(footprint.updated.begin(), footprint.updated.end());
        start.bytesToWrite += footprint.bytesWritten;
    }
    return start;
}

Start Start::asToday() const {
    Start today = *this;
    today.created.clear();
    today.cut.clear();
    today.earlier.clear();
    today.removedFolders.clear();
    return today;
}

bool Start::isAsToday() const {
    return created.empty() && cut.empty() && earlier.empty() && removedFolders.empty();
}

Start Start::withNewHashSeed() const {
    Start start = *this;
    start.hashSeed = std::random_device()();
    return start;
}

Start Start::with(const SourceTexts& texts) const {
    Start start = *this;
    for (const auto& [file, text] : texts) start.edited[file] = text;
    return start;
}

Rehearsal::Rehearsal(const Start& start, bool allowsNetwork)
    : Venue(path() / "notes"),
      layer_(path() / "files"),
      allowsNetwork_(allowsNetwork),
      limits_(start.limits),
      updated_(start.updated) {
    constexpr std::size_t longestForSockets = 85;  // a socket's whole path has at most 107 bytes
    sockets_ = newFolder();
    layer_.share(path() / "notes");
    if (sockets_.native().size() > longestForSockets) {
        sockets_ = shortFolder_.emplace("/tmp", true).path();
        layer_.share(sockets_);
    }
    checkSpace(start);
    prepare(start);
}

void Rehearsal::checkSpace(const Start& start) {
    constexpr std::uintmax_t margin = 4U << 20U;
    std::uintmax_t needed = start.bytesToWrite + margin;
    for (const Path& file : start.copied) {
        std::error_code gone;
        if (const std::uintmax_t size = fs::file_size(file, gone); !gone) needed += size;
    }
    const std::uintmax_t free = fs::space(path()).available;
    if (needed <= free) return;
    throw Failure(
        path().parent_path(),
        fmt::format("has {} free, and a rehearsal needs about {}; set TMPDIR to a folder with more",
                    formatBytes(static_cast<double>(free)), formatBytes(static_cast<double>(needed))));
}

void Rehearsal::prepare(const Start& start) {
    for (const Path& created : std::views::reverse(start.created)) {
        const Layer::Entry entry = layer_.find(created.native(), false);
        if (entry.type == 0 || (entry.type == S_IFDIR && !layer_.list(entry).empty())) continue;
        layer_.hide(entry.path);
        if (entry.type != S_IFDIR) files_.withheld.insert(entry.path);
    }
    for (const auto& [folder, modified] : start.removedFolders) makeFolders(folder);
    for (const auto& [file, earlier] : start.earlier) serveEarlier(file, earlier);
    for (const auto& [folder, modified] : start.removedFolders) {
        const Layer::Entry entry = layer_.find(folder.native(), false);
        if (modified != 0 && entry.type == S_IFDIR && entry.zone == Layer::Zone::Own)
            fs::last_write_time(entry.place, fileTimeOf(modified));
    }
    for (const Path& hidden : start.hidden) {
        if (const Layer::Entry entry = layer_.find(hidden.native(), false); entry.type != 0)
            layer_.hide(entry.path);
    }
    std::map<Path, std::int64_t> copies = start.cut;
    for (const Path& file : start.copied) copies.emplace(file, INT64_MAX);
    for (const auto& [file, bytes] : copies) {
        Layer::Entry entry = layer_.find(file.native(), true);
        if (const int error = entry.type == S_IFREG ? layer_.makeOwn(entry, bytes) : 0)
            throw Failure(file,
                          "cannot be copied for a rehearsal: " + std::generic_category().message(error));
    }
    for (const auto& [file, text] : start.edited) serveSource(file, text);
    for (const Path& folder : start.unlisted) files_.unlisted.insert(folder);
}

void Rehearsal::makeFolders(const Path& innermost) {
    Path folder;
    for (const Path& name : innermost) {
        Layer::Entry entry = layer_.find((folder /= name).native(), true);
        if (entry.type == 0 && entry.error == 0)
            layer_.createUnchecked(entry, [](const char* place) { return mkdir(place, S_IRWXU); });
    }
}

Layer::Entry Rehearsal::emptyFileAt(const Path& file) {
    makeFolders(file.parent_path());
    Layer::Entry entry = layer_.find(file.native(), true);
    const auto makeEmpty = [](const char* place) { return mknod(place, S_IFREG | S_IRUSR | S_IWUSR, 0); };
    if (const int error =
            entry.type == 0 ? layer_.createUnchecked(entry, makeEmpty) : layer_.makeOwn(entry, 0))
        throw Failure(file, "cannot be replaced in a rehearsal: " + std::generic_category().message(error));
    return entry;
}

void Rehearsal::serveEarlier(const Path& file, const EarlierFile& earlier) {
    const Layer::Entry today = layer_.find(file.native(), false);
    std::error_code error;
    const bool hasContent = !earlier.copyOf.empty();
    if ((today.type != 0 && today.type != S_IFREG) || today.error == ENOTDIR ||
        (hasContent && !fs::is_regular_file(earlier.copyOf, error)))
        return;
    const Path place = emptyFileAt(file).place;
    if (hasContent) {
        const fs::perms permissions = fs::status(today.type == 0 ? earlier.copyOf : place).permissions();
        fs::remove(place, error);
        fs::copy_file(earlier.copyOf, place, error);
        if (error) throw Failure(file, "cannot be copied for a rehearsal: " + error.message());
        if (earlier.bytes >= 0)
            fs::resize_file(place, std::min<std::uintmax_t>(earlier.bytes, fs::file_size(place)), error);
        fs::permissions(place, permissions);
    } else {
        if (earlier.bytes > 0) fs::resize_file(place, earlier.bytes, error);
        files_.emptied.insert(today.path);
    }
    const bool keepsTime = hasContent && earlier.modified == 0;
    fs::last_write_time(place,
                        keepsTime ? fs::last_write_time(earlier.copyOf) : fileTimeOf(earlier.modified));
}

void Rehearsal::serveSource(const Path& file, const std::optional<std::string>& text) {
    // Python takes a compiled file for current if its source has the same size and second.
    const Path cache = file.parent_path() / "__pycache__";
    for (const std::string& name : namesIn(cache)) {
        if (name.starts_with(file.stem().native() + ".")) layer_.hide(resolved(cache / name));
    }
    if (!text) return;
    const Layer::Entry entry = emptyFileAt(file);
    // It keeps the time of today's file, so that `make` does the same work for both.
    const fs::file_time_type modified = fs::last_write_time(entry.place);
    fs::permissions(entry.place, fs::perms::owner_write, fs::perm_options::add);
    if (!(std::ofstream(entry.place, std::ios::binary) << *text).flush())
        throw Failure(entry.place, "cannot be written: " + systemError());
    fs::last_write_time(entry.place, modified);
}

Supervisor::Ending Rehearsal::run(Supervisor& supervisor, const Supervisor::Launch& asked) {
    Supervisor::Launch launch = asked;
    NetworkGuard network(layer_, allowsNetwork_);
    Sandbox sandbox(layer_, {files_, network});
    launch.additions["STAGESCOPE_REHEARSAL"] = sockets_;
    launch.confine = [&](const std::function<int()>& spawn) { return sandbox.start(spawn); };
    // The kernel cannot run what an earlier command made in the layer by its usual name.
    if (const Path program = launch.command.front(); program.has_parent_path()) {
        const Layer::Entry entry = layer_.find(fs::absolute(program).native(), true);
        if (entry.zone == Layer::Zone::Own && !fs::exists(entry.path)) launch.command.front() = entry.place;
    }
    const auto began = std::chrono::steady_clock::now();
    const auto enforceLimits = [&]() -> std::chrono::nanoseconds {
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
        if (std::string why = limits_.enforce(taken.count()); !why.empty()) whyStopped_ = std::move(why);
        return asked.chore ? asked.chore() : std::chrono::milliseconds(50);
    };
    if (limits_.seconds || limits_.bytes) launch.chore = enforceLimits;
    Supervisor::Ending ending = supervisor.run(launch);
    ending.heldUpSeconds = sandbox.stop();
    files_.refusals.merge(network.refusals);
    return ending;
}

Path Rehearsal::placeOf(const Path& path) {
    const Layer::Entry entry = layer_.find(path.native(), false);
    return entry.type == 0 ? "" : entry.place;
}

std::vector<std::string> Rehearsal::namesIn(const Path& folder) {
    std::vector<std::string> names;
    const Layer::Entry entry = layer_.find(folder.native(), true);
    if (entry.type == S_IFDIR)
        std::ranges::transform(layer_.list(entry), std::back_inserter(names), &Layer::Listed::name);
    return names;
}

std::string Rehearsal::refusal() const {
    if (!whyStopped_.empty()) return whyStopped_;
    if (layer_.ranOutOfSpace())
        return "ran out of space in " + path().parent_path().native() + "; set TMPDIR to a folder with more";
    if (files_.refusals.empty()) return {};
    return "tried to " + listed({files_.refusals.begin(), files_.refusals.end()}, 3) +
           ", which a rehearsal denies";
}

std::string Rehearsal::whyImpossible(bool mayStartProcess) try {
    const ScratchFolder real;
    const Path file = real.path() / "trial";
    if (std::string cause = whyRulesFail(file); !cause.empty() || !mayStartProcess) return cause;
    Rehearsal trial({}, false);
    Supervisor supervisor;
    const Supervisor::Ending ending = trial.run(supervisor, {{"/bin/sh", "-c", R"(: 2>&- >"$0")", file}});
    if (ending.interruption != 0) throw Interrupted{ending.interruption};
    if (fs::exists(file) || trial.placeOf(fs::weakly_canonical(file)).empty())
        return "The kernel does not let one process answer the calls of another.";
    return {};
} catch (const Failure& failure) {
    return failure.what();
}

}  // namespace stagescope
