// Which command a result folder is from.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace berth {

enum class ResultKind : std::uint8_t { run, sweep, plan, analyze, waste, rules, synth };

std::string_view command_of(ResultKind kind);

// The kind of an earlier result in `folder`, if there is one and it is not `kind`. A sweep counts
// from its start, since it keeps its finished runs there.
std::optional<ResultKind> other_kind_in(const std::filesystem::path& folder, ResultKind kind);

}  // namespace berth
