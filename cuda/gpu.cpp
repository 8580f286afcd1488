// Every call of the CUDA runtime, but for the launches.
#include "cuda/gpu.hpp"

#ifdef BERTH_HAS_CUDA

#include <array>
#include <cstdio>

#include "cuda/launch.hpp"

namespace berth::cuda {
namespace {

// Every thread starts out on this one.
constexpr int kDevice = 0;

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  throw DeviceError(std::string(call) + ": " + cudaGetErrorString(status) + " (" +
                    cudaGetErrorName(status) + ")");
}

int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, kDevice), "cudaDeviceGetAttribute");
  return value;
}

GpuFacts ask_driver() {
  GpuFacts facts{.toolkit = CUDART_VERSION};
  try {
    check(cudaDriverGetVersion(&facts.driver), "cudaDriverGetVersion");
    if (facts.driver == 0) return facts;
    int devices = 0;
    const cudaError_t status = cudaGetDeviceCount(&devices);
    if (status == cudaErrorNoDevice) return facts;
    check(status, "cudaGetDeviceCount");
    facts.devices = devices;
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, kDevice), "cudaGetDeviceProperties");
    facts.name = properties.name;
    facts.capability = 10 * properties.major + properties.minor;
  } catch (const DeviceError& error) {
    facts.error = error.what();
  }
  return facts;
}

class Gpu final : public Device {
 public:
  ~Gpu() override {
    for (cudaStream_t stream : streams_) {
      if (stream != nullptr) report(cudaStreamDestroy(stream), "cudaStreamDestroy");
    }
  }

  // Apart from the constructor, so that a failure still destroys the first stream.
  void open() {
    must(cudaSetDevice(kDevice), "cudaSetDevice");
    must(load_kernels(), "loading the kernels");
    for (cudaStream_t& stream : streams_)
      must(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
  }

  void* allocate(Memory memory, std::size_t bytes) override {
    void* address = nullptr;
    if (memory == Memory::device) {
      must(cudaMalloc(&address, bytes), "cudaMalloc");
    } else {
      must(cudaMallocHost(&address, bytes), "cudaMallocHost");
    }
    return address;
  }

  // After an exception, a stream may still be using the memory.
  void release(Memory memory, void* address) noexcept override {
    for (cudaStream_t stream : streams_)
      report(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
    if (memory == Memory::device) {
      report(cudaFree(address), "cudaFree");
    } else {
      report(cudaFreeHost(address), "cudaFreeHost");
    }
  }

  void upload(StreamId stream, void* to, const void* pinned, std::size_t bytes) override {
    must(cudaMemcpyAsync(to, pinned, bytes, cudaMemcpyHostToDevice, streams_[stream]),
         "cudaMemcpyAsync to the GPU");
  }
  void download(StreamId stream, void* pinned, const void* from, std::size_t bytes) override {
    must(cudaMemcpyAsync(pinned, from, bytes, cudaMemcpyDeviceToHost, streams_[stream]),
         "cudaMemcpyAsync from the GPU");
  }
  void clear(StreamId stream, void* address, std::size_t bytes) override {
    must(cudaMemsetAsync(address, 0, bytes, streams_[stream]), "cudaMemsetAsync");
  }

  void launch(StreamId stream, const NodeUpdate& update) override {
    must(launch_kernel(streams_[stream], update), "launching the update kernel");
  }
  void launch(StreamId stream, const Formula& formula, const ScoreLaunch& launch) override {
    must(launch_kernel(streams_[stream], formula, launch), "launching the score kernel");
  }

  void wait(StreamId stream) override {
    must(cudaStreamSynchronize(streams_[stream]), "cudaStreamSynchronize");
  }

 private:
  void must(cudaError_t status, const char* call) {
    has_failed_ = has_failed_ || status != cudaSuccess;
    check(status, call);
  }

  // For where nothing can be thrown. After one failure, CUDA may repeat it for every call.
  void report(cudaError_t status, const char* call) noexcept {
    if (status == cudaSuccess || has_failed_) return;
    has_failed_ = true;
    std::fprintf(stderr, "berth: warning: %s: %s\n", call, cudaGetErrorString(status));
  }

  std::array<cudaStream_t, kStreams> streams_{};
  bool has_failed_ = false;
};

}  // namespace

const GpuFacts& gpu_facts() {
  static const GpuFacts facts = ask_driver();
  return facts;
}

std::unique_ptr<Device> open_gpu() {
  if (const auto missing = gpu_facts().what_is_missing()) throw DeviceError(*missing);
  auto gpu = std::make_unique<Gpu>();
  gpu->open();
  return gpu;
}

// The clock is in kHz, the bus in bits, and there are two transfers in a cycle.
double peak_bytes_per_second() {
  return 2e3 * attribute(cudaDevAttrMemoryClockRate) * attribute(cudaDevAttrGlobalMemoryBusWidth) /
         8;
}

}  // namespace berth::cuda

#else

namespace berth::cuda {

const GpuFacts& gpu_facts() {
  static const GpuFacts none;
  return none;
}

std::unique_ptr<Device> open_gpu() { throw DeviceError(gpu_facts().what_is_missing().value()); }
double peak_bytes_per_second() { throw DeviceError(gpu_facts().what_is_missing().value()); }

}  // namespace berth::cuda

#endif
