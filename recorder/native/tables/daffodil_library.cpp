#include <algorithm>
#include <unordered_map>

#include "tables/estimates.h"
#include "tables/table_library.h"

namespace recorder {
namespace {

using namespace estimates;

constexpr double bytesOfEmptyTable = 600;

class Daffodil final : public TableLibrary {
public:
    Daffodil(PyTypeObject* daf, PyObject* keyedList) : daf_(daf), keyedList_(Py_NewRef(keyedList)) {
        Py_IncRef(reinterpret_cast<PyObject*>(daf));
    }

    const char* name() const override { return "daffodil"; }
    bool isDaffodil() const override { return true; }
    double usualBytesPerCell() const override { return 48; }

    bool isTable(PyObject* object) const override {
        return isPlainTable(object) || PyType_IsSubtype(Py_TYPE(object), daf_) != 0;
    }

    bool isPlainTable(PyObject* object) const override { return Py_TYPE(object) == daf_; }

    /// `groupby` gives its tables in a KeyedList.
    Ref listInside(PyObject* object) const override {
        return reinterpret_cast<PyObject*>(Py_TYPE(object)) == keyedList_ ? fieldOf(object, valuesName_)
                                                                          : Ref();
    }

    std::optional<Shape> shapeOf(PyObject* table) const override {
        const Ref rows = rowsOf(table);
        if (!rows) return {};
        const Ref header = field(table, headerName_);
        const Ref key = field(table, keyName_);
        Shape shape{PyList_Size(rows.get()),
                    header && PyDict_Check(header.get()) ? PyDict_Size(header.get()) : 0};
        if (PyObject* first = shape.columns == 0 && shape.rows > 0 ? PyList_GetItem(rows.get(), 0) : nullptr)
            shape.columns = PyList_Check(first) ? PyList_Size(first) : 0;
        shape.isKeyed = key && isBuiltIn(key.get()) && PyObject_IsTrue(key.get()) == 1;
        return shape;
    }

    /// The index of the keys is empty from a change until the next lookup.
    unsigned typeSignsOf(PyObject* table) const override {
        const Ref index = field(table, indexName_);
        const Py_ssize_t keys = index && PyDict_Check(index.get()) ? PyDict_Size(index.get()) : 0;
        const Ref rows = keys > 0 ? rowsOf(table) : Ref();
        return rows && keys < PyList_Size(rows.get()) ? RepeatedKeys : 0U;
    }

    std::vector<std::optional<double>> bytesOf(const std::vector<PyObject*>& tables) const override {
        constexpr Py_ssize_t mostRows = 800;
        std::vector<Ref> lists;
        std::vector<std::int64_t> sizes;
        for (PyObject* table : tables) {
            const Ref& list = lists.emplace_back(rowsOf(table));
            sizes.push_back(list ? PyList_Size(list.get()) : -1);
        }
        const std::vector<std::size_t> chosen = tablesToMeasure(sizes);
        const Py_ssize_t rowsEach = std::clamp<Py_ssize_t>(
            mostRows / std::max<Py_ssize_t>(static_cast<Py_ssize_t>(chosen.size()), 1), 2, 64);
        Owners owners;
        std::vector<std::vector<PyObject*>> samples(tables.size());
        for (const std::size_t place : chosen) {
            samples[place] = sampleOf(lists[place].get(), rowsEach);
            if (isSkewed(samples[place])) samples[place] = sampleOf(lists[place].get(), 64 * rowsEach);
            for (PyObject* row : samples[place]) {
                if (Py_REFCNT(row) > 1) owners[row];
            }
        }
        findOwners(lists, owners);

        std::vector<std::optional<double>> bytes(tables.size());
        for (const std::size_t place : chosen) {
            PyObject* list = lists[place].get();
            const std::vector<PyObject*>& sample = samples[place];
            double ofSample = 0;
            for (PyObject* row : sample) {
                const auto owner = owners.find(row);
                if (owner == owners.end()) ofSample += deepSize(row);
                if (owner != owners.end() && owner->second.table == place)
                    ofSample += deepSize(row) / owner->second.times;
            }
            const double perRow = sample.empty() ? 0 : ofSample / static_cast<double>(sample.size());
            const bool sharesList =
                std::any_of(lists.begin(), lists.begin() + static_cast<std::ptrdiff_t>(place),
                            [&](const Ref& other) { return other.get() == list; });
            bytes[place] = bytesOfEmptyTable +
                           (sharesList ? 0 : sizeOf(list) + perRow * static_cast<double>(PyList_Size(list)));
        }
        return bytes;
    }

private:
    /// The first table that holds a row, and how often it does.
    struct Owner {
        std::size_t table = 0;
        double times = 0;
    };
    using Owners = std::unordered_map<PyObject*, Owner>;

    static void findOwners(const std::vector<Ref>& lists, Owners& owners) {
        for (std::size_t place = 0; place < lists.size() && !owners.empty(); ++place) {
            const Py_ssize_t size = lists[place] ? PyList_Size(lists[place].get()) : 0;
            for (Py_ssize_t i = 0; i < size; ++i) {
                const auto found = owners.find(PyList_GetItem(lists[place].get(), i));
                if (found == owners.end()) continue;
                Owner& owner = found->second;
                if (owner.times == 0 || owner.table == place) owner = {place, owner.times + 1};
            }
        }
    }

    /// Whether one row outweighs many others, so that a few rows say little of the rest.
    static bool isSkewed(const std::vector<PyObject*>& rows) {
        double largest = 0;
        double all = 0;
        for (PyObject* row : rows) {
            const double size = deepSize(row);
            largest = std::max(largest, size);
            all += size;
        }
        return largest * static_cast<double>(rows.size()) > 10 * all;
    }

    /// Null if it is missing, or if a subclass would compute it.
    Ref field(PyObject* table, PyObject* name) const {
        if (!isPlainTable(table) && PyObject_HasAttr(reinterpret_cast<PyObject*>(Py_TYPE(table)), name) == 1)
            return {};
        return fieldOf(table, name);
    }

    Ref rowsOf(PyObject* table) const {
        Ref rows = field(table, rowsName_);
        return rows && PyList_Check(rows.get()) ? std::move(rows) : Ref();
    }

    PyTypeObject* daf_;
    PyObject* keyedList_;
    PyObject* valuesName_ = PyUnicode_InternFromString("_values");
    PyObject* rowsName_ = PyUnicode_InternFromString("lol");
    PyObject* headerName_ = PyUnicode_InternFromString("hd");
    PyObject* keyName_ = PyUnicode_InternFromString("keyfield");
    PyObject* indexName_ = PyUnicode_InternFromString("_kd");
};

}  // namespace

std::unique_ptr<TableLibrary> daffodilLibrary(PyTypeObject* daf, PyObject* keyedList) {
    return std::make_unique<Daffodil>(daf, keyedList);
}

}  // namespace recorder
