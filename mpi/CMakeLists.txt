if(BERTH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(NOT BERTH_MPI OR NOT MPI_CXX_FOUND)
  message(STATUS "Building without MPI")
  return()
endif()

add_library(berth_mpi MODULE module.cpp)
target_include_directories(berth_mpi PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(berth_mpi PRIVATE MPI::MPI_CXX)
set_target_properties(berth_mpi PROPERTIES OUTPUT_NAME berth-mpi LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(berth berth_mpi)

# The program looks beside itself, and then in ../lib/berth.
install(TARGETS berth_mpi LIBRARY DESTINATION lib/berth COMPONENT mpi)
