// Turns any bytes into text that is safe in HTML, SVG and JSON, and fits it to a width.
// Control characters and bytes that are not UTF-8 show as \xNN.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace berth::report {

// For an element's content, or an attribute in either kind of quotes.
std::string escaped(std::string_view text);

// With its quotes; safe inside a script element too.
std::string json_string(std::string_view text);

// In pixels, in Helvetica of `size`. An estimate that errs on the wide side.
double text_width(std::string_view text, double size);

// `text`, with an ellipsis for its middle if it is wider than `width`: names often differ only at
// their ends.
std::string shortened(std::string_view text, double size, double width);

// Lines no wider than `width`, broken at spaces.
std::vector<std::string> wrapped(std::string_view text, double size, double width);

}  // namespace berth::report
