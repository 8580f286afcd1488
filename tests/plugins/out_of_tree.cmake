# Installs berth, builds the example plugin against the installed package, and runs its scenario.
file(REMOVE_RECURSE ${SCRATCH})
file(COPY ${SOURCE}/examples/plugin DESTINATION ${SCRATCH} PATTERN build EXCLUDE)

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${SCRATCH}/plugin COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${SCRATCH}/prefix)
run(${CMAKE_COMMAND} -B build -G Ninja -DCMAKE_PREFIX_PATH=${SCRATCH}/prefix)
run(${CMAKE_COMMAND} --build build)
run(${SCRATCH}/prefix/bin/berth run scenario.yaml --no-report)
