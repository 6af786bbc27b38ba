#include "views/pages/start_page.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

#include "views/session/recent_runs.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

StartPage::StartPage(const QList<QAction*>& actions) : recent_(new QListWidget) {
    setObjectName("start");
    QLabel* name = plainLabel("Stagescope");
    QFont large = name->font();
    large.setPointSizeF(large.pointSizeF() * 2.6);
    name->setFont(large);
    QLabel* hint = plainLabel("Record a pipeline, or open a folder of recordings, profiles or traces.");
    hint->setForegroundRole(QPalette::PlaceholderText);

    auto* buttons = new QHBoxLayout;
    for (QAction* action : actions) {
        auto* button = new QPushButton(action->text().remove('&'));
        button->setObjectName(action->objectName());
        button->setMinimumHeight(36);
        button->setAutoDefault(true);
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        buttons->addWidget(button);
        if (!focusProxy()) setFocusProxy(button);
    }

    recent_->setAccessibleName("Recent runs");
    recent_->setTextElideMode(Qt::ElideLeft);
    recent_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    recent_->setSpacing(2);
    const auto choose = [this](QListWidgetItem* item) {
        if (!runs_.empty()) emit runChosen(runs_[recent_->row(item)]);
    };
    connect(recent_, &QListWidget::itemClicked, this, choose);
    connect(recent_, &QListWidget::itemActivated, this, choose);

    auto* column = new QVBoxLayout;
    column->setSpacing(10);
    column->addStretch(2);
    column->addWidget(name);
    column->addWidget(hint);
    column->addLayout(buttons);
    column->addSpacing(14);
    column->addWidget(paneTitle("Recent runs"));
    column->addWidget(recent_, 3);
    column->addStretch(2);
    auto* layout = new QHBoxLayout(this);
    layout->addStretch(1);
    layout->addLayout(column, 2);
    layout->addStretch(1);
}

void StartPage::showEvent(QShowEvent* /*event*/) {
    runs_ = recentRuns();
    recent_->clear();
    for (const auto& paths : runs_) recent_->addItem(describeRun(paths));
    if (runs_.empty()) (new QListWidgetItem("The runs you open will be listed here.", recent_))->setFlags({});
}

}  // namespace stagescope
