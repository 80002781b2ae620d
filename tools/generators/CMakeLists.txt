find_package(CLI11 2.1 REQUIRED)

add_executable(ili-expressions Comparison.cpp Generator.cpp Interpreter.cpp main.cpp)
target_link_libraries(ili-expressions PRIVATE ili ili-internal CLI11::CLI11 ${CMAKE_DL_LIBS})
