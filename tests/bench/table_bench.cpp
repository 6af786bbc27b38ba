// Sorts and filters a million call sites in our panel, and in a view on a QSortFilterProxyModel.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <QApplication>
#include <QElapsedTimer>
#include <QSortFilterProxyModel>
#include <QTableView>
#include <QTimer>

#include <random>

#include "model/run/tally/call_tables.h"
#include "views/session/session.h"
#include "views/table/table_panel.h"
#include "views/widgets/plain_text.h"

using namespace stagescope;

namespace {

constexpr const char* filterText = "step12";

Table millionSites() {
    Names names;
    tally::Totals totals;
    std::mt19937 dice(1);
    for (int i = 0; i < 1'000'000; ++i) {
        totals.sites.push_back(
            {names.intern("s"), names.intern(fmt::format("pipeline.step{}:{}", i % 100, i)),
             names.intern("append"), static_cast<std::int64_t>(dice() % 100'000), dice() * 1e-9});
    }
    return tally::sitesTable(
        {&names, {tally::LibraryCalls::of(libraries::daffodil, std::move(totals), names, {})}});
}

/// The least that a model for the proxy can do: raw values, nothing formatted.
class PlainModel : public QAbstractTableModel {
public:
    [[nodiscard]] int rowCount(const QModelIndex& /*parent*/) const override { return table_.rowCount(); }
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override { return 4; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        if (role != Qt::DisplayRole) return {};
        const Cell& cell = table_.at(index.row(), index.column());
        return index.column() < 2 ? QVariant(qtText(textOf(cell))) : QVariant(numberOf(cell));
    }

private:
    Table table_ = millionSites();
};

/// Returns the longest time that the event loop went without turning, in milliseconds.
double finish(const std::function<void()>& request) {
    QElapsedTimer sinceTick;
    qint64 longest = 0;
    const auto tick = [&] {
        longest = std::max(longest, sinceTick.nsecsElapsed());
        sinceTick.start();
    };
    QTimer pulse;
    QObject::connect(&pulse, &QTimer::timeout, tick);
    pulse.start(1);
    sinceTick.start();
    request();
    while (Job::anyRunning()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QApplication::processEvents();
    tick();
    return static_cast<double>(longest) / 1e6;
}

void add(const char* name, int iterations, const std::function<void()>& prepare,
         const std::function<void()>& request) {
    const auto run = [=](benchmark::State& state) {
        double longest = 0;
        for ([[maybe_unused]] auto round : state) {
            state.PauseTiming();
            finish(prepare);
            state.ResumeTiming();
            longest = std::max(longest, finish(request));
        }
        state.counters["longest_stall_ms"] = longest;
    };
    benchmark::RegisterBenchmark(name, run)->Iterations(iterations)->Unit(benchmark::kMillisecond);
}

}  // namespace

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    benchmark::Initialize(&argc, argv);
    const QApplication application(argc, argv);

    Session session;
    TablePanel panel(session, "main", "Call sites");
    panel.show();
    finish([&] { panel.load(millionSites); });
    add("panel_sort", 5, [&] { panel.sortBy("seconds", true); }, [&] { panel.sortBy("calls", true); });
    add("panel_filter", 5, [&] { panel.setFilter({}); }, [&] { panel.setFilter(filterText); });
    add("panel_clear", 5, [&] { panel.setFilter(filterText); }, [&] { panel.setFilter({}); });

    PlainModel model;
    QSortFilterProxyModel proxy;
    proxy.setSourceModel(&model);
    proxy.setFilterCaseSensitivity(Qt::CaseInsensitive);
    QTableView view;
    view.setModel(&proxy);
    view.show();
    const auto filterBy = [&](const char* text) {
        return [&proxy, text] { proxy.setFilterFixedString(text); };
    };
    add("proxy_sort", 1, [] {}, [&] { proxy.sort(2, Qt::DescendingOrder); });
    add("proxy_filter", 1, [] {}, filterBy(filterText));
    add("proxy_clear", 1, filterBy(filterText), filterBy(""));
    benchmark::RunSpecifiedBenchmarks();
}
