#include "sim/model/result.hpp"

#include <utility>

namespace berth {

// A counting sort, in place since the table of a long run is large.
void RunResult::sort_attempts() {
  std::erase_if(attempts, [](const Attempt& attempt) { return attempt.job == kNoJob; });
  for (std::uint32_t first = 0; JobRecord & job : jobs) {
    job.first_attempt = first;
    first += std::exchange(job.attempt_count, 0);
  }
  std::vector<std::uint32_t> places(attempts.size());
  for (std::size_t at = 0; at < attempts.size(); ++at) {
    JobRecord& job = jobs[attempts[at].job];
    places[at] = job.first_attempt + job.attempt_count++;
  }
  for (std::size_t at = 0; at < attempts.size(); ++at) {
    for (std::uint32_t place = places[at]; place != at; place = places[at]) {
      std::swap(attempts[at], attempts[place]);
      std::swap(places[at], places[place]);
    }
  }
}

}  // namespace berth
