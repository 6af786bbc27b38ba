#include "model/table/join.h"

#include <algorithm>

#include "model/base/names.h"

namespace stagescope {

Table joinTables(const Table& left, const Table& right, const std::set<std::string>& preferRight,
                 const std::vector<std::string>& order) {
    std::vector<Column> columns = left.columns();
    for (const Column& column : right.columns()) {
        const auto shared = left.findColumn(column.name);
        if (!shared) columns.push_back(column);
        if (shared && preferRight.contains(column.name)) columns[*shared] = column;
    }
    Table joined(columns);
    joined.defaultSort = left.defaultSort;
    joined.linkView = left.linkView;
    joined.whyEmpty = left.whyEmpty;

    Names keys;
    for (const std::string& key : order) keys.intern(key);
    std::vector<std::vector<Cell>> rows;
    for (const Table* table : {&left, &right}) {
        for (RowIndex row = 0; row < table->rowCount(); ++row) {
            const auto place = static_cast<std::size_t>(keys.intern(table->key(row)));
            rows.resize(keys.size());
            rows[place].resize(columns.size());
            for (std::size_t i = 0; i < table->columns().size(); ++i) {
                const std::string& name = table->columns()[i].name;
                if (Cell& cell = rows[place][joined.column(name)];
                    isAbsent(cell) || preferRight.contains(name))
                    cell = table->at(row, i);
            }
        }
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (!rows[i].empty()) joined.addRow(keys[static_cast<NameId>(i)], rows[i]);
    }
    return joined;
}

}  // namespace stagescope
