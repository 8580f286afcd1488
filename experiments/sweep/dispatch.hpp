// Hands runs to workers, here or on other ranks, and takes their records back.
#pragma once

#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "experiments/sweep/record.hpp"
#include "experiments/sweep/tasks.hpp"

namespace berth::sweep {

struct Finished {
  Task task;
  Record record;
};

// Gives in a worker's last run, if it had one, for its next. Nothing means that it may stop.
using Exchange = std::function<std::optional<Task>(std::optional<Finished>)>;

// A worker stays with one trace while that has runs left, then starts a trace that nobody has, and
// at the end helps with the largest. So no worker waits for another's parse while there is other
// work, and no more traces are in memory than there are workers.
class Dispatcher {
 public:
  // `keep` is called for one record at a time. If it throws, no more runs are handed out.
  Dispatcher(std::vector<Task> tasks, std::function<void(Finished&&)> keep);

  // An Exchange, for any number of threads.
  std::optional<Task> exchange(std::optional<Finished> last);

  // Throws what `keep` threw.
  void check() const;

 private:
  // The tasks of one source that are not yet handed out.
  struct Group {
    std::size_t source;
    std::size_t next;
    std::size_t end;
  };

  std::vector<Task> tasks_;
  std::function<void(Finished&&)> keep_;
  std::mutex mutex_;
  std::vector<Group> started_;
  std::size_t unstarted_ = 0;  // the first task of the next group
  std::exception_ptr failure_;
};

}  // namespace berth::sweep
