// What a trace format provides. Each has a file in this folder and a line in format.cpp.
#pragma once

#include <string_view>
#include <vector>

#include "io/tables/detect.hpp"
#include "io/tables/table.hpp"
#include "workloads/formats/builder.hpp"
#include "workloads/trace.hpp"

namespace berth {

// What a reader is to read.
struct Reading {
  const TraceSource& source;
  const Input& input;                  // for the tables beside the main one
  std::vector<const Member*> members;  // those that the format recognised; never empty
  const TableLayout& layout;           // the format's
  bool skips_usage = false;            // the caller reads SuperCloud's dcgm.csv itself

  // The one recognised member. Throws an InputError that lists them if there are several.
  const Member& only_member() const { return only_one_of(members, input, "trace"); }
  Table table() const { return {only_member(), layout}; }

  // The column that the scenario takes its estimates from, or else one whose cells are all missing.
  Column estimate_column(Table& table) const {
    return source.estimate_column ? table.column(*source.estimate_column) : Column();
  }
  // For formats without named columns. Throws InputError if the scenario names one.
  void refuse_estimate_column(std::string_view file) const;
};

struct Format {
  std::string_view name;
  std::string_view summary;  // one line

  // A member is recognised if its header has all of the layout's columns, or if `recognises` says
  // so from its head or its name. Of several formats, that with the most columns wins, and then
  // the first in the registry. A format with neither is read only when it is asked for.
  TableLayout layout{};
  bool (*recognises)(const Member&) = nullptr;

  // For a trace of several files: if `file` is one of them, the folder to read in its place.
  std::optional<std::filesystem::path> (*whole_trace)(const std::filesystem::path& file) = nullptr;

  void (*read)(const Reading&, TraceBuilder&) = nullptr;
};

const std::vector<Format>& known_formats();

// Throws InputError if there is none.
const Format& format_named(std::string_view name);

}  // namespace berth
