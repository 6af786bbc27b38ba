// The pages of the main window, with the sidebar that leads to them.
#pragma once

#include <QStackedWidget>

#include "views/pages/page.h"

class QTabBar;

namespace stagescope {

class Sidebar;

/// The pages of an open run, the links between them, and the way back.
class Workspace : public QWidget {
    Q_OBJECT

public:
    explicit Workspace(Session& session);

    [[nodiscard]] Page* currentPage() const { return static_cast<Page*>(stack_->currentWidget()); }

    /// All of them, whether or not they apply to the run.
    [[nodiscard]] const std::vector<Page*>& pages() const { return pages_; }

    /// False if the run has no such page.
    bool showPage(const QString& name);

    void goBack();
    void goForward();
    [[nodiscard]] bool canGoBack() const { return !back_.empty(); }
    [[nodiscard]] bool canGoForward() const { return !forward_.empty(); }

signals:
    void moved();

private:
    struct Place {
        Page* page = nullptr;
        std::optional<std::string> stage;
        std::optional<std::string> key;
    };

    void showPagesOfRun();
    void showEntry(const QString& entry);
    void showNeighbour(int step);
    void markCurrentPage();
    [[nodiscard]] std::vector<Page*> pagesOfRun() const;
    void follow(const std::string& view, const std::string& key);
    void noteMove();
    void step(std::vector<Place>& from, std::vector<Place>& to);
    void visit(const Place& place);
    [[nodiscard]] Place placeLeft() const;
    [[nodiscard]] Page* findPage(const QString& name) const;

    Session& session_;
    Sidebar* sidebar_;
    QTabBar* tabs_;  // of the pages that share the current one's entry
    QStackedWidget* stack_;
    std::vector<Page*> pages_;
    std::map<QString, Page*> lastOfEntry_;
    Place here_;
    std::vector<Place> back_;
    std::vector<Place> forward_;
    bool visiting_ = false;
};

}  // namespace stagescope
