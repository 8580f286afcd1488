// Traces that are made once, by the first thread to need them, and go with their last holder.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "workloads/trace.hpp"

namespace berth::sweep {

class SharedTrace {
 public:
  using Pointer = std::shared_ptr<const Trace>;

  // What the first caller's `make` returned, or threw.
  Pointer get(const std::function<Pointer()>& make) {
    const std::lock_guard lock(mutex_);
    try {
      if (!trace_ && !failure_) trace_ = make();
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
    if (failure_) std::rethrow_exception(failure_);
    return trace_;
  }

 private:
  std::mutex mutex_;
  Pointer trace_;
  std::exception_ptr failure_;
};

// For one thread at a time.
class SharedTraces {
 public:
  // The one that others hold under this number, or else a new one.
  std::shared_ptr<SharedTrace> hold(std::size_t number) {
    std::erase_if(held_, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<SharedTrace> trace = held_[number].lock();
    if (!trace) held_[number] = trace = std::make_shared<SharedTrace>();
    return trace;
  }

 private:
  std::map<std::size_t, std::weak_ptr<SharedTrace>> held_;
};

}  // namespace berth::sweep
