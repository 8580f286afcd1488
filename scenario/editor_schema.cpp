// The keys of a scenario, for editors and shells.
#include <algorithm>
#include <cmath>
#include <utility>

#include <nlohmann/json.hpp>

#include "scenario/problems.hpp"
#include "scenario/quantity.hpp"
#include "scenario/schema.hpp"

namespace berth {
namespace {

using Json = nlohmann::ordered_json;
using Type = Key::Type;

void add_settable(const Key& map, const std::string& path, std::vector<SettableKey>& all) {
  for (const Key& key : map.children) {
    if (key.name == "provenance" || key.name == "sweep") continue;
    const std::string own = join_keys(path, key.name);
    all.push_back({own, key});
    if (key.type == Type::map) add_settable(key, own, all);
  }
}

Json any_of(const std::vector<Json>& forms) {
  return forms.size() == 1 ? forms.front() : Json{{"anyOf", forms}};
}

Json of_type(std::string_view type) { return {{"type", type}}; }

// To berth every scalar is text, so a name may look like a number.
Json scalar() { return {{"type", {"string", "number", "boolean"}}}; }

Json number(double value) {
  return value == std::floor(value) ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

// YAML 1.1 reads `off` as false.
Json one_of_words(const std::vector<std::string_view>& words) {
  Json values = words;
  if (std::ranges::count(words, "off") > 0) values.push_back(false);
  return {{"enum", values}};
}

Json with_unit(const Key& key, const std::string& units, std::string_view example) {
  std::vector<Json> forms{{{"type", "string"},
                           {"pattern", "^[+]?[0-9.][0-9.,eE+ -]*(" + units + ")$"},
                           {"examples", Json::array({example})}},
                          {{"const", 0}}};
  if (!key.words.empty()) forms.push_back(one_of_words(key.words));
  return any_of(forms);
}

Json schema_of(const Key& key);

Json object_of(const Key& key) {
  Json object{{"type", "object"}, {"additionalProperties", false}, {"properties", Json::object()}};
  for (const Key& child : key.children) {
    const std::string name(child.name);
    object["properties"][name] = schema_of(child);
    if (child.required) object["required"].push_back(name);
  }
  for (const std::string_view name : key.one_of)
    object["oneOf"].push_back({{"required", Json::array({name})}});
  for (const std::string_view name : key.all_or_none)
    object["dependencies"][std::string(name)] = key.all_or_none;
  return object;
}

Json map_forms(const Key& key) {
  std::vector<Json> forms{object_of(key)};
  if (key.has_shorthand) forms.push_back(schema_of(key.children[0]));
  for (const Key& list : key.or_list)
    forms.push_back({{"type", "array"}, {"minItems", 1}, {"items", object_of(list.children[0])}});
  if (key.preset) forms.push_back(of_type("null"));
  return any_of(forms);
}

Json named_forms(const Key& key) {
  std::vector<Json> forms{one_of_words(key.words)};
  forms.reserve(key.variants.size() + 1);
  for (const Key& variant : key.variants) forms.push_back(object_of(variant));
  return any_of(forms);
}

Json forms_of(const Key& key) {
  switch (key.type) {
    case Type::text:
      return scalar();
    case Type::choice:
      return one_of_words(key.words);
    case Type::flag:
      return {{"enum", {true, false, "on", "off", "yes", "no"}}};
    case Type::whole_number:
    case Type::number:
      return {{"type", key.type == Type::number ? "number" : "integer"},
              {"minimum", number(key.min)},
              {"maximum", number(key.max)}};
    case Type::size:
      return with_unit(key, "[kKmMgGtTpPeE]([iI][bB]?|[bB])", "512GiB");
    case Type::power:
      return with_unit(key, "[kK]?[wW]", "350W");
    case Type::time:
      return with_unit(key, "[mM]([sS]|[iI][nN])?|[sShHdDwW]", "90s");
    case Type::trace:
    case Type::nodes:
    case Type::file:
      return of_type("string");
    case Type::list: {
      const Json item = schema_of(key.children[0]);
      return any_of({{{"type", "array"}, {"items", item}}, item});
    }
    case Type::map:
      return map_forms(key);
    case Type::entries:
      return {{"type", "object"}, {"additionalProperties", schema_of(key.children[0])}};
    case Type::named:
      return named_forms(key);
    case Type::either:
      break;
  }
  return any_of({schema_of(key.children[0]), schema_of(key.children[1])});
}

Json schema_of(const Key& key) {
  Json schema = forms_of(key);
  if (!key.help.empty()) schema["description"] = key.help;
  const std::string preset = key.preset.value_or("");
  if (preset.empty() || key.type == Type::list || !key.preset_beside.empty()) return schema;
  const std::optional<double> value = quantity::number(preset);
  schema["default"] = key.type == Type::flag ? Json(preset == "true")
                      : value                ? number(*value)
                                             : Json(preset);
  return schema;
}

// Its keys are offered, but any will do, since they may lead into a list.
Json sweep_schema(Json schema) {
  schema.erase("additionalProperties");
  Json& axes = schema["properties"];
  axes["cases"] = {{"type", "array"},
                   {"items", of_type("object")},
                   {"description", "values of several keys that go together"}};
  for (const auto& [path, key] : settable_keys()) {
    if (!path.starts_with("plan")) axes[path] = {{"description", key.help}};
  }
  return schema;
}

// A plugin adds names, so those of policies are checked only in a scenario without one.
void allow_plugins(Json& root) {
  root["if"] = {{"not", {{"required", Json::array({"plugins"})}}}};
  for (const auto& [section, name] : {std::pair("scheduler", "placement"),
                                      {"scheduler", "queue"},
                                      {"scheduler", "kind"},
                                      {"plan", "policies"}}) {
    Json& forms = root["properties"][section];
    Json& key = (forms.contains("anyOf") ? forms["anyOf"][0] : forms)["properties"][name];
    root["then"]["properties"][section]["properties"][name] = key;
    key = {{"anyOf", Json::array({key, true})}, {"description", key["description"]}};
  }
  // A plugin's kind has parameters of its own.
  Json& scheduler = root["properties"]["scheduler"]["anyOf"][0];
  scheduler.erase("additionalProperties");
  for (const auto& key : scheduler["properties"].items())
    root["then"]["properties"]["scheduler"]["propertyNames"]["enum"].push_back(key.key());
}

}  // namespace

std::vector<SettableKey> settable_keys() {
  std::vector<SettableKey> all;
  add_settable(scenario_schema(), "", all);
  return all;
}

std::vector<std::string_view> words_for(const Key& key) {
  if (key.type == Type::flag) return {"true", "false"};
  const bool is_of_child = key.type == Type::list || key.type == Type::either || key.has_shorthand;
  return is_of_child ? words_for(key.children[0]) : key.words;
}

std::string scenario_json_schema() {
  Json root{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "berth scenario"}};
  root.update(object_of(scenario_schema()));
  // `berth analyze` needs no fleet, and a sweep may give either section as an axis.
  root.erase("required");
  Json& sections = root["properties"];
  sections["sweep"] = sweep_schema(sections["sweep"]);
  sections["plan"]["properties"]["targets"]["type"] = "object";
  allow_plugins(root);
  return root.dump(2) + '\n';
}

}  // namespace berth
