#include "run/run_folder.hpp"

#include <utility>

#include "base/version.hpp"
#include "scenario/yaml.hpp"

namespace berth {

std::string stored_scenario(const Run& run) {
  Setting provenance{.kind = Setting::Kind::map, .key = "provenance"};
  provenance.children.push_back({Setting::Kind::scalar, "berth", std::string(version())});
  for (const auto& [key, text] : run.hashes()) {
    if (!text.empty()) provenance.children.push_back({Setting::Kind::scalar, key, text});
  }
  Setting root = run.scenario.settings;
  std::erase_if(root.children, [&](const Setting& member) { return member.key == provenance.key; });
  root.children.push_back(std::move(provenance));
  return to_yaml(root);
}

}  // namespace berth
