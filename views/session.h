#pragma once

#include <QColor>
#include <QObject>

#include "model/run/scope.h"
#include "views/job.h"

namespace stagescope {

/// What all the pages share: the open run, the selection within it, and the filter.
class Session : public QObject {
    Q_OBJECT

public:
    /// The run that is open stays until the new one has loaded.
    void open(const std::vector<Path>& paths, const std::optional<std::string>& stage = {});
    void close();
    void cancelLoading();
    [[nodiscard]] const Job& loading() const { return loading_; }

    /// Null while no run is open.
    [[nodiscard]] const ScopePtr& scope() const { return scope_; }

    /// As last asked for; scope() catches up with it.
    [[nodiscard]] const Selection& selection() const { return selection_; }
    void selectStage(const std::optional<std::string>& stage);
    void setUnticked(KeySet unticked);

    [[nodiscard]] const QString& filter() const { return filter_; }
    void setFilter(const QString& filter);

    [[nodiscard]] QColor stageColour(std::string_view stage) const;

signals:
    void loadingChanged();
    void failed(const QString& sentence);
    void runChanged();
    void selectionChanged();
    void scopeChanged();
    void filterChanged();
    void linkFollowed(const std::string& view, const std::string& key);

private:
    void setRun(ScopePtr scope);
    void select(Selection selection);

    ScopePtr scope_;
    Selection selection_;
    QString filter_;
    Job loading_;
    Job selecting_;
};

}  // namespace stagescope
