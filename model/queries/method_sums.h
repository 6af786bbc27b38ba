// A table of details that adds up calls by their line and their method.
#pragma once

#include "model/run/tally/table_calls.h"

namespace stagescope {

class MethodSums {
public:
    void add(const std::string& site, const Method& method, std::int64_t calls, double seconds);

    /// `heading` has the site, the method, the calls and their time. Its rows lead to the view of sites.
    [[nodiscard]] Table build(std::vector<Column> heading, bool isOfDaffodilAlone,
                              std::string whyEmpty) const;

private:
    struct Sum {
        Method method;
        double calls = 0, seconds = 0;
    };
    std::map<std::pair<std::string, std::string>, Sum> sums_;
};

}  // namespace stagescope
