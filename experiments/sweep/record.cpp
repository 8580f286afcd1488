#include "experiments/sweep/record.hpp"

#include <map>
#include <mutex>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace berth::sweep {
namespace {

using Json = nlohmann::json;

// Bytes that are not UTF-8, as a path in a message may have, are replaced.
std::string dumped(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Empty unless `text` is a list.
Json list_in(std::string_view text) {
  Json list = Json::parse(text, nullptr, false);
  return list.is_array() ? std::move(list) : Json::array();
}

Json encoded(const Summary::Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return *whole;
  if (const auto* number = std::get_if<double>(&value)) return *number;
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  return nullptr;
}

Summary::Value decoded(const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  return {};
}

Json json_of(const CensoredMean& mean) { return {mean.sum, mean.count, mean.open}; }

CensoredMean censored_mean_in(const Json& list) {
  return {list.at(0).get<double>(), list.at(1).get<std::int64_t>(), list.at(2).get<std::int64_t>()};
}

Json json_of(const std::optional<RankedTimes>& times) {
  if (!times) return nullptr;
  const auto& [candidates, above] = times->p99_wait;
  return Json::array({json_of(times->mean_wait), candidates.ended, candidates.open, above,
                      json_of(times->mean_jct), times->end});
}

std::optional<RankedTimes> ranked_times_in(const Json& list) {
  if (list.is_null()) return std::nullopt;
  return RankedTimes{censored_mean_in(list.at(0)),
                     {{list.at(1).get<std::vector<Time>>(), list.at(2).get<std::vector<Time>>()},
                      list.at(3).get<std::int64_t>()},
                     censored_mean_in(list.at(4)),
                     list.at(5).get<Time>()};
}

}  // namespace

RankedTimes RankedTimes::of(const Workload& workload, const RunResult& result) {
  CensoredTimes waits = censored_waits(workload, result);
  return {CensoredMean::of(waits), CensoredPercentile::of(std::move(waits), 99),
          CensoredMean::of(censored_completion_times(workload, result)), result.end};
}

std::string pack(std::span<const std::string> fields) {
  return dumped(Json::array_t(fields.begin(), fields.end()));
}

std::vector<std::string> unpack(std::string_view line) {
  std::vector<std::string> fields;
  for (const Json& field : list_in(line))
    fields.push_back(field.is_string() ? field.get<std::string>() : "");
  return fields;
}

void Record::set_summary(const Summary& summary) {
  std::vector<std::string> names;
  Json cells = Json::array();
  for (const Summary::Entry& entry : summary.entries()) {
    if (std::holds_alternative<Summary::Group>(entry.value) ||
        std::holds_alternative<Summary::List>(entry.value))
      continue;
    names.push_back(entry.key());
    cells.push_back(encoded(entry.value));
  }
  keys = shared_keys(pack(names));
  values = dumped(cells);
}

std::vector<Summary::Value> Record::summary_values() const {
  std::vector<Summary::Value> all;
  for (const Json& cell : list_in(values)) all.push_back(decoded(cell));
  return all;
}

std::string Record::to_json() const {
  return fmt::format(
      R"({{"fingerprint":{},"error":{},"warnings":{},"caveats":{},"times":{},"values":{}}})",
      dumped(fingerprint), dumped(error), warnings, caveats, dumped(json_of(times)), values);
}

std::optional<Record> Record::from_json(std::string_view text,
                                        std::shared_ptr<const std::string> keys) try {
  const Json run = Json::parse(text);
  return Record{run.at("fingerprint"),           run.at("error"),
                dumped(run.at("warnings")),      dumped(run.at("caveats")),
                dumped(run.at("values")),        std::move(keys),
                ranked_times_in(run.at("times"))};
} catch (const Json::exception&) {
  return std::nullopt;
}

std::shared_ptr<const std::string> Record::shared_keys(std::string packed) {
  static std::mutex mutex;
  static std::map<std::string_view, std::shared_ptr<const std::string>> known;
  const std::lock_guard lock(mutex);
  if (const auto found = known.find(packed); found != known.end()) return found->second;
  auto keys = std::make_shared<const std::string>(std::move(packed));
  known.emplace(*keys, keys);
  return keys;
}

}  // namespace berth::sweep
