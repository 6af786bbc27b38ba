#include "model/base/problem.h"

#include <cerrno>
#include <system_error>

namespace stagescope {

std::string Problem::sentence() const {
    std::string text = file.string();
    if (line > 0) text += ":" + std::to_string(line);
    if (!text.empty()) text += ": ";
    text += cause.ends_with('.') ? cause : cause + ".";
    if (!action.empty()) text += " " + action + ".";
    return text;
}

Failure::Failure(Problem problem) : std::runtime_error(problem.sentence()), problem_(std::move(problem)) {}

std::string systemError() {
    return std::generic_category().message(errno);
}

}  // namespace stagescope
