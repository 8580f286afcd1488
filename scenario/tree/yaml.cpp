#include "scenario/tree/yaml.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>
#include <utility>

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include "base/text.hpp"

namespace berth {
namespace {

// Aliases let a few lines stand for billions of values, or for themselves.
constexpr int kMaxValues = 200'000;
constexpr std::size_t kMaxText = std::size_t{64} << 20U;
constexpr int kDeepest = 32;

std::string past_the_limit() {
  return fmt::format("it passes the limit of {} values, {} MiB or {} levels", kMaxValues,
                     kMaxText >> 20U, kDeepest);
}

class Converter {
 public:
  explicit Converter(std::shared_ptr<const SettingSource> source) : source_(std::move(source)) {}

  Origin origin_of(const YAML::Mark& mark) const {
    return {source_, source_->is_override ? 0 : mark.line + 1};
  }

  Setting convert(const YAML::Node& node, int depth) {
    text_ += node.IsScalar() ? node.Scalar().size() : 0;
    if (++values_ > kMaxValues || depth > kDeepest || text_ > kMaxText)
      throw YAML::Exception(node.Mark(), past_the_limit());
    Setting setting{.origin = origin_of(node.Mark())};
    if (node.IsScalar()) {
      setting.kind = Setting::Kind::scalar;
      setting.text = node.Scalar();
    } else if (node.IsSequence()) {
      setting.kind = Setting::Kind::list;
      for (const YAML::Node& item : node) setting.children.push_back(convert(item, depth + 1));
    } else if (node.IsMap()) {
      setting.kind = Setting::Kind::map;
      convert_members(node, depth, setting);
    }
    return setting;
  }

 private:
  void convert_members(const YAML::Node& node, int depth, Setting& map) {
    std::vector<Setting> merged;
    for (const auto& member : node) {
      const Setting key = convert(member.first, depth + 1);
      if (key.text.empty()) throw YAML::Exception(member.first.Mark(), "a key must be a name");
      Setting value = convert(member.second, depth + 1);
      if (key.text == "<<" && value.kind == Setting::Kind::map) {
        merged.push_back(std::move(value));
      } else if (key.text == "<<" && value.kind == Setting::Kind::list) {
        std::ranges::move(value.children, std::back_inserter(merged));
      } else {
        value.key = key.text;
        value.origin = key.origin;
        map.children.push_back(std::move(value));
      }
    }
    // `<<: *anchor` brings in the keys that the map lacks. yaml-cpp leaves this to its user.
    for (Setting& other : merged) {
      if (other.kind != Setting::Kind::map)
        throw YAML::Exception(node.Mark(), "<< takes a map or a list of maps");
      for (Setting& member : other.children) {
        if (map.find(member.key) == nullptr) map.children.push_back(std::move(member));
      }
    }
  }

  std::shared_ptr<const SettingSource> source_;
  int values_ = 0;
  std::size_t text_ = 0;
};

// At a stray comma, yaml-cpp's LoadAll finds empty documents until the memory is full.
class StallGuard final : public YAML::EventHandler {
 public:
  static void check(const std::string& text) {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    for (StallGuard guard; parser.HandleNextDocument(guard);) continue;
  }

 private:
  using Anchor = YAML::anchor_t;
  using Mark = const YAML::Mark&;
  using Style = YAML::EmitterStyle::value;
  using Text = const std::string&;

  void OnDocumentStart(Mark mark) override {
    if (std::exchange(position_, mark.pos) == mark.pos)
      throw YAML::Exception(mark, "found a stray comma or other mark, expected a key or a value");
  }
  void OnDocumentEnd() override {}
  void OnNull(Mark, Anchor) override {}
  void OnAlias(Mark, Anchor) override {}
  void OnScalar(Mark, Text, Anchor, Text) override {}
  void OnSequenceStart(Mark, Text, Anchor, Style) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, Text, Anchor, Style) override {}
  void OnMapEnd() override {}

  int position_ = -1;
};

// yaml-cpp reports these only by what they lead to.
std::string_view likely_cause(std::string_view text) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (has("\n\t")) return " (indent with spaces, not tabs)";
  if (has("\u00a0")) return " (the file has non-breaking spaces; use plain ones)";
  return has("```") ? " (remove the ``` lines)" : "";
}

// To yaml-cpp, lines that end in CR alone are one line, and all of it a comment if the first is.
std::string with_line_feeds(std::string text) {
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

// The top two levels, and lists of maps, get a line for each member; all else stays on one line.
void emit(YAML::Emitter& out, const Setting& setting, int depth) {
  const bool lists_maps = setting.kind == Setting::Kind::list && !setting.children.empty() &&
                          setting.children.front().kind == Setting::Kind::map;
  if (depth > 1 && !lists_maps && setting.kind != Setting::Kind::scalar) out << YAML::Flow;
  if (setting.kind == Setting::Kind::list) {
    out << YAML::BeginSeq;
    for (const Setting& item : setting.children) emit(out, item, depth + 1);
    out << YAML::EndSeq;
  } else if (setting.kind == Setting::Kind::map) {
    out << YAML::BeginMap;
    for (const Setting& member : setting.children) emit(out << member.key, member, depth + 1);
    out << YAML::EndMap;
  } else if (setting.kind == Setting::Kind::empty) {
    out << YAML::Null;
  } else {
    out << setting.text;
  }
}

}  // namespace

std::optional<Setting> parse_yaml(const std::string& text,
                                  const std::shared_ptr<const SettingSource>& source,
                                  Problems& problems) {
  Converter converter(source);
  try {
    const std::string lines = with_line_feeds(text);
    StallGuard::check(lines);
    std::vector<YAML::Node> documents = YAML::LoadAll(lines);
    while (!documents.empty() && documents.back().IsNull()) documents.pop_back();
    if (documents.size() > 1)
      throw YAML::Exception(documents[1].Mark(), "a second document begins; expected one");
    return documents.empty() ? Setting{.origin = {source}}
                             : converter.convert(documents.front(), 0);
  } catch (const YAML::Exception& error) {
    // That is yaml-cpp's word for its own limit on depth, which is beyond ours.
    const std::string cause =
        error.msg == YAML::ErrorMsg::BAD_FILE ? past_the_limit() : printable(error.msg);
    problems.add(converter.origin_of(error.mark), "",
                 fmt::format("cannot be read as YAML: {}{}", cause, likely_cause(text)));
    return std::nullopt;
  }
}

std::string to_yaml(const Setting& root) {
  YAML::Emitter out;
  emit(out, root, 0);
  return std::string(out.c_str()) + '\n';
}

}  // namespace berth
