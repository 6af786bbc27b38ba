// A report as a list of blocks, before it is given a format.
#pragma once

#include <variant>

#include "model/document/pictures.h"

namespace stagescope {

/// A piece of text. Renderers see to it that no text of the user's is taken for markup.
struct Span {
    enum class Style {
        Words,  // prose, which may hold names
        Name,   // one name, which may hold spaces
        Strong,
    };

    std::string text;
    Style style = Style::Words;
};

using Text = std::vector<Span>;

struct Document {
    struct Heading {
        int level = 1;
        Text text;
        bool standsApart = false;  // it has more room above it
    };

    struct Paragraph {
        Text text;
    };

    struct List {
        std::vector<Text> items;
    };

    struct Excerpt {
        std::string code;
        std::string language = "python";
    };

    /// A bar for each figure of each row, on one scale. The first column names the rows.
    struct Chart {
        TablePtr table;
    };

    /// Text whose very layout belongs to another program, as Daffodil's report does.
    struct ReadyMarkdown {
        std::string text;
    };

    /// A few figures that stand out, each under its title.
    struct Headlines {
        std::vector<std::pair<std::string, std::string>> items;
    };

    /// Some lines of a file, with a figure beside each.
    struct Listing {
        struct Line {
            int number = 0;
            std::string figure, code;
            std::string site;  // set if the document names the line; HTML leads from there to here
        };

        std::vector<Line> lines;
    };

    using Block = std::variant<Heading, Paragraph, List, TablePtr, Excerpt, Chart, ReadyMarkdown, Headlines,
                               Listing, pictures::Flame, pictures::Graph, pictures::Curves>;

    std::string title;  // for a format that needs one; a terminal does not
    std::vector<Block> blocks;
    bool standsAlone = false;  // it is not pasted into another, such as a pull request

    void addHeading(int level, std::string_view words, bool standsApart = false) {
        blocks.emplace_back(Heading{level, {{std::string(words)}}, standsApart});
    }
    void append(const Document& other) {
        blocks.insert(blocks.end(), other.blocks.begin(), other.blocks.end());
    }
    void addParagraph(std::string words) { blocks.emplace_back(Paragraph{{{std::move(words)}}}); }
    void addTable(Table table) { blocks.emplace_back(std::make_shared<const Table>(std::move(table))); }
};

}  // namespace stagescope
