// The state that the window's pages share.
#pragma once

#include <QColor>
#include <QFileSystemWatcher>
#include <QTimer>

#include "model/compare/run_diff.h"
#include "views/session/job.h"

namespace stagescope {

namespace advice {
struct Advice;
}
using AdviceMaker = std::function<const advice::Advice&()>;

struct OpenRequest {
    std::vector<Path> paths;
    std::optional<std::string> stage;
    std::vector<Path> baseline;
    std::vector<Path> sources;
    std::vector<Path> baselineSources;
    bool live = true;  // reload as the files change
    QString page;      // the one to show first
    bool recursive = false;
};

/// What all the pages share: the open run and its baseline, the selection within it, and the filter.
class Session : public QObject {
    Q_OBJECT

public:
    Session();

    /// The run that is open stays until the new one has loaded.
    void open(const OpenRequest& request);
    void close();

    void openWithSubfolders(OpenRequest request);

    /// The last request, if it failed because all its files are in subfolders.
    [[nodiscard]] const std::optional<OpenRequest>& refusedRequest() const { return refused_; }

    /// Stops the loading of a run, or else whatever is reading files. False if nothing is.
    bool cancelLoading();
    [[nodiscard]] const Job& loading() const { return loading_; }
    [[nodiscard]] const OpenRequest& request() const { return request_; }

    /// Null while no run is open.
    [[nodiscard]] const ScopePtr& scope() const { return scope_; }
    [[nodiscard]] SourcesPtr sources() const {
        return sources_ ? sources_->ofStage(scope_->selection.stage) : nullptr;
    }

    /// Gives the advice for the scope, which is worked out once; call the result off the UI thread.
    [[nodiscard]] AdviceMaker advice() const;

    /// For when the user's code has changed.
    void readSourcesAgain();

    /// The files of the run and its baseline, which no export may overwrite.
    [[nodiscard]] std::vector<Path> inputs() const;

    /// Remembered for the next time this run is opened.
    void chooseSource(const std::string& module, const Path& file);

    /// No paths drops the baseline.
    void openBaseline(const std::vector<Path>& paths);
    [[nodiscard]] const RunPtr& baseline() const { return baseline_; }

    /// Makes the comparison with the baseline; call the result off the UI thread.
    [[nodiscard]] std::function<RunDiff()> diff() const;

    /// As last asked for; scope() catches up with it.
    [[nodiscard]] const Selection& selection() const { return selection_; }
    void selectInterval(const std::optional<Interval>& interval);
    void selectStage(const std::optional<std::string>& stage);
    void setUnticked(KeySet unticked);

    [[nodiscard]] const QString& filter() const { return filter_; }
    void setFilter(const QString& filter);

    [[nodiscard]] QColor stageColour(std::string_view stage) const;

signals:
    void loadingChanged();
    /// An empty sentence withdraws the last one.
    void failed(const QString& sentence);
    /// Another run, or none. A reload of the same one is only a new scope.
    void runChanged();
    void selectionChanged();
    void scopeChanged();
    void filterChanged();
    void linkFollowed(const std::string& view, const std::string& key);

private:
    void setRun(const OpenRequest& request, ScopePtr scope, RunPtr baseline);
    void setBaseline(RunPtr baseline);
    void setScope(ScopePtr scope);
    void select(Selection selection);
    void rescope();
    void reload();
    void failToLoad(const QString& sentence);
    [[nodiscard]] QString sourceSetting() const;
    void renewSources();

    OpenRequest request_;
    std::optional<OpenRequest> refused_;
    RunPtr run_;  // the newest; scope_ catches up with it
    ScopePtr scope_;
    SourcesPtr sources_;
    std::shared_ptr<Lazy<advice::Advice>> advice_;
    RunPtr baseline_;
    SourcesPtr baselineSources_;
    Selection selection_;
    QString filter_;
    QString reloadFailure_;
    QFileSystemWatcher watcher_;
    QTimer reloadTimer_;
    Job loading_;
    Job reloading_;
    Job selecting_;
};

}  // namespace stagescope
