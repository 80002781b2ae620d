foreach(name Compare Dump Ir Policy)
  string(TOLOWER "ili-fuzz-${name}" target)
  add_executable(${target} ${name}Fuzzer.cpp)
  target_link_libraries(${target} PRIVATE ili)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
endforeach()

# Short runs from a fixed seed. The first directory receives the new corpus.
function(ili_add_fuzz_test name runs)
  set(corpus "${CMAKE_CURRENT_BINARY_DIR}/${name}-corpus")
  file(MAKE_DIRECTORY "${corpus}")
  add_test(NAME fuzz-${name}
    COMMAND ili-fuzz-${name} -seed=1 -runs=${runs} -timeout=60 -max_len=4096 -len_control=0
      "${corpus}" ${ARGN})
endfunction()
ili_add_fuzz_test(compare 1000 "${PROJECT_SOURCE_DIR}/unittests/Inputs")
ili_add_fuzz_test(dump 2000 "${PROJECT_SOURCE_DIR}/unittests/Inputs")
ili_add_fuzz_test(ir 200 "${CMAKE_CURRENT_SOURCE_DIR}/ir-seeds")
ili_add_fuzz_test(policy 20000 "${PROJECT_SOURCE_DIR}/unittests/Inputs")
