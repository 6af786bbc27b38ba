#include "model/record/variables.h"

#include <re2/re2.h>
#include <unistd.h>

#include <QMessageAuthenticationCode>
#include <QRandomGenerator>

#include "model/record/stage/file_lock.h"
#include "model/source/private_files.h"

namespace stagescope {
namespace {

bool isHarmless(const std::string& name) {
    static const RE2 harmless(
        "PATH|HOME|USER|LANG|LANGUAGE|LC_(ALL|COLLATE|CTYPE|MESSAGES|MONETARY|NUMERIC|TIME)|TZ|TERM|COLUMNS|"
        "LINES|"
        "VIRTUAL_ENV|CONDA_PREFIX|PYENV_VERSION|LD_LIBRARY_PATH|MPLBACKEND|DAFFODIL_PROFILE_STAGE|"
        "PYTHON(PATH|HOME|HASHSEED|UNBUFFERED|UTF8|IOENCODING|DONTWRITEBYTECODE)|(OMP|MKL|OPENBLAS)_NUM_"
        "THREADS");
    return RE2::FullMatch(name, harmless);
}

/// They say where a process is, or are set anew for each command.
bool neverMatters(const std::string& name) {
    static const RE2 passing("_|PWD|OLDPWD|SHLVL|TMPDIR|STAGESCOPE(_.*)?|DAFFODIL_PROFILE");
    return RE2::FullMatch(name, passing);
}

/// They differ from one terminal or login to the next.
bool isOfLogin(const std::string& name) {
    static const RE2 login(
        "(XDG|SSH|DBUS|GPG|SUDO|SYSTEMD|DESKTOP|GNOME|KDE|GTK|GDK|QT|WAYLAND|VTE|KITTY|KONSOLE|WEZTERM|"
        "ALACRITTY|ITERM|WT|"
        "VSCODE|TERMINAL|TERM|TMUX|LC|ZSH|STARSHIP|CONDA|_CE|PYENV|SLURM|GITHUB|RUNNER)_.*|"
        "KRB5.*|LESS.*|TMUX|STY|WINDOW|WINDOWID|DISPLAY|XAUTHORITY|COLORTERM|COLORFGBG|LS_COLORS|PS[0-4]|"
        "PROMPT_COMMAND|"
        "VIRTUAL_ENV_PROMPT|SHELL|LOGNAME|MAIL|MOTD_SHOWN|HOSTNAME|SESSION_MANAGER|INVOCATION_ID|JOURNAL_"
        "STREAM|"
        "GIT_ASKPASS|EDITOR|PAGER|MAKEFLAGS|MFLAGS|MAKELEVEL");
    return RE2::FullMatch(name, login);
}

QByteArray usersKey() {
    const PrivateFiles files("keys", 1);
    const std::string name = "variables";
    if (const auto key = files.read(name)) return QByteArray::fromStdString(*key);
    files.makeFolder();
    const FileLock lock(files.folder());  // recordings that start together must agree on it
    std::array<quint32, 8> random{};
    QRandomGenerator::system()->fillRange(random.data(), random.size());
    if (!files.read(name)) files.write(name, {reinterpret_cast<const char*>(random.data()), sizeof random});
    return QByteArray::fromStdString(files.read(name).value_or(""));
}

void assign(const std::string& name, const std::optional<std::string>& value) {
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
}

}  // namespace

Environment currentVariables() {
    Environment variables;
    for (char** entry = environ; *entry; ++entry) {
        const std::string text = *entry;
        variables.emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
    }
    return variables;
}

KeptVariables KeptVariables::of(const Environment& variables, const AskedVariables& asked) {
    const QByteArray key = usersKey();
    KeptVariables kept{.asked = asked};
    for (const auto& [name, value] : variables) {
        if (isHarmless(name)) {
            kept.values[name] = value;
        } else if (!neverMatters(name)) {
            const QByteArray entry =
                QByteArray::fromStdString(name).append('=').append(QByteArray::fromStdString(value));
            kept.digests[name] = QMessageAuthenticationCode::hash(entry, key, QCryptographicHash::Sha256)
                                     .toHex()
                                     .toStdString();
        }
    }
    return kept;
}

std::vector<std::string> KeptVariables::differing() const {
    if (digests.empty() && !listsAll) return {};
    Environment now = of(currentVariables(), {}).digests;
    Environment then = digests;
    for (const auto& [name, digest] : listsAll ? now : Environment()) then.try_emplace(name);
    std::vector<std::string> names;
    for (const auto& [name, digest] : then) {
        const bool matters = asked.names.contains(name) || (asked.mayBeAny && !isOfLogin(name));
        if (matters && now[name] != digest) names.push_back(name);
    }
    return names;
}

Surroundings::Surroundings(const Path& folder, const Environment& harmless) {
    std::filesystem::current_path(folder);
    for (const auto& [name, value] : currentVariables()) {
        if (isHarmless(name)) set(name, std::nullopt);
    }
    for (const auto& [name, value] : harmless) set(name, value);
    set("PWD", folder.native());
}

Surroundings::~Surroundings() {
    std::error_code ignored;
    std::filesystem::current_path(folder_, ignored);
    for (const auto& [name, value] : variables_) assign(name, value);
}

void Surroundings::set(const std::string& name, const std::optional<std::string>& value) {
    const char* ours = std::getenv(name.c_str());
    variables_.try_emplace(name, ours ? std::optional<std::string>(ours) : std::nullopt);
    assign(name, value);
}

}  // namespace stagescope
