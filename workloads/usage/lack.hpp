// For what needs measured GPU use, and finds none.
#pragma once

#include <string>
#include <string_view>

#include "workloads/trace.hpp"

namespace berth {

bool has_gpu_usage(const Trace& trace);

// "found no GPU usage, expected ...", naming the table or column that holds it in this format.
std::string lack_of_usage(std::string_view format);

}  // namespace berth
