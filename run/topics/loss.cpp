// The most that each app could have lost with one node or one rack.
#include <algorithm>
#include <array>
#include <span>

#include <fmt/core.h>

#include "experiments/wording.hpp"
#include "run/topics/topics.hpp"

namespace berth {
namespace {

struct Scope {
  std::string_view name;
  Loss Exposure::* loss;
};

constexpr std::array kScopes{Scope{"node", &Exposure::node}, Scope{"rack", &Exposure::rack}};

std::span<const Scope> scopes_of(const Run& run) {
  return std::span(kScopes).first(run.topics.network ? 2 : 1);
}

std::span<const Exposure> apps_of(const Run& run) {
  if (!run.topics.exposures) return {};
  return *run.topics.exposures;
}

// The first app with the highest value. There must be an app.
template <class Value>
std::pair<Value, std::string> worst(const Run& run, const Scope& scope, Value Loss::* field) {
  const auto value_of = [&](const Exposure& app) { return app.*scope.loss.*field; };
  const Exposure app = std::ranges::max(apps_of(run), {}, value_of);
  return {value_of(app), run.workload().apps[app.app]};
}

void add_loss_summary(const Run& run, Summary& summary) {
  for (const Scope& scope : kScopes) {
    const bool is_known = !apps_of(run).empty() && (run.topics.network || scope.name == "node");
    const auto add = [&](const std::string& key, auto field) {
      const Summary::Key root = summary["worst_loss"][scope.name];
      if (is_known) {
        const auto [value, app] = worst(run, scope, field);
        root[key].set(value);
        root[key + "_app"].set(app);
      } else {
        root[key].set(Summary::Value());
        root[key + "_app"].set(Summary::Value());
      }
    };
    add("instances", &Loss::instances);
    add("share", &Loss::share);
    add("mean_share", &Loss::mean_share);
  }
}

std::string loss_lines(const Run& run) {
  if (apps_of(run).empty()) return {};
  std::string text;
  for (const Scope& scope : scopes_of(run)) {
    const auto [instances, of_app] = worst(run, scope, &Loss::instances);
    const auto [share, share_app] = worst(run, scope, &Loss::share);
    text += labelled_line(
        text.empty() ? "Worst loss" : "",
        fmt::format("with one {}: {} of {}; {} of {}", scope.name, counted(instances, "instance"),
                    of_app, format_percent(share), share_app));
  }
  return text;
}

report::Section loss_section(const Run& run) {
  constexpr std::size_t kMaxRows = 15;
  report::Section section{"Worst loss from one failure",
                          "The most that an app ever had in one place. Any app has all its "
                          "instances in one place while it has only one, so the mean share, over "
                          "the time in which it ran, is given too."};
  const std::span<const Scope> scopes = scopes_of(run);
  std::vector apps(apps_of(run).begin(), apps_of(run).end());
  std::ranges::stable_sort(apps, std::greater(), [&](const Exposure& app) {
    return (app.*scopes.back().loss).instances;
  });
  report::Table table{.title = "Apps, the most exposed first",
                      .caption = apps.empty() ? "No job that ran has an app."
                                              : fmt::format("{} of {}; apps.csv has all.",
                                                            std::min(apps.size(), kMaxRows),
                                                            counted(std::ssize(apps), "app")),
                      .columns = {"App", "Peak instances"}};
  for (const Scope& scope : scopes) {
    table.columns =
        joined({table.columns,
                {fmt::format("Most in one {}", scope.name), "Largest share", "Mean share"}});
  }
  apps.resize(std::min(apps.size(), kMaxRows));
  for (const Exposure& app : apps) {
    std::vector row{run.workload().apps[app.app], format_count(app.peak_instances)};
    for (const Scope& scope : scopes) {
      const Loss& loss = app.*scope.loss;
      row = joined({row,
                    {format_count(loss.instances), format_percent(loss.share),
                     format_percent(loss.mean_share)}});
    }
    table.rows.push_back(std::move(row));
  }
  section.items.emplace_back(std::move(table));
  return section;
}

}  // namespace

void write_apps(const Run& run, report::CsvWriter& csv) {
  csv.row("app", "peak_instances", "node_instances", "node", "node_time", "node_share",
          "node_mean_share", "rack_instances", "rack", "rack_time", "rack_share",
          "rack_mean_share");
  for (const auto& [app, peak, node, rack] : apps_of(run)) {
    csv.cells(run.workload().apps[app], peak, node.instances, run.fleet.nodes[node.node].name,
              report::Thousandths{node.time}, node.share, node.mean_share);
    if (!run.topics.network) {
      csv.row("", "", "", "", "");
      continue;
    }
    const std::optional<Location>& place = run.fleet.nodes[rack.node].location;
    csv.row(rack.instances, place ? std::optional(place->rack) : std::nullopt,
            report::Thousandths{rack.time}, rack.share, rack.mean_share);
  }
}

Topic loss_topic() {
  return {[](const Run& run) { return run.topics.exposures.has_value(); }, add_loss_summary,
          loss_lines, loss_section};
}

}  // namespace berth
