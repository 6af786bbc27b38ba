// What is known of each library of tables, as data. libraries.cpp has the descriptions.
#pragma once

#include <string>
#include <vector>

namespace stagescope {

/// Names of methods. A `*` at either end stands for any text, and a `!` at the start makes an exception. The
/// first that fits decides.
struct MethodSet {
    std::vector<std::string_view> patterns;

    [[nodiscard]] bool has(std::string_view method) const;
};

struct TableLibrary;

/// A method, or a way of making a table such as "Daf()".
struct Method {
    const TableLibrary* library = nullptr;
    std::string name;

    /// Tells it from the methods of other libraries, as in "copy (pandas)". It serves as a key too.
    [[nodiscard]] std::string label() const;
};

struct TableLibrary {
    std::string_view name;
    std::string_view beforeMethod;  // in a sentence, as in "Daf.append"

    /// Its own profiler sets the rules: a call is listed at its very caller, even in another library, and a
    /// method needs no library's name.
    bool hasProfiler = false;
    std::string_view frameModule, framePrefix;  // of the frame that stands for a method in a call stack

    bool hasKeyfields = false;

    // Which calls go through all rows: any but the first kind, which does only if it is given a table.
    MethodSet notScanning, scanningWithMask;

    // Which calls change their table. The third kind does if it gives no new one.
    MethodSet onlyReading, changing, changingWithoutResult;
    MethodSet
        withoutEffects;  // they only read too, and neither write a file nor run code that they are not given
    bool othersChange = true;
    MethodSet keepingRows;  // they change which rows it has, but no row

    MethodSet sharingRows;  // with the table that they make

    // For the flow of rows from one table into another.
    MethodSet filling, readingOut, readingOneValue;
    bool isFilledRowByRow = false;  // and not by assignments, which mostly set a constant

    /// The ways of making a table that are listed under another method.
    std::vector<std::pair<std::string_view, Method>> makers;

    /// Null if there is none of that name.
    static const TableLibrary* named(std::string_view name);

    [[nodiscard]] std::string labelOf(std::string_view method) const;
    [[nodiscard]] bool scans(std::string_view method, bool isGivenTable) const;
    [[nodiscard]] bool changesTable(std::string_view method, bool gaveTables) const;
};

/// The label of the method whose calls made tables in the way that has this label. It is mostly the same, but
/// "Daf()" is the method "__init__".
std::string makerOf(std::string_view how);

namespace libraries {
extern const TableLibrary daffodil, pandas;
const std::vector<const TableLibrary*>& all();
}  // namespace libraries

}  // namespace stagescope
