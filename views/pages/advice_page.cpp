#include "views/pages/advice_page.h"

#include <QPushButton>
#include <QSplitter>
#include <QTextEdit>

#include "model/advice/advise.h"
#include "model/run/spelling.h"
#include "views/dialogs/rewrite_dialog.h"
#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {

class FindingPane : public Pane {
public:
    FindingPane() : Pane("finding", "Finding"), text_(new QTextEdit) {
        text_->setReadOnly(true);
        text_->setAccessibleName("Finding");
        setContent(text_);
    }

    void explain(const advice::Explanation& explanation) {
        QString html =
            "<p><b>" + qtText(explanation.heading).toHtmlEscaped() + "</b></p><table cellpadding=3>";
        for (const auto& [title, body, kind] : explanation.items) {
            const bool isCode = kind != advice::Explanation::Item::Kind::Prose;
            const QString font =
                isCode ? "font-family: '" + theme::fixedFont().families().join("', '") + "'" : "";
            html += QString(
                        "<tr><td style='white-space: nowrap'><i>%1</i></td><td style=\"white-space: "
                        "pre-wrap; %2\">%3</td></tr>")
                        .arg(qtText(title), font, qtText(body).toHtmlEscaped());
        }
        text_->setHtml(html + "</table>");
        showContent();
    }

    void clear(const QString& reason) override { showWhyEmpty(reason); }

private:
    QTextEdit* text_;
};

AdvicePage::AdvicePage(Session& session, const PageKind& kind)
    : Page(session, kind),
      rewrite_(new QPushButton("Preview rewrites…")),
      finding_(new FindingPane),
      source_(new SourcePane(session)) {
    rewrite_->setObjectName("previewRewrites");
    rewrite_->setToolTip("Show the edits that are certain to be safe, before any is made (Ctrl+Shift+R)");
    rewrite_->addAction("Preview rewrites", Qt::CTRL | Qt::SHIFT | Qt::Key_R, rewrite_, &QPushButton::click);
    connect(rewrite_, &QPushButton::clicked, this, &AdvicePage::previewRewrites);
    makeMainTable("Advice, by estimated saving")->addControl(rewrite_);
    mainTable()->setFitsRows();
    setDetails({finding_, source_});
    setBody(
        split(Qt::Vertical, {{mainTable(), 1}, {split(Qt::Horizontal, {{finding_, 2}, {source_, 3}}), 1}}));
}

void AdvicePage::fill() {
    rewrite_->setVisible(session().scope()->run->has(topics::tableCalls));
    source_->setVisible(session().scope()->run->has(topics::tableCalls));
    mainTable()->load(withScope(
        [advice = session().advice()](const Scope&) { return topRows(advice(), advice().rowCount()); }));
}

void AdvicePage::fillDetails(const std::string& /*key*/) {
    const Table& findings = *mainTable()->arrangement().table;
    const RowIndex row = *mainTable()->currentRow();
    const std::string site(textOf(findings.at(row, "site")));
    finding_->setTitle("Finding: " + qtText(textOf(findings.at(row, "rule"))));
    finding_->explain(advice::explanationOf(findings, row));
    if (parseSite(site).line == 0) return source_->clear("A trace does not say which line made a call.");
    source_->showSite(site);
}

void AdvicePage::previewRewrites() {
    auto* dialog = new RewriteDialog(session().scope(), session().sources(), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &RewriteDialog::applied, &session(), &Session::readSourcesAgain);
    connect(dialog, &QDialog::accepted, this, [this] { emit session().linkFollowed("record", {}); });
    dialog->open();
}

}  // namespace stagescope
