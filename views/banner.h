#pragma once

#include <QFrame>

class QLabel;
class QPushButton;

namespace stagescope {

/// A strip across the window for what must not be missed, with one button.
class Banner : public QFrame {
    Q_OBJECT

public:
    Banner(const QString& name, const QString& buttonText);

    /// Empty text hides it.
    void setText(const QString& text, bool urgent = true);

signals:
    void clicked();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* label_;
    bool urgent_ = true;
};

}  // namespace stagescope
