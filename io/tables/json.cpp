#include "io/tables/json.hpp"

#include <array>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace berth {
namespace {

// The text that is still to be parsed, and the place of the last byte taken from it.
class Cursor {
 public:
  Cursor(StreamPtr text, const Place& start, bool counts_lines)
      : text_(std::move(text)), place_(start), counts_lines_(counts_lines) {}

  bool at_end() {
    if (block_.empty()) block_ = text_->next();
    return block_.empty();
  }
  char peek() const { return block_.front(); }

  void advance() {
    if (std::exchange(after_line_end_, peek() == '\n') && counts_lines_) ++place_.line;
    block_.remove_prefix(1);
    if (++element_size_ > kMaxLineLength) {
      place_.fail(
          fmt::format("found a JSON value longer than the limit of {} MiB", kMaxLineLength >> 20));
    }
  }

  // Moves past white space, and says whether anything follows it.
  bool has_more() {
    while (!at_end() && (peek() == ' ' || peek() == '\t' || peek() == '\n')) advance();
    return !at_end();
  }

  void begin_element() { element_size_ = 0; }
  const Place& place() const { return place_; }

 private:
  StreamPtr text_;
  std::string_view block_;
  Place place_;
  bool counts_lines_;
  bool after_line_end_ = false;
  std::size_t element_size_ = 0;
};

// A cursor as the pair of iterators that the library reads from. The end has no cursor.
struct Bytes {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  Cursor* cursor = nullptr;

  char operator*() const { return cursor->peek(); }
  Bytes& operator++() {
    cursor->advance();
    return *this;
  }
  bool operator==(const Bytes& other) const { return at_end() == other.at_end(); }
  bool at_end() const { return cursor == nullptr || cursor->at_end(); }
};

// The library's message without its code, its own count of lines and its echo of the input.
std::string_view reason_of(std::string_view message) {
  const std::size_t dash = message.find(" - ");
  message.remove_prefix(dash != std::string_view::npos ? dash + 3 : message.find("] ") + 2);
  return message.substr(0, std::min(message.find("; last read"), message.find(" parsing '")));
}

}  // namespace

// Builds values from the library's events, and hands over those that are elements of the list.
class JsonParser {
 public:
  using Visit = std::function<void(Json&&)>;

  // With no `list_key`, nothing is a list and the whole text is one value.
  JsonParser(Cursor& cursor, std::optional<std::string_view> list_key, Visit visit)
      : cursor_(&cursor), list_key_(list_key), visit_(std::move(visit)) {}

  // Parses one value at the top level. If that fails, says why.
  std::optional<std::string> parse() {
    list_depth_.reset();
    held_list_ = false;
    nlohmann::json::sax_parse(Bytes{cursor_}, Bytes{}, this, nlohmann::json::input_format_t::json,
                              /*strict=*/!list_key_);
    return fault_;
  }

  bool null() { return add(begin(Kind::null)); }
  bool boolean(bool value) { return scalar(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return scalar(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return scalar(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) { return scalar(text); }
  bool string(const std::string& text) { return scalar(text); }
  static bool binary(const nlohmann::json::binary_t& /*never_in_text*/) { return false; }

  bool key(const std::string& key) {
    key_ = key;
    return true;
  }
  bool start_object(std::size_t /*size*/) { return open(Kind::object); }
  bool end_object() { return close(); }
  bool start_array(std::size_t /*size*/) {
    const bool is_under_key =
        open_.size() == 1 && !list_depth_ && !key_.empty() && key_ == list_key_;
    if (list_key_ && (open_.empty() || is_under_key)) {
      list_depth_ = open_.size() + 1;
      held_list_ = true;
    }
    return open(Kind::array);
  }
  bool end_array() {
    if (open_.size() == list_depth_) list_depth_.reset();
    return close();
  }

  bool parse_error(std::size_t /*offset*/, const std::string& token, const std::exception& error) {
    constexpr std::size_t kMaxShown = 30;
    const std::string_view last =
        std::string_view(token).substr(token.size() - std::min(token.size(), kMaxShown));
    fault_ = fmt::format("{}, at {}", printable(reason_of(error.what())), in_quotes(last));
    return false;
  }

 private:
  using Kind = Json::Kind;

  Json begin(Kind kind) {
    Json value;
    value.kind_ = kind;
    value.place_ = cursor_->place();
    if (!open_.empty()) value.key_ = open_.back().kind_ == Kind::array ? open_.back().key_ : key_;
    if (++values_ > kMaxJsonValues) {
      value.place_.fail(
          fmt::format("found a JSON value with more parts than the limit of {}", kMaxJsonValues));
    }
    return value;
  }

  bool scalar(std::string_view text) {
    Json value = begin(Kind::scalar);
    value.text_ = text;
    return add(std::move(value));
  }

  bool open(Kind kind) {
    if (open_.size() == kMaxJsonDepth) {
      cursor_->place().fail(
          fmt::format("found JSON nested deeper than the limit of {} levels", kMaxJsonDepth));
    }
    open_.push_back(begin(kind));
    return true;
  }

  bool close() {
    Json value = std::move(open_.back());
    open_.pop_back();
    return add(std::move(value));
  }

  bool add(Json value) {
    if (open_.empty() && held_list_) return true;
    if (open_.empty() || open_.size() == list_depth_) {
      values_ = 0;
      cursor_->begin_element();
      visit_(std::move(value));
    } else {
      open_.back().children_.push_back(std::move(value));
    }
    return true;
  }

  Cursor* cursor_;
  std::optional<std::string_view> list_key_;
  Visit visit_;
  std::vector<Json> open_;
  std::string key_;
  std::optional<std::size_t> list_depth_;  // the size of `open_` while the list is innermost
  bool held_list_ = false;
  std::size_t values_ = 0;
  std::optional<std::string> fault_;
};

void Json::expect(Kind kind) const {
  if (kind_ == kind || kind_ == Kind::null) return;
  constexpr std::array<std::string_view, 4> kNames{"null", "a text or a number", "an array",
                                                   "an object"};
  const auto name = [&](Kind of) { return std::string(kNames[static_cast<std::size_t>(of)]); };
  place_.fail(fmt::format("{}found {}, expected {}",
                          key_.empty() ? "" : fmt::format("key {}: ", in_quotes(key_)),
                          kind_ == Kind::scalar ? in_quotes(text_) : name(kind_), name(kind)));
}

const Json* Json::find(std::string_view key) const {
  expect(Kind::object);
  const Json* found = nullptr;
  for (const Json& child : children_) {
    if (child.key_ != key) continue;
    if (found != nullptr)
      child.place_.fail(fmt::format("found the key {} twice, expected it once", in_quotes(key)));
    found = &child;
  }
  return found != nullptr && found->kind_ != Kind::null ? found : nullptr;
}

Cell Json::cell() const {
  expect(Kind::scalar);
  return {trimmed(text_), key_, place_};
}

Cell Json::cell(std::string_view key) const {
  const Json* value = find(key);
  return value != nullptr ? value->cell() : Cell({}, key, place_);
}

const Json& Json::object(std::string_view key) const {
  const Json* value = find(key);
  if (value == nullptr) {
    // Each object has its own, so that a message about what is missing in it has a place.
    if (absent_.empty()) absent_.emplace_back().place_ = place_;
    return absent_.front();
  }
  value->expect(Kind::object);
  return *value;
}

std::span<const Json> Json::array(std::string_view key) const {
  const Json* value = find(key);
  if (value == nullptr) return {};
  value->expect(Kind::array);
  return value->children_;
}

void for_each_json(const Member& member, std::string_view list_key,
                   const std::function<void(const Json&)>& visit) {
  Cursor cursor(member.open(), {member.name, 1}, /*counts_lines=*/true);
  JsonParser parser(cursor, list_key, visit);
  while (cursor.has_more()) {
    if (const std::optional<std::string> fault = parser.parse())
      cursor.place().fail("not valid JSON: " + *fault);
  }
}

Json parse_json(const Cell& cell, const Place& place) {
  Json result;
  if (cell.missing()) return result;
  Cursor cursor(stream_of(std::string(cell.text())), place, /*counts_lines=*/false);
  JsonParser parser(cursor, std::nullopt, [&](Json&& value) { result = std::move(value); });
  if (const std::optional<std::string> fault = parser.parse())
    cell.fail(fmt::format("JSON ({})", *fault));
  return result;
}

}  // namespace berth
