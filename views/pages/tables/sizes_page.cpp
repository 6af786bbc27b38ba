#include "views/pages/tables/sizes_page.h"

#include <QCheckBox>
#include <QComboBox>
#include <QSplitter>

#include "model/run/tally/creation_tables.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

using tally::Dimension;

SizesPage::SizesPage(Session& session, const PageKind& kind)
    : Page(session, kind),
      byRows_(
          makePlot("byRows", "Tables by their most rows", {.categoryTitle = "Rows", .valueTitle = "Tables"})),
      byColumns_(makePlot("byColumns", "Tables by their most columns",
                          {.categoryTitle = "Columns", .valueTitle = "Tables"})),
      bands_(new TablePanel(session, "bands", "Size bands")),
      inBand_(makeLinkTable("inBand", "Creation lines")),
      dimension_(new QComboBox),
      stages_(new StagePicker(session, "Stages to plot")) {
    auto* logarithmic = new QCheckBox("&Log scale");
    logarithmic->setObjectName("logScale");
    byColumns_->addControl(logarithmic);
    dimension_->setAccessibleName("Band by rows or by columns");
    dimension_->addItems({"By rows", "By columns"});
    inBand_->addControl(dimension_);
    for (PlotPanel* plot : {byRows_, byColumns_}) {
        connect(logarithmic, &QCheckBox::toggled, plot, &PlotPanel::setLogarithmic);
        connect(plot, &PlotPanel::barClicked, this, [this, plot](const std::string& band) {
            dimension_->setCurrentIndex(plot == byRows_ ? 0 : 1);
            reveal(band);
        });
    }
    // A few large tables beside many small ones is the usual picture, and a linear axis hides the few.
    logarithmic->setChecked(true);
    connect(dimension_, &QComboBox::currentIndexChanged, this, &SizesPage::listBand);
    connect(bands_, &TablePanel::currentChanged, this, &SizesPage::listBand);
    connect(stages_, &StagePicker::changed, this, &SizesPage::refill);
    followFilter(inBand_);
    setFocusProxy(bands_);
    setBody(split(Qt::Vertical, {{split(Qt::Horizontal, {{stages_, 2}, {byRows_, 5}, {byColumns_, 5}}), 3},
                                 {split(Qt::Horizontal, {{bands_, 1}, {inBand_, 2}}), 2}}));
}

void SizesPage::reveal(const std::string& band) {
    bands_->reveal(band);
}

void SizesPage::fill() {
    stages_->refresh();
    // With one stage selected there is nothing to pick.
    const auto& stage = session().scope()->selection.stage;
    stages_->setVisible(!stage && session().scope()->run->stages.size() > 2);
    const std::vector<std::string> stages = stage ? std::vector{*stage} : stages_->ticked();
    byRows_->load(ofTableCalls(tally::sizesByStage, Dimension::Rows, stages));
    byColumns_->load(ofTableCalls(tally::sizesByStage, Dimension::Columns, stages));
    bands_->load(ofView("sizes"));
}

void SizesPage::listBand() {
    const auto band = bands_->currentRow();
    if (!band) return;
    const bool rows = dimension_->currentIndex() == 0;
    inBand_->setTitle(QString("Creation lines with tables of %1 %2")
                          .arg(qtText(*bands_->currentKey()), rows ? "rows" : "columns"));
    inBand_->load(
        ofTableCalls(tally::creationLinesInBand, rows ? Dimension::Rows : Dimension::Columns, *band));
}

}  // namespace stagescope
