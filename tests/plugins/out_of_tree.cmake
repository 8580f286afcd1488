# Installs berth, builds examples/EXAMPLE against the installed package, and runs it.
file(REMOVE_RECURSE ${SCRATCH})
file(COPY ${SOURCE}/examples/${EXAMPLE} DESTINATION ${SCRATCH} PATTERN build EXCLUDE)

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${SCRATCH}/${EXAMPLE} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${SCRATCH}/prefix)
run(${CMAKE_COMMAND} -B build -G Ninja -DCMAKE_PREFIX_PATH=${SCRATCH}/prefix)
run(${CMAKE_COMMAND} --build build)
if(EXAMPLE STREQUAL "plugin")
  run(${SCRATCH}/prefix/bin/berth run scenario.yaml --no-report)
else()
  run(build/example)
endif()
