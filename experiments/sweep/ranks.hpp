// A sweep over MPI. Rank 0 hands out the runs, keeps the results, and works like the others.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "experiments/sweep/workers.hpp"
#include "mpi/module.hpp"

namespace berth::sweep {

class Ranks {
 public:
  // Null unless a launcher has started several ranks. Throws InputError if berth cannot join them.
  static std::unique_ptr<Ranks> join();

  Ranks(const mpi::Module& module, int rank, int size);
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  // Rank 0 first tells any rank that still asks for work that there is none.
  ~Ranks();

  bool is_first() const { return rank_ == 0; }

  // On rank 0: answers the other ranks from `exchange` while `own_work` runs, and until all are
  // done.
  void serve(const Exchange& exchange, const std::function<void()>& own_work);

  // On the others: an Exchange with rank 0.
  std::optional<Task> ask(std::optional<Finished> last) const;

 private:
  void answer_until_all_leave(const Exchange& exchange);
  void send(int rank, const std::vector<std::string>& fields) const;
  std::pair<int, std::vector<std::string>> receive() const;

  const mpi::Module& module_;
  int rank_;
  int others_at_work_;
};

}  // namespace berth::sweep
