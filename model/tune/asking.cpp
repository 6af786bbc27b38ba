#include "model/tune/asking.h"

#include <fmt/core.h>

#include "model/proof/rehearser.h"
#include "model/python/draft.h"
#include "model/python/fix.h"

namespace stagescope::tune {

advice::Answers answersTo(const advice::Questions& questions, const Pipeline& pipeline, SourceTexts served) {
    using Role = python::Edit::Role;
    std::map<const python::Module*, std::vector<python::Change>> probes;
    std::vector<advice::Question::Key> keys;
    for (const auto& [key, question] : questions) {
        const python::Node& value = *question.value;
        const std::string opening =
            fmt::format("{}.ask({}, '{}', (", python::probeName, keys.size(), question.topic);
        python::Change& probe = probes[question.value.module].emplace_back();
        if (question.instead.empty()) {
            probe = {{value.begin, value.begin, opening, Role::OpensProbe, value.end - value.begin},
                     {value.end, value.end, "))", Role::ClosesProbe}};
        } else {
            probe = {python::Layout(*question.value.module)
                         .lineBefore(statementOf(value), opening + question.instead + "))")};
        }
        keys.push_back(key);
    }
    for (const auto& [module, changes] : probes)
        served[module->file] = python::Draft(module->syntax->source, changes).text();
    Start start = Start::afresh(pipeline.commands()).with(served);
    start.hasProbes = true;
    Rehearser rehearser(pipeline.commands(), pipeline.terms().permissions);
    const Take take = rehearser.run(start, {}, false);
    advice::Answers answers;
    for (std::size_t number = 0; number < keys.size(); ++number) {
        const Path file = take.keptValues / fmt::format("answer-{}", number);
        constexpr std::size_t longestAnswer = 1000;
        if (std::filesystem::exists(file)) answers[keys[number]] = readBytes(file, longestAnswer);
    }
    std::erase_if(answers, [](const auto& entry) { return entry.second.empty(); });
    return answers;
}

}  // namespace stagescope::tune
