// The little of MPI that a sweep needs. It is a module of its own, loaded only under a launcher, so
// that berth neither needs MPI nor waits for it otherwise.
#pragma once

#include <cstddef>

namespace berth::mpi {

// Its functions may be called from any thread, one at a time. MPI ends all ranks if one fails.
struct Module {
  // False if this MPI cannot serve threads.
  bool (*start)(int* rank, int* size);
  void (*finish)();
  void (*send)(int rank, const char* bytes, std::size_t size);
  // Whether a message has come and, if so, from where and how long it is.
  bool (*poll)(int* rank, std::size_t* size);
  void (*receive)(int rank, char* bytes, std::size_t size);
};

inline constexpr const char* kModuleFile = "libberth-mpi.so";
inline constexpr const char* kModuleSymbol = "berth_mpi_module_1";

}  // namespace berth::mpi
