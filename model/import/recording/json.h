// A JSON value that knows where it is, so that a wrong one can be named.
#pragma once

#include <simdjson.h>

#include <optional>

#include "model/table/files.h"

namespace stagescope::recording {

/// Each accessor throws Failure. A value must not outlive the one that it was taken from.
class Json {
public:
    /// The parser owns what is read.
    static Json parse(simdjson::dom::parser& parser, const std::string& text, const Path& file);

    /// A member that is missing is null.
    Json operator[](const char* key) const;
    [[nodiscard]] Json at(std::size_t place) const;
    [[nodiscard]] std::size_t size() const { return list().size(); }

    [[nodiscard]] bool isNull() const { return !value_ || value_->is_null(); }
    [[nodiscard]] bool truth() const;
    [[nodiscard]] std::string_view text() const;
    [[nodiscard]] std::int64_t count() const;

    /// A count that is below `size`.
    [[nodiscard]] std::size_t index(std::size_t size) const;

    /// Null is an empty list.
    template <class Visit>
    void forEach(const Visit& visit) const {
        if (isNull()) return;
        std::size_t place = 0;
        for (const simdjson::dom::element item : list()) visit(Json(item, *this, nullptr, place++));
    }

    [[nodiscard]] simdjson::dom::element element() const { return *value_; }
    [[noreturn]] void refuse(const std::string& cause) const;

private:
    Json(simdjson::dom::element value, const Path& file) : value_(value), file_(file) {}
    Json(std::optional<simdjson::dom::element> value, const Json& parent, const char* key, std::size_t place)
        : value_(value), file_(parent.file_), parent_(&parent), key_(key), place_(place) {}

    [[nodiscard]] simdjson::dom::array list() const;
    [[nodiscard]] std::string where() const;

    std::optional<simdjson::dom::element> value_;
    const Path& file_;
    const Json* parent_ = nullptr;
    const char* key_ = nullptr;
    std::size_t place_ = 0;
};

}  // namespace stagescope::recording
