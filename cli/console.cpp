#include "cli/console.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include <unistd.h>

#include "base/text.hpp"
#include "report/wording.hpp"

namespace berth::cli {
namespace {

constexpr const char* kWipeLine = "\r\x1b[K";

// Whatever a name in it holds, it cannot steer the terminal. Lines that are not indented get
// `prefix`.
std::string printable_lines(std::string_view prefix, std::string_view text) {
  std::string lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    lines.append(line.starts_with(' ') ? "" : prefix).append(printable(line)).push_back('\n');
  }
  return lines;
}

void print_lines(std::string_view prefix, std::string_view message) {
  std::fputs(printable_lines(prefix, message).c_str(), stderr);
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void print_result(const Options& options, std::string_view text, std::string_view json) {
  if (options.json) {
    print(json);
  } else if (!options.quiet) {
    print(printable_lines("", text));
  }
}

std::string results_line(const Options& options, const std::filesystem::path& folder) {
  return labelled_line("Results", (options.no_report ? folder : folder / "report.html").string());
}

void print_warning(const Options& options, std::string_view line) {
  if (!options.quiet) print_lines("warning: ", line);
}

void print_error(std::string_view message) { print_lines("error: ", message); }

ProgressLine::ProgressLine(const Options& options)
    : is_shown_(!options.quiet && isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
  if (!last_.empty()) std::fputs(kWipeLine, stderr);
}

void ProgressLine::show(std::string_view text) {
  if (!is_shown_ || text == last_) return;
  last_ = text;
  std::fputs((kWipeLine + printable(text)).c_str(), stderr);
}

}  // namespace berth::cli
