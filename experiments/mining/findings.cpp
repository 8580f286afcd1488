#include "experiments/mining/findings.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/mining/ratio.hpp"
#include "experiments/stored_run.hpp"
#include "report/csv.hpp"
#include "report/format.hpp"
#include "sim/error.hpp"
#include "workloads/formats/builder.hpp"
#include "workloads/input/input.hpp"
#include "workloads/input/table.hpp"

namespace berth::mining {
namespace {

namespace fs = std::filesystem;

void mine(Findings& findings, const Transactions& transactions, Item keyword) {
  const Thresholds& thresholds = findings.thresholds;
  try {
    findings.rules = mine_rules(transactions, keyword, thresholds);
  } catch (const TooMany& excess) {
    throw InputError(
        fmt::format("a support of {} with up to {} items gives {}; raise --min-support or lower "
                    "--max-items, or raise --limit if there is memory and time for more",
                    thresholds.min_support, thresholds.max_items, excess.what()));
  }
  const Count count = transactions.counts()[keyword];
  const std::string share = fmt::format(
      "{} is in {} of the {}s", in_quotes(findings.keyword.facts.name),
      report::format_percent(static_cast<double>(count) / transactions.size()), findings.noun);
  if (!Ratio(thresholds.min_support).reached_by(count, transactions.size())) {
    findings.warnings.push_back(
        fmt::format("{}, so no rule can have a support of {}; lower --min-support", share,
                    thresholds.min_support));
  } else if (findings.rules.kept.empty()) {
    findings.warnings.push_back(fmt::format(
        "{}, but no rule reaches the thresholds; lower --min-support or --min-lift", share));
  }
}

std::string cell_of(const RuleSet& rules, ItemsetId itemset) {
  return fmt::format("{}",
                     fmt::join(rules.names_in(itemset), std::string_view(&kItemSeparator, 1)));
}

report::CsvWriter writer_to(OutputFile& file) {
  return report::CsvWriter([&file](std::string_view chunk) { file.append(chunk); });
}

// A job that was still waiting when it was cancelled, or when the run ended, waited that long.
void read_jobs(Table& table, TraceBuilder& trace) {
  constexpr std::int64_t kMostPriority = std::numeric_limits<std::int32_t>::max();
  const auto [name, app, role, user, state, preexisting, submit, start, end, blocked_by, attempts] =
      std::apply([&](auto... names) { return std::array{table.column(names)...}; },
                 std::tuple("job", "app", "role", "user", "state", "preexisting", "submit", "start",
                            "end", "blocked_by", "attempts"));
  const PerResource<Column> amounts{table.column("cpu_milli"), table.column("memory_mib"),
                                    table.column("disk_mib"), table.column("gpu_milli"),
                                    table.column("rdma_percent")};
  const Column part = table.optional_column("workload");
  const Column priority = table.optional_column("priority");
  Workload& workload = trace.workload();
  std::vector<JobId> waiting;
  Time last = 0;
  while (table.next()) {
    Job job{.name = std::string(table[name].as_written()),
            .submit = table[submit].time(),
            .recorded = {.start = table[start].optional_time(),
                         .status = workload.statuses.intern(table[blocked_by].text())},
            .app = workload.apps.intern(table[app].as_written()),
            .role = workload.roles.intern(table[role].as_written()),
            .user = workload.users.intern(table[user].as_written()),
            .team = workload.teams.intern(table[part].as_written()),
            .priority = static_cast<std::int32_t>(
                table[priority].optional_integer(-kMostPriority - 1, kMostPriority).value_or(0)),
            .preexisting = table[preexisting].integer(0, 1) == 1};
    const std::optional<Time> ended = table[end].optional_time();
    last = std::max({last, job.submit, job.recorded.start.value_or(0), ended.value_or(0)});
    const std::string_view outcome = table[state].name();
    if (outcome == "finished") job.recorded.end = ended;
    if (outcome == "cancelled" && !job.recorded.start) job.recorded.start = ended;
    const bool is_waiting = outcome == "waiting" && !job.recorded.start;
    Shape shape;
    for (const Resource resource : kResources)
      shape.request[resource] = std::min(table[amounts[resource]].integer(), kMaxInputAmount);
    const Task task{workload.intern(shape)};
    const JobId id = trace.add_job_renaming(std::move(job), {&task, 1}, table.place());
    trace.detail(id).attempts =
        static_cast<std::int32_t>(table[attempts].integer(0, kMostPriority));
    if (is_waiting) waiting.push_back(id);
  }
  for (const JobId id : waiting) workload.edit_job(id).recorded.start = last;
}

}  // namespace

Findings mine_trace(const Trace& trace, std::string source, const Question& question) {
  std::vector<JobId> jobs(trace.workload.jobs().size());
  std::iota(jobs.begin(), jobs.end(), 0);
  const JobItems items = items_of_jobs(trace, std::move(jobs), question.keyword, question.features);
  Findings findings{std::move(source), "job", trace.synthetic, question.thresholds};
  const Ratio max_share(question.features.max_share);
  for (const Encoding& encoding : items.encodings) {
    for (const ItemFacts& facts : encoding.items) {
      if (facts.count == 0) continue;
      findings.items.push_back({encoding.feature, encoding.unit, facts,
                                max_share.passed_by(facts.count, items.transactions.size())});
    }
  }
  const Encoding& own = items.encoding_of(items.keyword);
  findings.keyword = {own.feature, own.unit, own.items[items.sources[items.keyword].item]};
  findings.left_out = items.left_out;
  mine(findings, items.transactions, items.keyword);
  return findings;
}

Findings mine_baskets(const fs::path& file, const Question& question) {
  const Transactions baskets = read_baskets(file);
  const Item keyword = find_item(baskets, question.keyword);
  Findings findings{file.filename().string(), "basket", false, question.thresholds};
  findings.items.reserve(baskets.names().size());
  for (Item item = 0; item < baskets.names().size(); ++item)
    findings.items.push_back(
        {.facts = {.name = baskets.names()[item], .count = baskets.counts()[item]}});
  findings.keyword = findings.items[keyword];
  const auto unclear = std::ranges::find_if(baskets.names(), [](const std::string& name) {
    return name.find(kItemSeparator) != std::string::npos;
  });
  if (unclear != baskets.names().end()) {
    findings.warnings.push_back(
        fmt::format("the item {} holds a '{}', which also joins the items in rules.csv",
                    in_quotes(*unclear), kItemSeparator));
  }
  mine(findings, baskets, keyword);
  return findings;
}

Trace read_run(const fs::path& folder) {
  check_run_folder(folder);
  const Input input(folder / "jobs.csv", Hashing::off);
  Table table(input.members().front(), {.columns = {"job", "state"}});
  TraceBuilder builder(Purpose::analysis);
  read_jobs(table, builder);
  Trace trace = std::move(builder).finish(input.name());
  trace.format = kRunFormat;
  // In a list of workloads, the prefix of a synthetic job follows its workload's name.
  trace.synthetic |= std::ranges::any_of(trace.workload.jobs(), [](const Job& job) {
    return job.name.find("/synthetic_") != std::string::npos;
  });
  return trace;
}

void write_tables(const Findings& findings, ResultFolder& folder) {
  const RuleSet& rules = findings.rules;
  report::CsvWriter csv = writer_to(folder.file("rules.csv"));
  csv.row("kind", "antecedent", "consequent", "support", "confidence", "lift");
  for (const Rule& rule : rules.kept) {
    csv.row(name_of(rule.kind), cell_of(rules, rule.antecedent), cell_of(rules, rule.consequent),
            rules.support(rule), rules.confidence(rule), rules.lift(rule));
  }
  csv.finish();

  report::CsvWriter items = writer_to(folder.file("items.csv"));
  items.row("item", "feature", "count", "support", "dropped", "from", "to", "includes_to", "unit");
  for (const auto& [feature, unit, facts, is_dropped] : findings.items) {
    items.cells(facts.name, feature, facts.count,
                static_cast<double>(facts.count) / rules.transactions(), is_dropped);
    if (const auto& bin = facts.bin) {
      items.row(bin->from, bin->to, bin->includes_to, unit);
    } else {
      items.row("", "", "", "");
    }
  }
  items.finish();
}

void write_itemsets(const Findings& findings, ResultFolder& folder) {
  const RuleSet& rules = findings.rules;
  report::CsvWriter csv = writer_to(folder.file("itemsets.csv"));
  csv.row("items", "count", "support");
  for (ItemsetId id = 1; id < rules.itemsets.size(); ++id) {
    const Count count = rules.itemsets[id].count;
    csv.row(cell_of(rules, id), count, static_cast<double>(count) / rules.transactions());
  }
  csv.finish();
}

}  // namespace berth::mining
