// The frame around each part of a page.
#pragma once

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QStackedLayout;

namespace stagescope {

/// A titled part of a page, which shows either its content or why there is none.
class Pane : public QWidget {
    Q_OBJECT

public:
    Pane(const QString& name, const QString& title);

    [[nodiscard]] QString title() const;
    void setTitle(const QString& title);

    /// Puts a control at the right of the title.
    void addControl(QWidget* control);

    /// Drops the content and says why.
    virtual void clear(const QString& reason) = 0;

protected:
    void setContent(QWidget* content);
    void showContent();
    void showWhyEmpty(const QString& reason);

private:
    QLabel* title_;
    QLabel* whyEmpty_;
    QHBoxLayout* heading_;
    QStackedLayout* stack_;
    QWidget* content_ = nullptr;
};

}  // namespace stagescope
