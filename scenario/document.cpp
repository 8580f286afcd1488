#include "scenario/document.hpp"

#include <utility>

#include "scenario/keys/sections.hpp"
#include "scenario/tree/draft.hpp"
#include "scenario/tree/setting.hpp"
#include "scenario/tree/yaml.hpp"

namespace berth {
namespace {

void set_text(Setting& root, std::string_view key, std::string text) {
  Problems problems;
  set_value(root, key, {Setting::Kind::scalar, "", std::move(text), {}, root.origin}, problems);
  problems.throw_if_any();
}

void append_identity(std::string& out, const Setting& setting, bool is_root) {
  const auto append = [&](std::string_view text) {
    out.append(std::to_string(text.size())).append(":").append(text);
  };
  out += static_cast<char>('a' + static_cast<int>(setting.kind));
  append(setting.text);
  for (const Setting& child : setting.children) {
    if (is_root && child.key == keys::kProvenance) continue;
    // An item that stood alone for its list still has the list's key, which must not count.
    if (setting.kind == Setting::Kind::map) append(child.key);
    append_identity(out, child, false);
  }
  out += ';';
}

}  // namespace

std::vector<std::string> Provenance::changed_in(const Provenance& now) const {
  std::vector<std::string> changed;
  for (const auto& [name, help, field] : keys::kProvenanceKeys) {
    if (name.ends_with("sha256") && !(this->*field).empty() && this->*field != now.*field)
      changed.emplace_back(name);
  }
  return changed;
}

Document::Document() : Document(Setting{}) {}
Document::Document(Setting root) : root_(std::make_shared<const Setting>(std::move(root))) {}

Document Document::with(std::string_view key, std::string text) const {
  Setting root = *root_;
  set_text(root, key, std::move(text));
  return Document(std::move(root));
}

Document Document::with_each(std::string_view list, std::string_view key,
                             std::span<const std::string> texts) const {
  Setting root = *root_;
  Setting& items = *find_value(root, list);
  for (std::size_t at = 0; at < texts.size(); ++at)
    set_text(items.kind == Setting::Kind::list ? items.children.at(at) : items, key, texts[at]);
  return Document(std::move(root));
}

Scenario Document::scenario() const {
  Problems problems;
  Scenario scenario = settle(*root_, problems);
  problems.throw_if_any();
  return scenario;
}

std::string Document::spelling(std::string_view key) const {
  const Setting* value = find_value(*root_, key);
  return value != nullptr ? as_written(*value) : "";
}

std::string Document::identity(std::string_view key) const {
  std::string text;
  if (const Setting* value = find_value(*root_, key)) append_identity(text, *value, key.empty());
  return text;
}

std::string Document::stored(const Provenance& provenance) const {
  Setting root = *root_;
  root.erase(keys::kProvenance);
  Setting& section =
      root.children.emplace_back(Setting{Setting::Kind::map, std::string(keys::kProvenance)});
  for (const auto& [name, help, field] : keys::kProvenanceKeys) {
    if (!(provenance.*field).empty())
      section.children.push_back({Setting::Kind::scalar, std::string(name), provenance.*field});
  }
  return to_yaml(root);
}

}  // namespace berth
