#include "tests/cuda/support/emulated_gpu.hpp"

#include <cstring>
#include <map>
#include <new>
#include <utility>
#include <variant>

#include "tests/cuda/support/emulated_grid.hpp"

namespace berth::cuda {
namespace {

constexpr std::align_val_t kAlignment{256};
constexpr int kGarbage = 0xe5;

class EmulatedGpu final : public Device {
 public:
  explicit EmulatedGpu(Emulation& emulation)
      : emulation_(emulation), random_(emulation.seed++, Stream::ties) {}

  void* allocate(Memory memory, std::size_t bytes) override {
    count_call();
    if (bytes == 0) throw std::logic_error("an allocation of nothing");
    void* address = std::memset(operator new(bytes, kAlignment), kGarbage, bytes);
    allocations_[reinterpret_cast<std::uintptr_t>(address)] = {memory, bytes};
    emulation_.held_bytes += bytes;
    return address;
  }

  void release(Memory memory, void* address) noexcept override {
    const auto found = allocations_.find(reinterpret_cast<std::uintptr_t>(address));
    if (found == allocations_.end() || found->second.memory != memory) std::abort();
    emulation_.held_bytes -= found->second.bytes;
    allocations_.erase(found);
    operator delete(address, kAlignment);
  }

  void upload(StreamId stream, void* to, const void* pinned, std::size_t bytes) override {
    emulation_.uploaded_bytes += bytes;
    copy(stream, to, Memory::device, pinned, Memory::pinned, bytes);
  }

  void download(StreamId stream, void* pinned, const void* from, std::size_t bytes) override {
    copy(stream, pinned, Memory::pinned, from, Memory::device, bytes);
  }

  void clear(StreamId stream, void* address, std::size_t bytes) override {
    enqueue(stream, [this, address, bytes] {
      expect(Memory::device, address, bytes);
      std::memset(address, 0, bytes);
    });
  }

  void launch(StreamId stream, const NodeUpdate& update) override {
    emulation_.deltas += update.deltas.size;
    enqueue(stream, [this, update] {
      expect_on_device(update.nodes.blocks, update.nodes.builds, update.nodes.devices,
                       update.deltas, update.values);
      EmulatedBlock::run(update.grid(), random_,
                         [&](EmulatedBlock& block) { update_nodes(block, update); });
    });
  }

  void launch(StreamId stream, const Formula& formula, const ScoreLaunch& launch) override {
    ++emulation_.launches;
    emulation_.launches_of_many += launch.pieces.size > 1 ? 1 : 0;
    enqueue(stream, [this, formula, launch] {
      expect_on_device(launch.nodes.blocks, launch.nodes.builds, launch.nodes.devices,
                       launch.pieces, launch.best);
      for (const Piece& piece : std::span(launch.pieces.data, launch.pieces.size))
        expect_on_device(piece.admitted, piece.scores);
      std::visit([&](auto policy) { score(policy, launch); }, formula);
    });
  }

  void wait(StreamId stream) override {
    count_call();
    if (random_.below(2) == 0) drain((stream + 1) % kStreams);
    drain(stream);
  }

 private:
  struct Allocation {
    Memory memory;
    std::size_t bytes;
  };

  void count_call() {
    if (emulation_.calls++ >= emulation_.failing_call) throw DeviceError("an emulated failure");
  }

  void enqueue(StreamId stream, std::function<void()> work) {
    count_call();
    streams_.at(stream).push_back(std::move(work));
  }

  void drain(StreamId stream) {
    for (const auto& work : std::exchange(streams_.at(stream), {})) work();
  }

  void copy(StreamId stream, void* to, Memory to_kind, const void* from, Memory from_kind,
            std::size_t bytes) {
    enqueue(stream, [=, this] {
      expect(to_kind, to, bytes);
      expect(from_kind, from, bytes);
      std::memcpy(to, from, bytes);
    });
  }

  template <class Policy>
  void score(Policy policy, const ScoreLaunch& launch) {
    policy.for_each_table(
        [&](const auto& table) { expect(Memory::device, table.data(), table.size_bytes()); });
    EmulatedBlock::run(launch.grid(), random_,
                       [&](EmulatedBlock& block) { score_pieces(block, policy, launch); });
  }

  void expect(Memory memory, const void* address, std::size_t bytes) const {
    if (bytes == 0) return;
    const auto first = reinterpret_cast<std::uintptr_t>(address);
    // The map is in falling order, so this is the last allocation to begin at or before `first`.
    const auto found = allocations_.lower_bound(first);
    if (found == allocations_.end() || found->second.memory != memory ||
        first + bytes > found->first + found->second.bytes)
      throw std::logic_error("an address outside live memory of the right kind");
  }

  template <class... Values>
  void expect_on_device(DeviceSpan<Values>... spans) const {
    (expect(Memory::device, spans.data, spans.size * sizeof(Values)), ...);
  }

  Emulation& emulation_;
  Random random_;
  std::map<std::uintptr_t, Allocation, std::greater<>> allocations_;
  std::array<std::vector<std::function<void()>>, kStreams> streams_;
};

}  // namespace

std::unique_ptr<Device> Emulation::open() { return std::make_unique<EmulatedGpu>(*this); }

}  // namespace berth::cuda
