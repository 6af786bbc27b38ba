// The pane that shows the code behind a selected row.
#pragma once

#include "model/source/listing.h"
#include "views/session/job.h"
#include "views/widgets/pane.h"

class QToolButton;

namespace stagescope {

class CodeListing;
class Session;

/// The code of a call site or a creation line, and how sure we are that it is the code that ran.
class SourcePane : public Pane {
public:
    explicit SourcePane(Session& session, Margin margin = Margin::Time);

    /// "module:line", or a module alone for its costliest line.
    void showSite(const std::string& site, bool ofBaseline = false);

    /// With an empty site, it says that the place is unknown.
    void showSiteIfKnown(std::string_view site);

    /// Whose peak a margin of memory explains, from the next site on.
    void setStageOfPeak(std::string stage) { stageOfPeak_ = std::move(stage); }
    void clear(const QString& reason) override;

private:
    /// Where the user stepped in from.
    struct Step {
        std::string site;
        int line;
    };

    void load(const std::string& site, std::optional<int> line = {});
    void stepIn();
    void stepBack();
    void enableSteps();
    QToolButton* addButton(const QString& name, const QString& text, const QString& tip,
                           const QKeySequence& keys, const std::function<void()>& act);
    void present(const Listing& listing);
    void showPlace(std::optional<int> line, const std::string& function);
    void stepToHotLine(int step);
    void offerFiles();
    void askForFile();

    Session& session_;
    CodeListing* code_;
    QLabel* note_;
    QList<QToolButton*> codeButtons_;
    QToolButton* locate_ = nullptr;
    QToolButton* stepIn_ = nullptr;
    QToolButton* stepBack_ = nullptr;
    Margin margin_;
    std::string stageOfPeak_;
    std::vector<Step> trail_;
    std::string site_;
    bool ofBaseline_ = false;
    Listing listing_;
    Job job_;
};

}  // namespace stagescope
