// The only file that includes CLI11, which is slow to compile.
#include "app/command_line.h"

#include <CLI/CLI.hpp>

#include <QCoreApplication>

#include "app/commands/commands.h"
#include "app/terminal.h"
#include "model/base/text.h"

namespace stagescope {
namespace {

// CLI11 reads an argument in brackets as a list, which would mangle a folder named [2026]. Such an argument
// goes through it with this mark at its end.
constexpr char literalMark = '\x01';

std::string unmarked(std::string argument) {
    if (argument.ends_with(literalMark)) argument.pop_back();
    return argument;
}

void keepArgumentsLiteral(CLI::App& command) {
    for (CLI::Option* option : command.get_options()) option->transform(unmarked);
    for (CLI::App* subcommand : command.get_subcommands({})) keepArgumentsLiteral(*subcommand);
}

/// Adds an argument to the parser, in the way that the type of its target calls for.
struct Binder {
    CLI::App& parser;
    const Argument& argument;

    CLI::Option* operator()(bool* flag) const { return parser.add_flag(argument.name, *flag, argument.help); }

    /// Unlike CLI11's own, this keeps an empty value, which is the name of the unnamed stage.
    CLI::Option* operator()(std::optional<std::string>* text) const {
        return withText([text](const std::string& given) { *text = given; });
    }

    CLI::Option* operator()(std::optional<std::size_t>* count) const {
        return withText([count, name = argument.name](const std::string& given) {
            if (given.empty() || given.size() > 18 ||
                given.find_first_not_of("0123456789") != std::string::npos)
                throw CLI::ValidationError(name, "takes a whole number, 0 or more");
            *count = std::stoull(given);
        });
    }

    CLI::Option* operator()(Format* format) const {
        return withText([format](const std::string& given) {
            const std::map<std::string, Format> formats = {{"text", Format::Text},
                                                           {"md", Format::Markdown},
                                                           {"csv", Format::Csv},
                                                           {"json", Format::Json}};
            *format = formats.at(given);
        });
    }

    /// As a rule an option takes one value each time, or it would swallow the paths that follow it.
    template <class Value>
    CLI::Option* operator()(std::vector<Value>* values) const {
        return parser.add_option(argument.name, *values, argument.help)
            ->allow_extra_args(argument.takesSeveral || !argument.name.starts_with('-'));
    }

    template <class Value>
    CLI::Option* operator()(Value* value) const {
        return parser.add_option(argument.name, *value, argument.help);
    }

    [[nodiscard]] CLI::Option* withText(const std::function<void(const std::string&)>& take) const {
        return parser.add_option_function<std::string>(argument.name, take, argument.help);
    }
};

/// When the arguments have been parsed, `chosen` is the subcommand that they name.
void declare(CLI::App& parser, const Command& command, const Command*& chosen) {
    for (const Argument& argument : command.arguments) {
        CLI::Option* option = std::visit(Binder{parser, argument}, argument.target);
        option->type_name(argument.valueName)->required(argument.required);
        if (!argument.excludes.empty()) option->excludes(argument.excludes);
        if (argument.choices.empty()) continue;
        // The help ends with the choices in a form that the bash completion reads.
        option->check(CLI::IsMember(argument.choices).description(""))
            ->description(argument.help + "; one of: " + joined(argument.choices, ", "));
    }
    parser.footer(command.footer);
    if (!command.subcommands.empty()) parser.require_subcommand(command.run ? 0 : 1, 1);
    for (const Command& subcommand : command.subcommands) {
        CLI::App& below = *parser.add_subcommand(subcommand.name, subcommand.help);
        if (subcommand.run) below.callback([&] { chosen = &subcommand; });
        declare(below, subcommand, chosen);
    }
}

/// Takes out what follows "--", if the subcommand wants it. Returns that subcommand, or null.
const Command* takeAfterDashes(const Command& program, std::vector<std::string>& arguments) {
    const auto named = arguments.empty()
                           ? program.subcommands.end()
                           : std::ranges::find(program.subcommands, arguments.front(), &Command::name);
    if (named == program.subcommands.end() || !named->afterDashes) return nullptr;
    if (const auto dashes = std::ranges::find(arguments, "--"); dashes != arguments.end()) {
        named->afterDashes->assign(dashes + 1, arguments.end());
        arguments.erase(dashes, arguments.end());
    }
    return &*named;
}

}  // namespace

int runCommandLine(std::vector<std::string> arguments) {
    QCoreApplication::setOrganizationName("stagescope");
    QCoreApplication::setApplicationName("stagescope");
    QCoreApplication::setApplicationVersion(STAGESCOPE_VERSION);

    Command program = windowCommand();
    for (const auto& make : subcommands) program.subcommands.push_back(make());
    CLI::App parser(program.help, program.name);
    parser.set_version_flag("--version", "stagescope " STAGESCOPE_VERSION, "Print the version and exit");
    parser.get_formatter()->column_width(34);
    const Command* chosen = nullptr;
    declare(parser, program, chosen);
    keepArgumentsLiteral(parser);

    const Command* withDashes = takeAfterDashes(program, arguments);
    for (std::string& argument : arguments) {
        if (argument.ends_with(']')) argument += literalMark;
    }
    std::ranges::reverse(arguments);
    try {
        parser.parse(arguments);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        parser.exit(request, text);
        print(text.str());
        return Done;
    } catch (const CLI::ParseError& error) {
        // A command that was given with no dashes before it looks like arguments too many.
        const bool mayLackDashes = withDashes && withDashes->afterDashes->empty();
        if (mayLackDashes && (dynamic_cast<const CLI::ExtrasError*>(&error) ||
                              dynamic_cast<const CLI::RequiredError*>(&error)))
            throw UsageError("Write it as: " + withDashes->usage + " See --help.");
        throw UsageError(std::string(error.what()) + ". See --help.");
    }
    if (!chosen) return program.run();
    for (const CLI::Option* option : parser.get_options()) {
        if (option->count() > 0)
            throw UsageError("The subcommand comes first, before " + option->get_name() + ".");
    }
    return chosen->run();
}

}  // namespace stagescope
