// The page of any view whose rows have a `site`: its table, and the source of the current row.
#pragma once

#include "views/pages/page.h"
#include "views/source/source_pane.h"

namespace stagescope {

class CodePage : public Page {
public:
    CodePage(Session& session, const PageKind& kind);

protected:
    void fill() override;
    void fillDetails(const std::string& key) override;

private:
    SourcePane* source_;
};

}  // namespace stagescope
