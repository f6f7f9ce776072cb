cmake_minimum_required(VERSION 3.21)
project(redact LANGUAGES CXX)

find_package(nerlet REQUIRED)
find_package(Threads REQUIRED)

add_executable(redact redact.cpp)
target_compile_features(redact PRIVATE cxx_std_17)
target_link_libraries(redact PRIVATE nerlet::nerlet Threads::Threads)
