#include "tables/estimates.h"
#include "tables/pandas_arrays.h"
#include "tables/table_library.h"

namespace recorder {
namespace {

constexpr double bytesOfEmptyTable = 1000;

/// A table is a DataFrame or a Series. Each keeps its indexes and its blocks of columns in a manager.
class Pandas final : public TableLibrary {
public:
    Pandas(PyTypeObject* frame, PyTypeObject* array, PyObject* waysToFiles, const std::string& folder)
        : frame_(frame), waysToFiles_(Py_NewRef(waysToFiles)), folder_(folder + "/"), arrays_(array) {
        Py_IncRef(reinterpret_cast<PyObject*>(frame));
    }

    const char* name() const override { return "pandas"; }
    double usualBytesPerCell() const override { return 8; }

    bool isTable(PyObject* object) const override { return PyType_IsSubtype(Py_TYPE(object), frame_) != 0; }
    bool isPlainTable(PyObject* object) const override { return isTable(object); }

    bool isOwnFile(const std::string& file) const override {
        return file.compare(0, folder_.size(), folder_) == 0 &&
               file.compare(folder_.size(), 6, "tests/") != 0;
    }

    Ref fileInside(PyObject* object) const override {
        PyObject* type = nullptr;
        PyObject* way = nullptr;
        for (Py_ssize_t at = 0; PyDict_Next(waysToFiles_, &at, &type, &way);) {
            if (PyType_IsSubtype(Py_TYPE(object), reinterpret_cast<PyTypeObject*>(type)) != 0)
                return fieldAlong(object, way);
        }
        return {};
    }

    std::optional<Shape> shapeOf(PyObject* table) const override {
        const Ref manager = managerOf(table);
        const Ref axes = manager ? fieldOf(manager.get(), axesName_) : Ref();
        const Py_ssize_t count = axes && PyList_Check(axes.get()) ? PyList_Size(axes.get()) : 0;
        if (count == 0) return {};
        const auto rows = arrays_.lengthOf(PyList_GetItem(axes.get(), count - 1));
        const auto columns = count == 1 ? 1 : arrays_.lengthOf(PyList_GetItem(axes.get(), 0));
        return rows && columns ? std::optional<Shape>({*rows, *columns}) : std::nullopt;
    }

    unsigned typeSignsOf(PyObject* table) const override {
        const Ref manager = managerOf(table);
        const Ref blocks = manager ? fieldOf(manager.get(), blocksName_) : Ref();
        if (!blocks || !PyTuple_Check(blocks.get())) return TypesWereRead | NoText | Times | Extension;
        unsigned signs = TypesWereRead | NoText;
        for (Py_ssize_t at = 0; at < PyTuple_Size(blocks.get()); ++at) {
            const Ref values = fieldOf(PyTuple_GetItem(blocks.get(), at), valuesName_);
            const auto content = values ? arrays_.contentOf(values.get()) : PandasArrays::Content::Other;
            if (content == PandasArrays::Content::Text) signs &= ~NoText;
            if (content == PandasArrays::Content::Times) signs |= Times;
            if (content == PandasArrays::Content::Other) signs |= Extension;
        }
        return signs;
    }

    std::vector<std::optional<double>> bytesOf(const std::vector<PyObject*>& tables) const override {
        std::vector<std::int64_t> sizes;
        sizes.reserve(tables.size());
        for (PyObject* table : tables) {
            const auto shape = shapeOf(table);
            sizes.push_back(shape ? shape->rows * shape->columns : -1);
        }
        std::vector<std::optional<double>> bytes(tables.size());
        PandasArrays::Counted counted;
        for (const std::size_t place : estimates::tablesToMeasure(sizes)) {
            const Ref manager = managerOf(tables[place]);
            double sum = bytesOfEmptyTable;
            for (PyObject* name : {blocksName_, axesName_}) {
                if (const Ref parts = fieldOf(manager.get(), name))
                    sum += arrays_.bytesOf(parts.get(), counted);
            }
            bytes[place] = sum;
        }
        return bytes;
    }

private:
    /// Null unless it is of a kind that stores its indexes.
    Ref managerOf(PyObject* table) const {
        Ref manager = fieldOf(table, managerName_);
        if (!manager) return {};
        const auto [known, isNew] = storesAxes_.try_emplace(Py_TYPE(manager.get()));
        if (isNew) known->second = PandasArrays::storedField(manager.get(), axesName_) != nullptr;
        return known->second ? std::move(manager) : Ref();
    }

    PyTypeObject* frame_;
    PyObject* waysToFiles_;
    std::string folder_;
    mutable PandasArrays arrays_;
    mutable std::unordered_map<PyTypeObject*, bool> storesAxes_;
    PyObject* managerName_ = PyUnicode_InternFromString("_mgr");
    PyObject* axesName_ = PyUnicode_InternFromString("axes");
    PyObject* blocksName_ = PyUnicode_InternFromString("blocks");
    PyObject* valuesName_ = PyUnicode_InternFromString("values");
};

}  // namespace

std::unique_ptr<TableLibrary> pandasLibrary(PyTypeObject* frame, PyTypeObject* array, PyObject* waysToFiles,
                                            const std::string& folder) {
    return std::make_unique<Pandas>(frame, array, waysToFiles, folder);
}

}  // namespace recorder
