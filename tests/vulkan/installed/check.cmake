# Installs the build, moves it, and builds a user's project against it, with Vulkan and without.
function(run)
  execute_process(COMMAND ${CMAKE_COMMAND} ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${WORK})
run(--install ${BUILD} --config ${CONFIG} --prefix ${WORK}/first)
file(RENAME ${WORK}/first "${WORK}/moved tree")
set(configure -S ${CMAKE_CURRENT_LIST_DIR} -B ${WORK}/user "-DCMAKE_PREFIX_PATH=${WORK}/moved tree"
  -DCMAKE_CXX_COMPILER=${CXX} -DCMAKE_CXX_FLAGS=${FLAGS})
run(${configure} -DCMAKE_DISABLE_FIND_PACKAGE_Vulkan=ON)
run(${configure} -DCMAKE_DISABLE_FIND_PACKAGE_Vulkan=OFF)
run(--build ${WORK}/user)
