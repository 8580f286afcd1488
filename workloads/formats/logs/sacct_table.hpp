// The text that sacct prints, as a table.
#pragma once

#include "io/tables/table.hpp"

namespace berth::sacct {

// Also true of the fixed-width output, which `as_table` refuses.
bool recognises(const Member& member);

struct Text {
  Member member;
  TableLayout layout;
};

// sacct quotes nothing, so its free text may hold line breaks and the delimiter. This mends such
// rows and keeps their line numbers. `member` must outlive the result. Throws InputError.
Text as_table(const Member& member);

}  // namespace berth::sacct
