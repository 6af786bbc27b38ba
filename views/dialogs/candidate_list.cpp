#include "views/dialogs/candidate_list.h"

#include <QHeaderView>

#include <numeric>

#include "views/widgets/plain_text.h"

namespace stagescope {
namespace {

constexpr int numberRole = Qt::UserRole;
constexpr int roundRole = Qt::UserRole + 1;

bool hasTick(const QTreeWidgetItem* item) {
    return item->data(0, Qt::CheckStateRole).isValid();
}

}  // namespace

CandidateList::CandidateList() {
    setObjectName("candidates");
    setAccessibleName("The candidates, and what their trials showed");
    setHeaderLabels({"Outcome", "Candidate", "What the trial showed"});
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(2, QHeaderView::Stretch);
    connect(this, &QTreeWidget::itemChanged, this, &CandidateList::followTick);
}

void CandidateList::showCandidates(const tune::Tuning& tuning, bool hasTicks) {
    const QSignalBlocker quietly(this);
    clear();
    std::vector<std::size_t> order(tuning.candidates.size());
    std::iota(order.begin(), order.end(), 0);
    const tune::Chosen kept = tuning.kept();
    std::ranges::stable_partition(order, [&](std::size_t number) { return kept.contains(number); });
    for (const std::size_t number : order) {
        const tune::Candidate& candidate = tuning.candidates[number];
        if (!candidate.isListed()) continue;
        auto* item = new QTreeWidgetItem(
            this, {qtText(candidate.outcomeName()), qtText(candidate.label()), qtText(candidate.detail)});
        item->setData(0, numberRole, static_cast<qulonglong>(number));
        item->setData(0, roundRole, candidate.round);
        item->setToolTip(
            2, plainToolTip(
                   qtText(candidate.detail + "\n" + candidate.example + candidate.condition()).trimmed()));
        if (!kept.contains(number)) continue;
        QFont bold = font();
        bold.setBold(true);
        item->setFont(0, bold);
        if (hasTicks) item->setCheckState(0, Qt::Checked);
    }
}

void CandidateList::allowTicking(bool allowed) {
    const QSignalBlocker quietly(this);
    for (QTreeWidgetItemIterator item(this); *item; ++item)
        (*item)->setFlags((*item)->flags().setFlag(Qt::ItemIsUserCheckable, allowed));
}

/// A patch was tried on top of all those of earlier rounds.
void CandidateList::followTick(const QTreeWidgetItem* changed) {
    const Qt::CheckState state = changed->checkState(0);
    const int round = changed->data(0, roundRole).toInt();
    for (QTreeWidgetItemIterator item(this); *item; ++item) {
        const QSignalBlocker quietly(this);
        const int other = (*item)->data(0, roundRole).toInt();
        if (hasTick(*item) && (state == Qt::Checked ? other < round : other > round))
            (*item)->setCheckState(0, state);
    }
    emit ticksChanged();
}

tune::Chosen CandidateList::ticked() const {
    tune::Chosen chosen;
    for (int row = 0; row < topLevelItemCount(); ++row) {
        const QTreeWidgetItem* item = topLevelItem(row);
        if (item->checkState(0) == Qt::Checked) chosen.insert(item->data(0, numberRole).toULongLong());
    }
    return chosen;
}

}  // namespace stagescope
