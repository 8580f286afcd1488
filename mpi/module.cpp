#include "mpi/module.hpp"

#include <mpi.h>

namespace {

constexpr int kTag = 0;

bool start(int* rank, int* size) {
  int provided = MPI_THREAD_SINGLE;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, rank);
  MPI_Comm_size(MPI_COMM_WORLD, size);
  return provided >= MPI_THREAD_SERIALIZED;
}

void finish() { MPI_Finalize(); }

void send(int rank, const char* bytes, std::size_t size) {
  MPI_Send(bytes, static_cast<int>(size), MPI_CHAR, rank, kTag, MPI_COMM_WORLD);
}

bool poll(int* rank, std::size_t* size) {
  int found = 0;
  MPI_Status status;
  // The first probe may only bring the message in.
  for (int probe = 0; probe < 2 && found == 0; ++probe)
    MPI_Iprobe(MPI_ANY_SOURCE, kTag, MPI_COMM_WORLD, &found, &status);
  if (found == 0) return false;
  int count = 0;
  MPI_Get_count(&status, MPI_CHAR, &count);
  *rank = status.MPI_SOURCE;
  *size = count;
  return true;
}

void receive(int rank, char* bytes, std::size_t size) {
  MPI_Recv(bytes, static_cast<int>(size), MPI_CHAR, rank, kTag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

}  // namespace

extern "C" const berth::mpi::Module berth_mpi_module_1{start, finish, send, poll, receive};
