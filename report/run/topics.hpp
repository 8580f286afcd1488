// Each of a run's topics, as lines for the terminal and as a section of a page.
#pragma once

#include <string>
#include <vector>

#include "report/charts/page.hpp"
#include "run/run.hpp"

namespace berth {

std::string topic_lines(const Run& run, const std::vector<JobFigures>& workloads);
report::Section topic_section(const Run& run, const std::vector<JobFigures>& workloads);

std::string topic_lines(const Run& run, const Suspensions& suspended);
report::Section topic_section(const Run& run, const Suspensions& suspended);

std::string topic_lines(const Run& run, const Disruptions& disruptions);
report::Section topic_section(const Run& run, const Disruptions& disruptions);

std::string topic_lines(const Run& run, const std::vector<QuotaUse>& uses);
report::Section topic_section(const Run& run, const std::vector<QuotaUse>& uses);

std::string topic_lines(const Run& run, const StrandedCpu& cpu);
report::Section topic_section(const Run& run, const StrandedCpu& cpu);

std::string topic_lines(const Run& run, const std::vector<Merged>& all);
report::Section topic_section(const Run& run, const std::vector<Merged>& all);

std::string topic_lines(const Run& run, const RewriteFigures& figures);
report::Section topic_section(const Run& run, const RewriteFigures& figures);

std::string topic_lines(const Run& run, const NetworkFigures& network);
report::Section topic_section(const Run& run, const NetworkFigures& network);

std::string topic_lines(const Run& run, const std::vector<Exposure>& apps);
report::Section topic_section(const Run& run, const std::vector<Exposure>& apps);

std::string topic_lines(const Run& run, const Bill& bill);
report::Section topic_section(const Run& run, const Bill& bill);

}  // namespace berth
