// Finds a trace's format, and hands the trace to its reader.
#include "workloads/trace.hpp"

#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/tables/detect.hpp"
#include "workloads/fleets/nodes.hpp"
#include "workloads/formats/format.hpp"

namespace berth {
namespace {

// The format that `source` leaves no doubt about. A mapping's columns identify its table.
std::optional<Format> format_asked_for(const TraceSource& source) {
  if (source.columns.empty())
    return source.format ? std::optional(format_named(*source.format)) : std::nullopt;
  Format plain = format_named("csv");
  if (source.format && *source.format != plain.name) {
    throw InputError(fmt::format("found the format {} with a mapping of columns, expected {}",
                                 in_quotes(*source.format), in_quotes(plain.name)));
  }
  plain.recognises = nullptr;
  for (const ColumnMapping& mapping : source.columns)
    plain.layout.columns.push_back(mapping.column);
  return plain;
}

std::shared_ptr<const TimeZone> zone_of(const TraceSource& source) {
  if (!source.time_zone) return nullptr;
  std::optional<TimeZone> zone = TimeZone::named(*source.time_zone);
  if (!zone) {
    throw InputError(fmt::format("found the time zone {}, expected {}",
                                 in_quotes(*source.time_zone), TimeZone::kExpected));
  }
  return std::make_shared<const TimeZone>(std::move(*zone));
}

struct Found {
  Format format;
  std::vector<const Member*> members;
};

std::optional<std::string> node_format_of(const std::filesystem::path& path) try {
  return read_nodes(path).format;
} catch (const InputError&) {
  return std::nullopt;
}

Found detect(const Input& input, const std::filesystem::path& path) {
  std::vector<Signature> signatures;
  for (const Format& format : known_formats()) signatures.push_back(signature_of(format));
  try {
    Detection found = detect_format(input, signatures, "trace");
    return {known_formats()[found.format], std::move(found.members)};
  } catch (const InputError& unknown) {
    if (const auto nodes = input.members().size() == 1 ? node_format_of(path) : std::nullopt) {
      throw InputError(
          fmt::format("{}: found a list of nodes ({}), expected a trace of jobs; a scenario takes "
                      "it as cluster.nodes, and maps the columns of jobs with workload.columns",
                      input.name(), *nodes));
    }
    throw InputError(std::string(unknown.what()) +
                     "\n  a plain table needs a submit time, a run time and a resource; if it has "
                     "them under names of its own, map them with workload.columns in a scenario");
  }
}

}  // namespace

Trace Trace::without_jobs() const {
  return {.workload = workload.with_names_only(),
          .format = format,
          .sha256 = sha256,
          .origin = origin,
          .zone = zone,
          .synthetic = synthetic,
          .audit = audit,
          .warnings = warnings};
}

void Trace::copy_measurements(const Trace& source, JobId job) {
  if (!source.usage.empty()) usage.push_back(source.usage[job]);
  if (job >= source.details.size()) return;
  details.resize(workload.jobs().size());
  details.back() = source.details[job];
}

void Trace::unify_statuses() {
  NameTable lower_names;
  NameTable unified;
  std::vector<NameId> ids(workload.statuses.size(), kNoName);
  for (NameId id = kNoName + 1; id < ids.size(); ++id) {
    ids[id] = lower_names.intern(lowered(workload.statuses[id]));
    if (ids[id] == unified.size()) unified.intern(workload.statuses[id]);
  }
  if (unified.size() == ids.size()) return;
  workload.statuses = std::move(unified);
  for (JobId job = 0; job < workload.jobs().size(); ++job) {
    NameId& status = workload.edit_job(job).recorded.status;
    status = ids[status];
  }
}

Trace read_trace(const TraceSource& source) {
  const std::optional<Format> forced = format_asked_for(source);
  const Input input(source.path);
  const auto [format, members] = forced ? Found{*forced, members_for(input, signature_of(*forced))}
                                        : detect(input, source.path);
  if (const auto folder = format.whole_trace ? format.whole_trace(source.path) : std::nullopt) {
    TraceSource whole = source;
    whole.path = *folder;
    whole.format = format.name;
    return read_trace(whole);
  }

  TraceBuilder builder(source.purpose, zone_of(source));
  format.read({source, input, members, format.layout}, builder);
  for (std::string& warning : damage_warnings(input)) builder.warn(std::move(warning));
  Trace trace = std::move(builder).finish(input.name());
  trace.unify_statuses();
  trace.format = format.name;
  trace.sha256 = input.sha256();
  return trace;
}

std::filesystem::path whole_trace_of(const std::filesystem::path& path) {
  for (const Format& format : known_formats()) {
    if (format.whole_trace == nullptr) continue;
    if (const auto folder = format.whole_trace(path)) return *folder;
  }
  return path;
}

std::vector<FormatInfo> trace_formats() {
  std::vector<FormatInfo> infos;
  for (const Format& format : known_formats()) infos.push_back({format.name, format.summary});
  return infos;
}

}  // namespace berth
