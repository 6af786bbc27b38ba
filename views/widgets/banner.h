// The banner for failures and lost data.
#pragma once

#include <QFrame>

class QLabel;
class QPushButton;

namespace stagescope {

/// A strip across the window for what must not be missed, with a button, and at times a remedy.
class Banner : public QFrame {
    Q_OBJECT

public:
    Banner(const QString& name, const QString& buttonText, const QString& remedyText);

    /// Empty text hides it.
    void setText(const QString& text, bool urgent = true);

    /// Shows or hides the second button.
    void offerRemedy(bool offered);

signals:
    void clicked();
    void remedyClicked();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* label_;
    QPushButton* remedy_;
    bool urgent_ = true;
};

}  // namespace stagescope
