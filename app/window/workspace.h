// The tabs of the main window.
#pragma once

#include <QTabWidget>

#include "views/pages/page.h"

namespace stagescope {

/// The pages of an open run, the links between them, and the way back.
class Workspace : public QTabWidget {
    Q_OBJECT

public:
    explicit Workspace(Session& session);

    [[nodiscard]] Page* currentPage() const { return static_cast<Page*>(currentWidget()); }
    [[nodiscard]] Page* pageAt(int index) const { return static_cast<Page*>(widget(index)); }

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
    void follow(const std::string& view, const std::string& key);
    void noteMove();
    void step(std::vector<Place>& from, std::vector<Place>& to);
    void visit(const Place& place);
    [[nodiscard]] Place placeLeft() const;
    [[nodiscard]] Page* findPage(const QString& name) const;

    Session& session_;
    Place here_;
    std::vector<Place> back_;
    std::vector<Place> forward_;
    bool visiting_ = false;
};

}  // namespace stagescope
