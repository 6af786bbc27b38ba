#include "app/window/scope_bar.h"

#include <QComboBox>
#include <QEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

#include "model/table/units.h"
#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {

ScopeBar::ScopeBar(Session& session, Workspace& workspace, const QList<std::pair<QString, QMenu*>>& menus)
    : QToolBar("Tools"),
      session_(session),
      workspace_(workspace),
      stage_(new QComboBox),
      filter_(new QLineEdit) {
    setObjectName("tools");
    setMovable(false);
    toggleViewAction()->setVisible(false);
    addHistory();
    setIconSize({16, 16});
    const auto addButton = [this](const QString& icon, const QString& text) {
        auto* button = new QToolButton;
        button->setObjectName(icon + "Button");
        button->setText(text);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        addWidget(button);
        icons_.emplace_back(icon, button);
        return button;
    };
    for (const auto& [icon, menu] : menus) {
        QToolButton* button = addButton(icon, menu->title().remove('&') + "  ");
        button->setMenu(menu);
        button->setPopupMode(QToolButton::InstantPopup);
    }
    connect(addButton("record", "Record"), &QToolButton::clicked, this,
            [this] { workspace_.showPage("record"); });
    paintIcons();
    addSeparator();
    addStageSelector();
    addFilter();
    addInterval();
    connect(&session, &Session::selectionChanged, this, &ScopeBar::update);
    connect(&workspace, &Workspace::moved, this, &ScopeBar::update);
}

void ScopeBar::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) paintIcons();
    QToolBar::changeEvent(event);
}

void ScopeBar::paintIcons() {
    for (const auto& [name, button] : icons_) {
        const QIcon icon = theme::toolIcon(name);
        button->defaultAction() ? button->defaultAction()->setIcon(icon) : button->setIcon(icon);
    }
}

void ScopeBar::addHistory() {
    QAction* back = addAction("&Back", QKeySequence::Back, &workspace_, &Workspace::goBack);
    QAction* forward = addAction("&Forward", QKeySequence::Forward, &workspace_, &Workspace::goForward);
    for (const auto& [action, icon] : {std::pair(back, "back"), std::pair(forward, "forward")}) {
        const QString name = action->text().remove('&');
        icons_.emplace_back(icon, static_cast<QToolButton*>(widgetForAction(action)));
        action->setToolTip(QString("%1 (%2)").arg(name, action->shortcut().toString()));
        widgetForAction(action)->setAccessibleName(name);
    }
    connect(&workspace_, &Workspace::moved, this, [=, this] {
        back->setEnabled(workspace_.canGoBack());
        forward->setEnabled(workspace_.canGoForward());
    });
    navigation_ << back << forward;
}

void ScopeBar::addStageSelector() {
    stage_->setObjectName("stageSelector");
    stage_->setAccessibleName("Stage");
    stage_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    stage_->setMaximumWidth(360);
    connect(stage_, &QComboBox::activated, this, [this](int index) {
        session_.selectStage(index == 0 ? std::nullopt : std::optional(listedStages_[index - 1]));
    });
    addWidget(plainLabel("  Stage: "));
    addWidget(stage_);
    auto* choose = new QAction("Choose the &stage", this);
    choose->setShortcut(Qt::CTRL | Qt::Key_G);
    connect(choose, &QAction::triggered, this, [this] {
        if (stage_->isEnabled() && isVisible()) stage_->showPopup();
    });
    navigation_ << choose;
}

void ScopeBar::addFilter() {
    filter_->setObjectName("filter");
    filter_->setAccessibleName("Filter");
    filter_->setPlaceholderText("Filter (Ctrl+F)");
    filter_->setClearButtonEnabled(true);
    filter_->findChild<QToolButton*>()->setAccessibleName("Clear the filter");
    filter_->setMaximumWidth(360);
    connect(filter_, &QLineEdit::textChanged, &session_, &Session::setFilter);
    connect(filter_, &QLineEdit::returnPressed, this, [this] { workspace_.currentPage()->setFocus(); });
    connect(&session_, &Session::filterChanged, this, [this] {
        if (filter_->text() != session_.filter()) filter_->setText(session_.filter());
    });
    addWidget(plainLabel("   "));
    addWidget(filter_);
    auto* find = new QAction("F&ilter", this);
    find->setShortcut(QKeySequence::Find);
    connect(find, &QAction::triggered, this, [this] {
        filter_->setFocus();
        filter_->selectAll();
    });
    navigation_ << find;
}

void ScopeBar::addInterval() {
    QAction* drop = addAction("", this, [this] { session_.selectInterval({}); });
    drop->setObjectName("dropInterval");
    drop->setToolTip(
        "Sampled times, and I/O calls, are those of this range. Exact table calls, CPU time and memory are "
        "still of the whole run. Click, or press Esc, to drop it.");
    widgetForAction(drop)->setAccessibleName("Drop the range of time");
    connect(&session_, &Session::selectionChanged, this, [this, drop] {
        const auto& interval = session_.selection().interval;
        drop->setVisible(interval.has_value());
        if (!interval) return;
        const Run& run = *session_.scope()->run;
        const auto seconds = [&](std::int64_t time) {
            return qtText(formatSeconds(Interval{run.clockedSpan.begin, time}.seconds()));
        };
        drop->setText(QString("%1 from %2, for %3  ✕")
                          .arg(!run.has(topics::recordings) ? "I/O"
                               : run.has(topics::io)        ? "Samples and I/O"
                                                            : "Samples",
                               seconds(interval->begin), qtText(formatSeconds(interval->seconds()))));
    });
    drop->setVisible(false);
}

void ScopeBar::update() {
    if (!session_.scope()) return;
    if (const auto& stages = session_.scope()->run->stages; stages != listedStages_) {
        listedStages_ = stages;
        stage_->clear();
        stage_->addItem("All stages");
        for (const std::string& stage : stages) {
            stage_->addItem(theme::swatch(session_.stageColour(stage)), qtText(stageLabel(stage)));
        }
    }
    const auto chosen = std::find(listedStages_.begin(), listedStages_.end(), session_.selection().stage);
    stage_->setCurrentIndex(
        chosen == listedStages_.end() ? 0 : static_cast<int>(chosen - listedStages_.begin()) + 1);
    filter_->setEnabled(workspace_.currentPage()->followsFilter());
    filter_->setPlaceholderText(filter_->isEnabled() ? "Filter (Ctrl+F)" : "This page has no filter");
    stage_->setEnabled(workspace_.currentPage()->followsStageSelector());
    stage_->setToolTip(stage_->isEnabled() ? "Narrow every page to one stage (Ctrl+G)"
                                           : "This page covers every stage");
}

}  // namespace stagescope
