#include "views/session.h"

#include "model/run/load.h"
#include "views/theme.h"

namespace stagescope {

void Session::open(const std::vector<Path>& paths, const std::optional<std::string>& stage) {
    loading_.start(
        [paths, stage](Progress& progress) {
            const RunPtr run = loadRun(paths, progress);
            Selection selection;
            if (stage) selection.stage = run->findStage(*stage);
            return std::make_shared<const Scope>(Scope::of(run, selection));
        },
        [this](ScopePtr scope) { setRun(std::move(scope)); },
        [this](const QString& sentence) {
            emit loadingChanged();
            emit failed(sentence);
        });
    emit loadingChanged();
}

void Session::close() {
    loading_.cancel();
    setRun(nullptr);
}

void Session::cancelLoading() {
    loading_.cancel();
    emit loadingChanged();
}

void Session::setRun(ScopePtr scope) {
    selecting_.cancel();
    scope_ = std::move(scope);
    selection_ = scope_ ? scope_->selection : Selection();
    setFilter({});
    emit loadingChanged();
    emit runChanged();
    emit selectionChanged();
    emit scopeChanged();
}

void Session::selectStage(const std::optional<std::string>& stage) {
    select({stage, selection_.unticked});
}

void Session::setUnticked(KeySet unticked) {
    select({selection_.stage, std::move(unticked)});
}

void Session::select(Selection selection) {
    if (!scope_ || selection == selection_) return;
    selection_ = std::move(selection);
    selecting_.start([run = scope_->run, wanted = selection_](
                         Progress&) { return std::make_shared<const Scope>(Scope::of(run, wanted)); },
                     [this](ScopePtr scope) {
                         scope_ = std::move(scope);
                         emit scopeChanged();
                     },
                     [this](const QString& sentence) { emit failed(sentence); });
    emit selectionChanged();
}

void Session::setFilter(const QString& filter) {
    if (filter == filter_) return;
    filter_ = filter;
    emit filterChanged();
}

QColor Session::stageColour(std::string_view stage) const {
    if (!scope_) return theme::cost();
    const auto& stages = scope_->run->stages;
    return theme::stage(std::find(stages.begin(), stages.end(), stage) - stages.begin());
}

}  // namespace stagescope
