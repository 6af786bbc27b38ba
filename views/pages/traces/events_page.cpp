#include "views/pages/traces/events_page.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <QVBoxLayout>

#include "model/base/text.h"
#include "model/io/figures.h"
#include "views/table/table_grid.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

class EventList : public Pane {
public:
    explicit EventList(EventsModel* model) : Pane("eventList", "Events"), view(new QTableView) {
        view->setModel(model);
        styleAsGrid(*view);
        view->setSelectionMode(QTableView::SingleSelection);
        view->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
        view->horizontalHeader()->setStretchLastSection(true);
        int section = 0;
        for (const char* sample : {"1000.000000", "999.9 ms", "dlio_benchmark", "NPZReader.get_sample",
                                   "999,999,999", "12345678", "12345678"}) {
            view->setColumnWidth(section++, fontMetrics().horizontalAdvance(sample) + 14);
        }
        setContent(view);
    }

    void clear(const QString& reason) override { showWhyEmpty(reason); }
    using Pane::showContent;

    QTableView* view;
};

EventsPage::EventsPage(Session& session, const PageKind& kind)
    : Page(session, kind),
      model_(new EventsModel(this)),
      list_(new EventList(model_)),
      fields_(new TablePanel(session, "fields", "Fields")),
      query_(new QLineEdit),
      showAll_(new QPushButton("Show &all events")) {
    query_->setObjectName("query");
    query_->setAccessibleName("Query");
    query_->setPlaceholderText(R"(A query, then Enter, as in: cat == "POSIX" and (dur > 100 or ret < 0))");
    showAll_->setObjectName("showAll");
    list_->addControl(showAll_);
    setBody(split(Qt::Horizontal, {{list_, 3}, {fields_, 1}}));
    static_cast<QVBoxLayout*>(layout())->insertWidget(0, query_);
    setFocusProxy(list_);
    connect(query_, &QLineEdit::returnPressed, this, &EventsPage::refill);
    connect(showAll_, &QPushButton::clicked, this, [this] { reveal({}); });
    connect(list_->view->horizontalHeader(), &QHeaderView::sectionClicked, this, &EventsPage::sortBySection);
    connect(model_, &EventsModel::failed, this, &EventsPage::fail);
    connect(list_->view->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) {
                if (current.isValid()) fields_->load(model_->fieldsOf(current.row()));
            });
    connect(&session, &Session::runChanged, this, [this] {
        job_.cancel();
        focus_ = {};
        sort_ = {};
        model_->setEvents({}, {});
    });
}

void EventsPage::reveal(const std::string& key) {
    focus_ = io::Focus::ofKey(key);
    query_->setText(qtText(key.substr(std::min(key.size(), focus_.key().size()))));
    refill();
}

std::optional<std::string> EventsPage::currentKey() const {
    return focus_.key() + query_->text().toStdString();
}

void EventsPage::sortBySection(int section) {
    const auto column = static_cast<std::size_t>(section);
    // The first column is the time, which starts with the earliest.
    const bool startsDescending = section > 0 && naturalSort(io::eventsTable({}, {}, 0), column).descending;
    sort_ = {column, sort_.column == column ? !sort_.descending : startsDescending};
    refill();
}

void EventsPage::fail(const QString& sentence) {
    model_->setEvents({}, {});
    list_->clear(sentence);
    fields_->clear("No event is selected.");
}

void EventsPage::fill() {
    const QString subject = focus_ == io::Focus() ? QString() : ": " + qtText(focus_.describe());
    const std::string query = query_->text().toStdString();
    showAll_->setVisible(focus_ != io::Focus());
    list_->setTitle("Events" + subject);
    list_->view->horizontalHeader()->setSortIndicator(
        sort_.column ? static_cast<int>(*sort_.column) : -1,
        sort_.descending ? Qt::DescendingOrder : Qt::AscendingOrder);
    job_.start(
        [scope = session().scope(), focus = focus_, query, sort = sort_](Progress& progress) {
            auto places = io::findEvents(io::tracesOf(*scope), focus, query, progress);
            io::sortEvents(io::tracesOf(*scope), places, sort, scope->run->clockedSpan.begin, progress);
            return places;
        },
        [this, subject, scope = session().scope()](std::vector<io::EventPlace> places) {
            const auto count = std::ssize(places);
            if (count == 0) return fail("No event matches.");
            model_->setEvents(scope, std::move(places));
            const std::string cut =
                count > model_->rowCount()
                    ? ", of which the first " + withThousands(model_->rowCount()) + " are listed"
                    : "";
            list_->setTitle(qtText(counted(count, "event") + cut) + subject);
            list_->showContent();
            list_->view->setCurrentIndex(model_->index(0, 0));
        },
        [this](const QString& sentence) { fail(sentence); });
    try {
        trace::Query::parse(query);
    } catch (const trace::QueryError& error) {
        query_->setCursorPosition(static_cast<int>(error.column()) - 1);  // the job reports the cause
    }
}

}  // namespace stagescope
