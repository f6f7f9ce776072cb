# A project that takes nerlet in as source. It is copied beside ffi-examples/c/tag.c.
cmake_minimum_required(VERSION 3.21)
project(tag LANGUAGES C)

add_subdirectory("${NERLET_SOURCE}" nerlet)
add_executable(tag tag.c)
target_link_libraries(tag PRIVATE nerlet::nerlet)
