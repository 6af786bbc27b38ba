#include "views/session/session.h"

#include <malloc.h>

#include <QCryptographicHash>
#include <QSettings>

#include "model/advice/advise.h"
#include "model/import/find_files.h"
#include "model/import/load.h"
#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {
namespace {

// The watcher misses files rewritten in place and changes made by other hosts, so there is a slow poll too.
constexpr int pollMilliseconds = 1000;
constexpr int promptMilliseconds = 150;

/// The run and its baseline.
std::pair<ScopePtr, RunPtr> load(const OpenRequest& request, Progress& progress) {
    const RunPtr run = loadRun(request.paths, progress, {request.recursive, request.live});
    malloc_trim(0);  // a large trace leaves hundreds of megabytes, which other threads could not use again
    Selection selection;
    if (request.stage) selection.stage = run->findStage(*request.stage);
    return {std::make_shared<const Scope>(Scope::of(run, selection)),
            request.baseline.empty() ? nullptr : loadRun(request.baseline, progress, {request.recursive})};
}

}  // namespace

Session::Session() {
    reloadTimer_.setSingleShot(true);
    connect(&reloadTimer_, &QTimer::timeout, this, &Session::reload);
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (reloadTimer_.remainingTime() > promptMilliseconds) reloadTimer_.start(promptMilliseconds);
    });
}

void Session::open(const OpenRequest& request) {
    refused_.reset();
    const auto needsSubfolders = std::make_shared<std::atomic<bool>>(false);
    loading_.start(
        [request, needsSubfolders](Progress& progress) {
            try {
                return load(request, progress);
            } catch (const OnlyInSubfolders&) {
                *needsSubfolders = true;
                throw;
            }
        },
        [this, request](const std::pair<ScopePtr, RunPtr>& loaded) {
            setRun(request, loaded.first, loaded.second);
        },
        [this, request, needsSubfolders](const QString& sentence) {
            if (*needsSubfolders) refused_ = request;
            failToLoad(sentence);
        });
    emit loadingChanged();
}

void Session::openWithSubfolders(OpenRequest request) {
    request.recursive = true;
    open(request);
}

void Session::openBaseline(const std::vector<Path>& paths) {
    const LoadOptions options{.recursive = request_.recursive};
    loading_.start(
        [paths, options](Progress& progress) {
            return paths.empty() ? nullptr : loadRun(paths, progress, options);
        },
        [this](RunPtr baseline) {
            request_.baselineSources.clear();
            setBaseline(std::move(baseline));
            emit loadingChanged();
            emit scopeChanged();
            if (baseline_) emit linkFollowed("diff", {});
        },
        [this](const QString& sentence) { failToLoad(sentence); });
    emit loadingChanged();
}

void Session::failToLoad(const QString& sentence) {
    emit loadingChanged();
    emit failed(sentence);
}

void Session::close() {
    loading_.cancel();
    setRun({}, nullptr, nullptr);
}

bool Session::cancelLoading() {
    const bool wasLoading = loading_.running();
    Job* other = wasLoading ? nullptr : Job::noticeable();
    loading_.cancel();
    emit loadingChanged();
    if (other) other->interrupt();
    return wasLoading || other;
}

void Session::setRun(const OpenRequest& request, ScopePtr scope, RunPtr baseline) {
    selecting_.cancel();
    reloading_.cancel();
    reloadTimer_.stop();
    request_ = request;
    refused_.reset();
    scope_ = std::move(scope);
    run_ = scope_ ? scope_->run : nullptr;
    selection_ = scope_ ? scope_->selection : Selection();
    renewSources();
    setBaseline(std::move(baseline));
    if (!watcher_.directories().isEmpty()) watcher_.removePaths(watcher_.directories());
    if (run_ && request.live) {
        watcher_.addPath(qtText(run_->folder().native()));
        reloadTimer_.start(pollMilliseconds);
    }
    setFilter({});
    emit loadingChanged();
    emit runChanged();
    emit selectionChanged();
    emit scopeChanged();
}

void Session::setBaseline(RunPtr baseline) {
    baseline_ = std::move(baseline);
    baselineSources_ =
        baseline_ ? std::make_shared<Sources>(
                        baseline_, SourceHints{.folders = request_.baselineSources, .prefersKeptCode = true})
                  : nullptr;
}

AdviceMaker Session::advice() const {
    return [lazy = advice_, scope = scope_, sources = sources()]() -> const advice::Advice& {
        return lazy->get([&] { return advice::adviceFor(*scope, *sources); });
    };
}

void Session::readSourcesAgain() {
    renewSources();
    emit scopeChanged();
}

std::vector<Path> Session::inputs() const {
    std::vector<Path> files;
    for (const RunPtr& run : {run_, baseline_}) {
        if (run) files.insert(files.end(), run->inputs.begin(), run->inputs.end());
    }
    return files;
}

std::function<RunDiff()> Session::diff() const {
    return [scope = scope_, sources = sources_, baseline = baseline_, baselineSources = baselineSources_] {
        // A range of time means nothing in another run.
        return RunDiff{Scope::of(baseline, {scope->selection.stage}), scope->withoutInterval(),
                       baselineSources, sources};
    };
}

void Session::reload() {
    const auto finish = [this](const QString& failure) {
        if (std::exchange(reloadFailure_, failure) != failure) emit failed(failure);
        reloadTimer_.start(pollMilliseconds);
    };
    reloading_.start(
        [run = run_](Progress& progress) { return reloadRun(run, progress); },
        [this, finish](const RunPtr& run) {
            finish({});
            if (std::exchange(run_, run) == run) return;
            if (std::count(run->stages.begin(), run->stages.end(), selection_.stage) == 0)
                selection_.stage.reset();
            rescope();
        },
        [finish](const QString& sentence) { finish(sentence + " The figures shown are the earlier ones."); });
}

void Session::selectStage(const std::optional<std::string>& stage) {
    Selection selection = selection_;
    selection.stage = stage;
    select(std::move(selection));
}

void Session::selectInterval(const std::optional<Interval>& interval) {
    select({selection_.stage, selection_.unticked, interval});
}

void Session::setUnticked(KeySet unticked) {
    Selection selection = selection_;
    selection.unticked = std::move(unticked);
    select(std::move(selection));
}

void Session::select(Selection selection) {
    if (!scope_ || selection == selection_) return;
    selection_ = std::move(selection);
    rescope();
    emit selectionChanged();
}

void Session::rescope() {
    selecting_.start(
        [run = run_, wanted = selection_](Progress& progress) {
            return std::make_shared<const Scope>(Scope::of(run, wanted, &progress));
        },
        [this](ScopePtr scope) { setScope(std::move(scope)); },
        [this](const QString& sentence) {
            selection_ = scope_->selection;
            emit selectionChanged();
            emit failed(sentence);
        });
}

void Session::setScope(ScopePtr scope) {
    const bool reloaded = scope->run != scope_->run;
    scope_ = std::move(scope);
    advice_ = std::make_shared<Lazy<advice::Advice>>();
    if (reloaded) {
        renewSources();
        emit selectionChanged();
    }
    emit scopeChanged();
}

/// The runs of one project usually lie side by side, so the answers are kept for their parent folder.
QString Session::sourceSetting() const {
    const std::string project = scope_->run->folder().parent_path();
    return "sources/" + QCryptographicHash::hash(project, QCryptographicHash::Sha256).toHex().left(16);
}

void Session::renewSources() {
    advice_ = std::make_shared<Lazy<advice::Advice>>();
    sources_.reset();
    if (!scope_) return;
    SourceHints hints{request_.sources};
    const QVariantMap chosen = QSettings().value(sourceSetting()).toMap();
    for (const auto& [module, file] : chosen.asKeyValueRange())
        hints.chosen[module.toStdString()] = file.toString().toStdString();
    sources_ = std::make_shared<Sources>(scope_->run, std::move(hints));
}

void Session::chooseSource(const std::string& module, const Path& file) {
    QSettings settings;
    QVariantMap chosen = settings.value(sourceSetting()).toMap();
    chosen[qtText(module)] = qtText(file.native());
    settings.setValue(sourceSetting(), chosen);
    readSourcesAgain();
}

void Session::setFilter(const QString& filter) {
    if (filter == filter_) return;
    filter_ = filter;
    emit filterChanged();
}

QColor Session::stageColour(std::string_view stage) const {
    return scope_ ? theme::stage(stage, scope_->run->stages) : theme::cost();
}

}  // namespace stagescope
