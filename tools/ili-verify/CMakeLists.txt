find_package(CLI11 2.1 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ili-verify ${sources} ${ILI_FORK_RULES})
target_link_libraries(ili-verify PRIVATE ili ili-internal CLI11::CLI11 Threads::Threads)
target_compile_definitions(ili-verify PRIVATE ILI_VERSION="${PROJECT_VERSION}")
set_target_properties(ili-verify PROPERTIES UNITY_BUILD ${ILI_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(Options.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT ILI_SANITIZE)
  # Loading the shared C++ library takes longer than checking a typical dump.
  target_link_options(ili-verify PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
endif()
