#include "model/optimize/settings.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/source/locate.h"

namespace stagescope::optimize {
namespace {

namespace fs = std::filesystem;

constexpr const char* fileName = "optimizations.yaml";

std::vector<std::string> switchKeys() {
    std::vector<std::string> keys;
    keys.reserve(Settings::switches.size());
    for (const auto& one : Settings::switches) keys.emplace_back(one.key);
    return keys;
}

class SettingsReader {
public:
    explicit SettingsReader(Path file) : file_(std::move(file)) {}

    Settings read() && {
        try {
            forEachKey(YAML::Load(readText(file_, 1U << 20U)), {"optimizations", "inputs"},
                       [&](const std::string& key, const YAML::Node& value) {
                           if (key == "inputs")
                               return forEachItem(value, [&](const YAML::Node& input) { readInput(input); });
                           forEachKey(value, switchKeys(),
                                      [&](const std::string& name, const YAML::Node& choice) {
                                          readSwitch(name, choice);
                                      });
                       });
        } catch (const YAML::Exception& error) {
            throw Failure(file_, error.mark.line + 1, "is not valid YAML: " + error.msg);
        }
        return std::move(settings_);
    }

private:
    [[noreturn]] void fail(const YAML::Node& at, const std::string& cause) const {
        throw Failure(file_, at.Mark().line + 1, cause);
    }

    void forEachKey(const YAML::Node& map, const std::vector<std::string>& known,
                    const std::function<void(const std::string&, const YAML::Node&)>& use) const {
        if (!map.IsNull() && !map.IsMap()) fail(map, "expected the keys " + listed(known));
        std::set<std::string> seen;
        for (const auto& entry : map) {
            const std::string& key = entry.first.Scalar();
            if (std::count(known.begin(), known.end(), key) == 0)
                fail(entry.first, "unknown key " + excerpt(key) + "; the keys here are " + listed(known));
            if (!seen.insert(key).second) fail(entry.first, excerpt(key) + " is given twice");
            if (entry.second.IsNull() && key != "optimizations" && key != "inputs")
                fail(entry.first, excerpt(key) + " has no value");
            use(key, entry.second);
        }
    }

    void forEachItem(const YAML::Node& list, const std::function<void(const YAML::Node&)>& use) const {
        if (!list.IsNull() && !list.IsSequence()) fail(list, "expected a list, each item starting '- name:'");
        for (const YAML::Node& item : list) use(item);
    }

    [[nodiscard]] std::string nameOf(const YAML::Node& item) const {
        if (!item.IsMap() || !item["name"] || !item["name"].IsScalar())
            fail(item, "expected an item that starts '- name:'");
        return item["name"].Scalar();
    }

    void readSwitch(const std::string& key, const YAML::Node& value) {
        const auto& one = *std::find_if(Settings::switches.begin(), Settings::switches.end(),
                                        [&](const auto& s) { return s.key == key; });
        std::string text = value.Scalar();
        if (bool flag = false; one.on == "true" && YAML::convert<bool>::decode(value, flag))
            text = flag ? "true" : "false";
        if (text != one.on && text != one.off) {
            fail(value, "unknown value " + excerpt(text) + " for " + key + "; it is " + std::string(one.off) +
                            " or " + std::string(one.on));
        }
        settings_.*one.setting = text == one.on;
    }

    void readInput(const YAML::Node& input) {
        const std::string name = nameOf(input);
        forEachKey(input, {"name", "contract"}, [&](const std::string& key, const YAML::Node& contract) {
            if (key != "contract") return;
            forEachKey(contract, {"with_columns"}, [&](const std::string&, const YAML::Node& columns) {
                std::vector<std::string>& kept = settings_.contracts[name];
                forEachItem(columns, [&](const YAML::Node& column) {
                    kept.push_back(nameOf(column));
                    forEachKey(column, {"name"}, [](const std::string&, const YAML::Node&) {});
                });
            });
        });
    }

    Path file_;
    Settings settings_;
};

}  // namespace

const std::vector<Settings::Switch> Settings::switches = {
    {"enable_input_columns_filtering", &Settings::filterColumns, "false", "true",
     "Read only the columns that are selected"},
    {"main_id_addition_approach", &Settings::joinByLookups, "plain_join", "case_based_join",
     "Left joins as lookups"},
    {"bundle_input_vars", &Settings::bundleRowPasses, "false", "true", "Cheaper filters of one table"},
    {"bundle_entity_vars", &Settings::bundleKeyPasses, "false", "true",
     "Cheaper scans, sums and lookups by one key"},
    {"bundle_entity_vars_strategy", &Settings::aggressive, "normal", "aggressive",
     "Sums by different keys too"}};

const Settings::Switch& Settings::switchOf(Setting setting) {
    return *std::ranges::find(switches, setting, &Switch::setting);
}

void Settings::enable(std::string_view key) {
    const auto named = [&](const Switch& one) { return key == "all" || key == one.key; };
    if (std::none_of(switches.begin(), switches.end(), named))
        throw UsageError("--enable takes all or one of " + listed(switchKeys()) + ".");
    for (const Switch& one : switches) {
        if (named(one)) this->*one.setting = true;
    }
}

Settings settingsFor(const std::vector<Path>& folders) {
    std::set<Path> found;
    for (const Path& given : folders) {
        const Path folder = fs::weakly_canonical(fs::absolute(given));
        for (const Path& file : filesUnder(folder, ".yaml")) {
            if (file.filename() == fileName) found.insert(file);
        }
        // Outside a repository, only folders up to the working one are known to be the project's.
        std::set<Path> above;
        std::error_code ignored;
        for (Path outer = folder; outer.has_relative_path(); outer = outer.parent_path()) {
            if (fs::exists(outer / fileName, ignored)) above.insert(outer / fileName);
            const bool isRoot = fs::exists(outer / ".git", ignored);
            if (isRoot || fs::equivalent(outer, ".", ignored)) found.merge(above);
            if (isRoot) break;
        }
    }
    if (found.size() > 1)
        throw Failure(*found.rbegin(),
                      "is a second optimizations.yaml, beside " + found.begin()->string() + "; keep one");
    return found.empty() ? Settings() : SettingsReader(*found.begin()).read();
}

}  // namespace stagescope::optimize
