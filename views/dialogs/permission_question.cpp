#include "views/dialogs/permission_question.h"

#include <QMessageBox>
#include <QPushButton>

#include "views/widgets/plain_text.h"

namespace stagescope {

void askPermission(QWidget* parent, const std::vector<Obstacles::Question>& questions,
                   const std::function<void(const QStringList&)>& onward) {
    if (questions.empty()) return onward({});
    QStringList paragraphs;
    QStringList options;
    for (const Obstacles::Question& question : questions) {
        paragraphs << qtText(question.sentence + " Go on only " + question.meaning + ".");
        for (const std::string& option : question.options) options << qtText(option);
    }
    auto* box =
        new QMessageBox(QMessageBox::Question, "Run the stages again?", {}, QMessageBox::Cancel, parent);
    box->setObjectName("permissionQuestion");
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(paragraphs.join("\n\n"));
    QPushButton* agree = box->addButton("&Run the stages", QMessageBox::AcceptRole);
    agree->setObjectName("givePermission");
    box->setDefaultButton(QMessageBox::Cancel);
    QObject::connect(box, &QMessageBox::finished, parent, [=] {
        if (box->clickedButton() == agree) onward(options);
    });
    box->open();
}

}  // namespace stagescope
