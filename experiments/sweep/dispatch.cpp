#include "experiments/sweep/dispatch.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace berth::sweep {

Dispatcher::Dispatcher(std::vector<Task> tasks, std::function<void(Finished&&)> keep)
    : tasks_(std::move(tasks)), keep_(std::move(keep)) {
  std::ranges::sort(
      tasks_, {}, [](const Task& task) { return std::tie(task.source, task.workload, task.run); });
}

std::optional<Task> Dispatcher::exchange(std::optional<Finished> last) {
  const std::lock_guard lock(mutex_);
  auto group =
      last ? std::ranges::find(started_, last->task.source, &Group::source) : started_.end();
  try {
    if (last && !failure_) keep_(std::move(*last));
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  if (failure_) return std::nullopt;

  if (group == started_.end() && unstarted_ < tasks_.size()) {
    const std::size_t source = tasks_[unstarted_].source;
    const std::size_t end =
        std::ranges::upper_bound(tasks_, source, {}, &Task::source) - tasks_.begin();
    group = started_.insert(started_.end(), {source, std::exchange(unstarted_, end), end});
  } else if (group == started_.end()) {
    group =
        std::ranges::max_element(started_, {}, [](const Group& one) { return one.end - one.next; });
    if (group == started_.end()) return std::nullopt;
  }
  const Task task = tasks_[group->next++];
  if (group->next == group->end) started_.erase(group);
  return task;
}

void Dispatcher::check() const {
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace berth::sweep
