#include "model/proof/obstacles.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/proof/rehearsal.h"
#include "model/record/processes/standard_input.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

std::string subjectOf(const KeptCommand& command) {
    return command.stages.size() == 1 ? fmt::format("Stage {}", excerpt(stageLabel(command.stages.front())))
                                      : "The command of " + listed(command.stages, 3);
}

/// `made` has what the commands before this one leave for it.
void addFirm(const KeptCommand& command, const std::set<Path>& made, const Permissions& permissions,
             std::vector<std::string>& sentences) {
    const std::string subject = subjectOf(command);
    if (command.request.input.empty()) sentences.emplace_back(pipedInputOf(subject).what());
    for (const Path& needed : {command.workingFolder, command.request.input}) {
        if (!needed.empty() && !fs::exists(needed))
            sentences.push_back(fmt::format("{} was run with {}, which is gone.", subject, needed.native()));
    }
    std::vector<std::string> consumed;
    for (const Path& input : command.footprint.consumed) {
        std::error_code gone;
        const bool isBack = !fs::is_empty(input, gone) && !gone;
        if (!isBack && !made.contains(input))
            consumed.push_back(input.lexically_proximate(command.workingFolder));
    }
    if (!consumed.empty())
        sentences.push_back(
            fmt::format("{} consumed its inputs, so it cannot be started afresh: it read and then moved, "
                        "deleted or emptied {}. To run it again, put back what it read.",
                        subject, listed(consumed, 3)));
    const std::vector<std::string>& writes = command.footprint.connections.serverWrites;
    if (!writes.empty() && !permissions.isInPlace)
        sentences.push_back(
            fmt::format("{} writes to a server, with {}, and no rehearsal can keep that private.", subject,
                        listed(writes, 3)));
}

std::string timesInWords(ExecutionCount executions) {
    if (!executions.most)
        return fmt::format("some {} more times, or more if a patch fails", executions.fewest);
    if (executions.fewest == executions.most)
        return counted(static_cast<std::int64_t>(executions.fewest), "more time");
    return fmt::format("{} to {} more times", executions.fewest, *executions.most);
}

}  // namespace

Obstacles Obstacles::of(const std::vector<KeptCommand>& commands, const Permissions& permissions,
                        ExecutionCount executions, bool mayStartProcess) {
    Obstacles obstacles;
    std::set<Path> made;
    std::set<std::string> variables;
    for (const KeptCommand& command : commands) {
        addFirm(command, made, permissions, obstacles.firm);
        made.insert(command.footprint.created.begin(), command.footprint.created.end());
        for (const std::string& name : command.variables.differing()) {
            if (std::ranges::count(permissions.acceptedVariables, name) == 0) variables.insert(name);
        }
        const std::vector<std::string>& endpoints = command.footprint.connections.endpoints;
        if (endpoints.empty() || permissions.allowsNetwork) continue;
        obstacles.questions.push_back(
            {fmt::format("{} connected to {}, and would run {}.", subjectOf(command), listed(endpoints),
                         timesInWords(executions)),
             {"--allow-network"},
             "if it only reads from there"});
    }
    if (!variables.empty()) {
        const bool isOne = variables.size() == 1;
        Question question{
            fmt::format("The variable{} {} {} not as in the recording, and may change what a stage does.",
                        isOne ? "" : "s", joined({variables.begin(), variables.end()}, ", "),
                        isOne ? "is" : "are"),
            {},
            "if that does no harm"};
        for (const std::string& name : variables)
            question.options.insert(question.options.end(), {"--accept-variable", name});
        obstacles.questions.push_back(std::move(question));
    }
    if (const std::string cause = permissions.isInPlace ? "" : Rehearsal::whyImpossible(mayStartProcess);
        !cause.empty())
        obstacles.questions.push_back({"Your files cannot be protected here. " + cause,
                                       {"--in-place"},
                                       "if the stages may change your files each time that they run"});
    return obstacles;
}

std::string Obstacles::inWords() const {
    if (!firm.empty()) return joined(firm, " ");
    std::vector<std::string> sentences;
    sentences.reserve(questions.size());
    for (const Question& question : questions)
        sentences.push_back(fmt::format("{} Give {} {}.", question.sentence, joined(question.options, " "),
                                        question.meaning));
    return joined(sentences, " ");
}

}  // namespace stagescope
