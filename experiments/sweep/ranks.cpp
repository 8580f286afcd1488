#include "experiments/sweep/ranks.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include <fmt/core.h>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/shared_library.hpp"
#include "base/text.hpp"
#include "scenario/quantity.hpp"

// To rank 0 go "next" with the last task, its keys and its record, if there was one; and "leave".
// Back comes a task, or nothing.
namespace berth::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kTaskFields = 3;

// As Open MPI, MPICH and its relatives, and srun with PMIx tell it.
std::int64_t launched_ranks() {
  auto size = environment_value("OMPI_COMM_WORLD_SIZE");
  if (!size) size = environment_value("PMI_SIZE");
  if (!size && environment_value("PMIX_RANK")) size = environment_value("SLURM_STEP_NUM_TASKS");
  return quantity::whole_number(size.value_or("")).value_or(1);
}

const mpi::Module& load_module(std::int64_t ranks) {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  std::string cause = fmt::format("this berth was built without MPI: there is no {} in {}",
                                  mpi::kModuleFile, folder.string());
  for (const fs::path& file :
       {folder / mpi::kModuleFile, folder.parent_path() / "lib/berth" / mpi::kModuleFile}) {
    if (!fs::exists(file)) continue;
    try {
      // Global, since MPI's own plugins look for its symbols.
      if (const void* found = find_symbol(file, mpi::kModuleSymbol, Binding::global))
        return *static_cast<const mpi::Module*>(found);
      cause = fmt::format("{} is not its MPI module", file.string());
    } catch (const std::runtime_error& error) {
      cause = fmt::format("its MPI module cannot be loaded: {}", error.what());
    }
  }
  throw InputError(fmt::format(
      "started as {} MPI ranks, but {}; build it with MPI installed, or use --shard K/N", ranks,
      printable(cause)));
}

std::vector<std::string> fields_of(const Task& task) {
  return {std::to_string(task.run), std::to_string(task.source), std::to_string(task.workload)};
}

Task task_in(std::span<const std::string> fields) {
  return {std::stoul(fields[0]), std::stoul(fields[1]), std::stoul(fields[2])};
}

std::optional<Finished> finished_in(std::span<std::string> fields) {
  if (fields.size() < kTaskFields + 2) return std::nullopt;
  auto record =
      Record::from_json(fields[kTaskFields + 1], Record::shared_keys(fields[kTaskFields]));
  return Finished{task_in(fields), std::move(record).value_or(
                                       Record{.error = "a rank runs another build of berth"})};
}

}  // namespace

std::unique_ptr<Ranks> Ranks::join() {
  const std::int64_t launched = launched_ranks();
  if (launched <= 1) return nullptr;
  const mpi::Module& module = load_module(launched);
  int rank = 0;
  int size = 0;
  const bool serves_threads = module.start(&rank, &size);
  if (serves_threads && size == launched) return std::make_unique<Ranks>(module, rank, size);
  module.finish();
  if (!serves_threads) throw InputError("this MPI lacks MPI_THREAD_SERIALIZED; use --shard K/N");
  throw InputError(
      fmt::format("started as {} MPI ranks, but MPI counts {}; expected the launcher of the MPI "
                  "that berth was built with",
                  launched, size));
}

Ranks::Ranks(const mpi::Module& module, int rank, int size)
    : module_(module), rank_(rank), others_at_work_(size - 1) {}

Ranks::~Ranks() try {
  if (is_first()) {
    answer_until_all_leave([](const std::optional<Finished>&) { return std::nullopt; });
  } else {
    send(0, {"leave"});
  }
  module_.finish();
} catch (...) {
  std::abort();  // the other ranks would wait for ever, and this makes mpirun end them
}

void Ranks::serve(const Exchange& exchange, const std::function<void()>& own_work) {
  const std::jthread server([&] { answer_until_all_leave(exchange); });
  own_work();
}

void Ranks::answer_until_all_leave(const Exchange& exchange) {
  while (others_at_work_ > 0) {
    auto [rank, fields] = receive();
    if (fields.empty() || fields[0] == "leave") {
      --others_at_work_;
      continue;
    }
    const std::optional<Task> task = exchange(finished_in(std::span(fields).subspan(1)));
    send(rank, task ? fields_of(*task) : std::vector<std::string>{});
  }
}

std::optional<Task> Ranks::ask(std::optional<Finished> last) const {
  std::vector<std::string> request{"next"};
  if (last) {
    for (const auto& part : {fields_of(last->task), {*last->record.keys, last->record.to_json()}})
      request.insert(request.end(), part.begin(), part.end());
  }
  send(0, request);
  const std::vector<std::string> answer = receive().second;
  return answer.size() == kTaskFields ? std::optional(task_in(answer)) : std::nullopt;
}

void Ranks::send(int rank, const std::vector<std::string>& fields) const {
  const std::string bytes = pack(fields);
  module_.send(rank, bytes.data(), bytes.size());
}

// MPI's own wait spins, which would take a core from the runs.
std::pair<int, std::vector<std::string>> Ranks::receive() const {
  using std::chrono::microseconds;
  int rank = 0;
  std::size_t size = 0;
  for (microseconds pause(50); !module_.poll(&rank, &size);
       pause = std::min(2 * pause, microseconds(1000)))
    std::this_thread::sleep_for(pause);
  std::string bytes(size, '\0');
  module_.receive(rank, bytes.data(), size);
  return {rank, unpack(bytes)};
}

}  // namespace berth::sweep
