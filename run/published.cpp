#include "run/published.hpp"

#include <utility>

#include "embedded/published.hpp"

namespace berth {

Member published_table(std::string_view file, std::string shown_as) {
  const std::string_view text = embedded::published().at(file);
  return {.name = std::move(shown_as),
          .head = std::string(text.substr(0, kHeadSize)),
          .open = [text] { return stream_of(std::string(text)); }};
}

}  // namespace berth
