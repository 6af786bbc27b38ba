#include "views/pages/stage_picker.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

#include "model/table/units.h"
#include "views/session/session.h"
#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {

StagePicker::StagePicker(Session& session, const QString& title) : session_(session), list_(new QListWidget) {
    list_->setObjectName("stages");
    list_->setAccessibleName("Stages");
    list_->setSelectionMode(QListWidget::ExtendedSelection);
    auto* only = new QPushButton("Onl&y these");
    only->setObjectName("onlyThese");
    only->setToolTip("Tick only the selected stages. Ctrl and a click selects several.");
    only->setEnabled(false);
    auto* all = new QPushButton("&All");
    all->setObjectName("allStages");
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(only);
    buttons->addWidget(all);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(4);
    layout->addWidget(paneTitle(title));
    layout->addWidget(list_);
    layout->addLayout(buttons);
    connect(only, &QPushButton::clicked, this, [this] { tick(true); });
    connect(all, &QPushButton::clicked, this, [this] { tick(false); });
    connect(list_, &QListWidget::itemChanged, this, &StagePicker::changed);
    connect(list_, &QListWidget::itemSelectionChanged, only,
            [this, only] { only->setEnabled(!list_->selectedItems().isEmpty()); });
    connect(&session, &Session::runChanged, this, [this] {
        list_->clear();
        run_.reset();
    });
}

void StagePicker::refresh() {
    if (run_ == session_.scope()->run) return;
    std::set<std::string> unticked;
    for (int i = 0; i < list_->count(); ++i) {
        if (list_->item(i)->checkState() != Qt::Checked) unticked.insert(run_->stages[i]);
    }
    list_->clear();
    run_ = session_.scope()->run;
    for (const std::string& stage : run_->stages) {
        auto* item =
            new QListWidgetItem(theme::swatch(session_.stageColour(stage)), qtText(stageLabel(stage)));
        item->setCheckState(unticked.contains(stage) ? Qt::Unchecked : Qt::Checked);
        list_->addItem(item);
    }
}

std::vector<std::string> StagePicker::ticked() const {
    std::vector<std::string> stages;
    for (int i = 0; i < list_->count(); ++i) {
        if (list_->item(i)->checkState() == Qt::Checked) stages.push_back(run_->stages[i]);
    }
    return stages;
}

void StagePicker::tick(bool onlySelected) {
    {
        const QSignalBlocker once(this);
        for (int i = 0; i < list_->count(); ++i)
            list_->item(i)->setCheckState(!onlySelected || list_->item(i)->isSelected() ? Qt::Checked
                                                                                        : Qt::Unchecked);
    }
    emit changed();
}

}  // namespace stagescope
