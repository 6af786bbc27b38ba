#include "model/python/names.h"

#include "model/base/text.h"

namespace stagescope::python {

bool isKeyword(std::string_view word) {
    static const auto keywords = split(
        "and as assert async await break class continue def del elif else except finally for from global if "
        "import in is lambda nonlocal not or pass raise return try while with yield",
        ' ');
    return std::ranges::count(keywords, word) > 0;
}

std::set<std::string> namesIn(const Node& code) {
    std::set<std::string> names;
    for (const Node* node : code.all())
        names.insert(
            {(*node)["id"], (*node)["name"], (*node)["asname"], node->is("arg") ? (*node)["arg"] : ""});
    return names;
}

std::string freeName(std::string_view wish, const std::function<bool(const std::string&)>& isTaken) {
    static const auto builtIn = split("bytes dict format id list max min range set sum type zip", ' ');
    std::string name =
        std::string(wish) + (isKeyword(wish) || std::ranges::count(builtIn, wish) > 0 ? "_" : "");
    for (int number = 2; isTaken(name); ++number) name = std::string(wish) + "_" + std::to_string(number);
    return name;
}

}  // namespace stagescope::python
