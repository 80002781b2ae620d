find_package(benchmark REQUIRED)

add_executable(ili-benchmark LibraryBenchmark.cpp)
target_link_libraries(ili-benchmark PRIVATE ili benchmark::benchmark_main)
