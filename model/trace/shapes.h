// A fast path for trace lines that look like earlier ones.
#pragma once

#include "model/base/text_store.h"
#include "model/trace/event.h"

namespace stagescope::trace {

/// The shapes of the lines that simdjson has already accepted. A trace repeats a few shapes millions of
/// times, and a line of a known shape is read several times faster by checking its keys and lifting out its
/// values. Only compact lines of integers and plain ASCII text are taken; all else is left to simdjson.
///
/// A shape is a line with its values taken out. `{"ts":5,"name":"read"}` has three steps: `{"ts":` and an
/// integer, `,"name":"` and a text, `"}` and the end. The steps of all shapes form a tree, in which `next`
/// leads on along one shape and `alternative` to another that differs from here. read() walks it, comparing
/// each step's text eight bytes at a time.
class Shapes {
public:
    /// False, with `event` in no useful state, unless the line has a known shape. It must be padded.
    bool read(std::string_view line, Event& event);

    void learn(const Event& event, std::string_view line);

private:
    static constexpr std::size_t mostFields = 32;
    static constexpr std::size_t literalWords = 3;
    static constexpr std::size_t mostSteps = 4096;

    /// The text between two values, and what follows it. Shapes share the steps that they begin with.
    struct Step {
        enum class Then : std::uint8_t { Text, Integer, End };

        std::array<std::uint64_t, literalWords> literal{}, mask{};
        std::uint16_t next = 0, alternative = 0;  // 0 for none
        std::uint8_t size = 0;
        Then then = Then::End;
        std::uint8_t place = 0;  // in `fields_`; at the end, that of args among them, if it is there
        Slot slot = Slot::None;  // the one it fills, if it is the first to
        bool quotedNumber = false;
        bool hashesAtTop = false;  // this and the counts are set at the end
        std::uint8_t fieldCount = 0, argCount = 0;
        std::string_view key;
    };

    void finish(const Step& end, Event& event);
    bool follow(std::uint16_t& from, std::string_view literal, Step step);

    std::vector<Step> steps_ = std::vector<Step>(1);
    std::array<Event::Field, 2 * mostFields> fields_;  // the event's own, then its args
    TextStore keys_;
};

}  // namespace stagescope::trace
