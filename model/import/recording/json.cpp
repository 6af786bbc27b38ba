#include "model/import/recording/json.h"

#include <fmt/core.h>

#include "model/base/problem.h"

namespace stagescope::recording {

Json Json::parse(simdjson::dom::parser& parser, const std::string& text, const Path& file) {
    simdjson::dom::element top;
    if (text.empty()) throw Failure(file, "is empty");
    if (const auto error = parser.parse(text).get(top))
        throw Failure(file, fmt::format("is cut short, or is not JSON ({})", simdjson::error_message(error)));
    return {top, file};
}

Json Json::operator[](const char* key) const {
    if (!isNull() && !value_->is_object()) refuse("is not an object");
    simdjson::dom::element member;
    const bool isThere = !isNull() && value_->at_key(key).get(member) == simdjson::SUCCESS;
    return {isThere ? std::optional(member) : std::nullopt, *this, key, 0};
}

Json Json::at(std::size_t place) const {
    simdjson::dom::element item;
    if (list().at(place).get(item) != simdjson::SUCCESS) refuse("has too few items");
    return {item, *this, nullptr, place};
}

simdjson::dom::array Json::list() const {
    if (isNull() || !value_->is_array()) refuse("is not a list");
    return value_->get_array().value_unsafe();
}

bool Json::truth() const {
    if (isNull() || !value_->is_bool()) refuse("is neither true nor false");
    return value_->get_bool().value_unsafe();
}

std::string_view Json::text() const {
    if (isNull() || !value_->is_string()) refuse("is missing, or is not text");
    return value_->get_string().value_unsafe();
}

std::int64_t Json::count() const {
    if (isNull() || !value_->is_int64() || value_->get_int64().value_unsafe() < 0)
        refuse("is missing, or is not a whole number of 0 or more");
    return value_->get_int64().value_unsafe();
}

std::size_t Json::index(std::size_t size) const {
    const auto number = static_cast<std::size_t>(count());
    if (number >= size) refuse("refers to something that is not listed before it");
    return number;
}

std::string Json::where() const {
    if (!parent_) return {};
    const std::string above = parent_->where();
    if (!key_) return fmt::format("{}[{}]", above, place_);
    return above.empty() ? key_ : above + "." + key_;
}

void Json::refuse(const std::string& cause) const {
    throw Failure(file_, parent_ ? where() + " " + cause : cause);
}

}  // namespace stagescope::recording
