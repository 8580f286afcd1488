// The readers behind stream_usage.
#pragma once

#include "io/files/input.hpp"
#include "workloads/usage/usage.hpp"

namespace berth {

UsageSource stream_pai_sensors(const Input& input, bool in_parallel, const UsageSink& sink);

UsageSource stream_dcgm(const Input& input, const Member& dcgm, const UsageSink& sink);

[[noreturn]] void fail_for_lack_of_usage(std::string_view name, std::string_view format);

}  // namespace berth
