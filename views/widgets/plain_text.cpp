#include "views/widgets/plain_text.h"

#include <QLabel>
#include <QMessageBox>
#include <QPainter>

namespace stagescope {

namespace {

class ElidedLabel : public QLabel {
protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter(this).drawText(contentsRect(), Qt::AlignVCenter,
                                fontMetrics().elidedText(text(), Qt::ElideMiddle, contentsRect().width()));
    }
};

}  // namespace

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* emptyPaneLabel() {
    QLabel* label = plainLabel();
    label->setObjectName("whyEmpty");
    label->setAlignment(Qt::AlignCenter);
    label->setWordWrap(true);
    label->setMargin(12);
    label->setForegroundRole(QPalette::PlaceholderText);
    label->setBackgroundRole(QPalette::Base);
    label->setAutoFillBackground(true);
    label->setFrameShape(QFrame::StyledPanel);
    return label;
}

QLabel* paneTitle(const QString& text) {
    QLabel* label = new ElidedLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setObjectName("title");
    QFont font;
    font.setBold(true);
    label->setFont(font);
    label->setContentsMargins(2, 2, 2, 2);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return label;
}

QString plainToolTip(const QString& text) {
    const bool wraps = text.size() > 70 && !text.contains('\n');
    return QString("<p style='white-space:%1'>%2</p>").arg(wraps ? "pre-wrap" : "pre", text.toHtmlEscaped());
}

QString plainMenuText(QString text) {
    return text.replace('&', "&&");
}

void showError(QWidget* parent, const QString& title, const QString& sentence) {
    auto* box = new QMessageBox(QMessageBox::Warning, title, {}, QMessageBox::Ok, parent);
    box->setTextFormat(Qt::PlainText);
    box->setText(sentence);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

}  // namespace stagescope
