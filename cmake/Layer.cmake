# berth_unity(TARGET)
# Compiles the target's sources one folder at a time. Most of a small file's cost is the headers and
# templates that its neighbours use too, so this is several times faster than file by file.
function(berth_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${BERTH_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# berth_layer(NAME [PUBLIC libs...] [PRIVATE libs...])
# Makes the library berth_NAME from every source file in the calling folder and below it.
function(berth_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(berth_${name} STATIC ${sources})
  target_include_directories(berth_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(berth_${name} ${ARGN})
  # The same objects serve the program and the shared library. Without the option, no call would be inlined.
  set_target_properties(berth_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(berth_${name} PRIVATE -fno-semantic-interposition)
  berth_unity(berth_${name})
endfunction()

# berth_hot(TARGET)
# GCC rations inlining in a large unit, which would make a unity build's inner loops slower.
function(berth_hot target)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=150>)
endfunction()

# berth_cold(TARGET [FOLDER...])
# For code that no run spends its time in, which compiles twice as fast when it is optimised less.
function(berth_cold target)
  set(less $<$<CONFIG:Release>:-O1>)
  if(NOT ARGN)
    target_compile_options(${target} PRIVATE ${less})
  endif()
  foreach(group IN LISTS ARGN)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx
      PROPERTIES COMPILE_OPTIONS ${less})
  endforeach()
endfunction()
