#include "run/summary.hpp"

#include <type_traits>

#include <nlohmann/json.hpp>

namespace berth {

std::string Summary::Entry::key() const {
  std::string dotted;
  for (const auto& step : path) {
    const auto* name = std::get_if<std::string>(&step);
    if (&step != &path.front()) dotted += '.';
    dotted += name != nullptr ? *name : std::to_string(std::get<std::size_t>(step));
  }
  return dotted;
}

Summary::Key Summary::Key::operator[](std::string_view name) const {
  Key inner = *this;
  inner.path_.emplace_back(std::string(name));
  return inner;
}

Summary::Key Summary::Key::operator[](std::size_t position) const {
  Key inner = *this;
  inner.path_.emplace_back(position);
  return inner;
}

void Summary::Key::set(const TimeStats& stats) const {
  (*this)["count"].set(stats.count);
  for (const auto& [name, value] : {std::pair("mean", stats.mean),
                                    {"p50", stats.p50},
                                    {"p90", stats.p90},
                                    {"p99", stats.p99},
                                    {"max", stats.max},
                                    {"zero_share", stats.zero_share}}) {
    (*this)[name].set(stats.count > 0 ? Value(value) : Value());
  }
}

void Summary::Key::set(const Audit& audit) const {
  (*this)["rows_read"].set(audit.rows_read);
  for (const auto& [name, causes] :
       {std::pair("repaired", &audit.repaired), {"left_out", &audit.left_out}}) {
    (*this)[name].set(Group{});
    for (const auto& [cause, rows] : *causes) (*this)[name][cause].set(rows);
  }
}

std::string Summary::to_json() const {
  using Json = nlohmann::ordered_json;
  Json root = Json::object();
  for (const Entry& entry : entries_) {
    Json* place = &root;
    for (const auto& step : entry.path)
      std::visit([&](const auto& key) { place = &(*place)[key]; }, step);
    std::visit(
        [&]<class Type>(const Type& value) {
          if constexpr (std::is_same_v<Type, Group>) {
            *place = Json::object();
          } else if constexpr (std::is_same_v<Type, List>) {
            *place = Json::array();
          } else if constexpr (!std::is_same_v<Type, std::monostate>) {
            *place = value;
          }
        },
        entry.value);
  }
  return root.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace berth
