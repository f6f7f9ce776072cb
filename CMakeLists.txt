# Builds and installs the C library. Cargo compiles the runtime into one object; the C toolchain
# makes the static and the shared library from that.
cmake_minimum_required(VERSION 3.21)

file(STRINGS Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(nerlet VERSION ${version} DESCRIPTION "Finds names in text, with no heap" LANGUAGES C)
file(STRINGS include/nerlet.h abi_line REGEX "^#define NERLET_ABI_VERSION ")
string(REGEX MATCH "[0-9]+" abi "${abi_line}")
math(EXPR abi_major "${abi} >> 16")
math(EXPR abi_minor "${abi} & 0xffff")

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)

set(NERLET_RUST_TARGET "" CACHE STRING "Rust's name for the target; needed when cross-compiling")
set(NERLET_FEATURES c-library CACHE STRING "Cargo features, separated by commas")
option(NERLET_SHARED "Build the shared library too" ${has_shared_libraries})
option(NERLET_INSTALL "Take part in cmake --install" ${PROJECT_IS_TOP_LEVEL})

if(CMAKE_CROSSCOMPILING AND NOT NERLET_RUST_TARGET)
    message(FATAL_ERROR "Set NERLET_RUST_TARGET to one of `rustc --print target-list`")
endif()
find_program(NERLET_SH sh REQUIRED NO_CMAKE_FIND_ROOT_PATH)
find_program(NERLET_CARGO cargo REQUIRED NO_CMAKE_FIND_ROOT_PATH)

set(environment)
if(NOT DEFINED ENV{CARGO_TARGET_DIR})
    list(APPEND environment "CARGO_TARGET_DIR=${PROJECT_BINARY_DIR}/cargo")
endif()
if(NOT MSVC)
    list(APPEND environment "AR=${CMAKE_AR}")
endif()
set(object "${PROJECT_BINARY_DIR}/runtime/nerlet.o")
# It always runs, because only Cargo knows what is out of date.
add_custom_target(nerlet_runtime
    COMMAND "${CMAKE_COMMAND}" -E env ${environment}
        "${NERLET_SH}" "${PROJECT_SOURCE_DIR}/scripts/build-library"
        "$<$<BOOL:${NERLET_RUST_TARGET}>:--target;${NERLET_RUST_TARGET}>"
        --features "${NERLET_FEATURES}" "${PROJECT_BINARY_DIR}/runtime"
    BYPRODUCTS "${object}"
    COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
set_source_files_properties("${object}" PROPERTIES EXTERNAL_OBJECT ON)

set(kinds static)
if(NERLET_SHARED)
    list(APPEND kinds shared)
endif()
foreach(kind IN LISTS kinds)
    string(TOUPPER ${kind} type)
    add_library(nerlet_${kind} ${type} "${object}")
    add_library(nerlet::${kind} ALIAS nerlet_${kind})
    add_dependencies(nerlet_${kind} nerlet_runtime)
    set_target_properties(nerlet_${kind} PROPERTIES
        OUTPUT_NAME nerlet EXPORT_NAME ${kind} LINKER_LANGUAGE C)
    target_include_directories(nerlet_${kind} INTERFACE
        "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
        "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()

if(NERLET_SHARED)
    set_target_properties(nerlet_shared PROPERTIES
        SOVERSION ${abi_major} VERSION ${abi_major}.${abi_minor} WINDOWS_EXPORT_ALL_SYMBOLS ON)
    target_compile_definitions(nerlet_shared INTERFACE "$<$<PLATFORM_ID:Windows>:NERLET_DLL>")
    # A reachable panic leaves a symbol undefined, which must fail here and not in a user's program.
    target_link_options(nerlet_shared PRIVATE "$<$<PLATFORM_ID:Linux,FreeBSD>:LINKER:-z,defs>")
endif()
if(MSVC)
    # nerlet.lib is the DLL's import library.
    set_target_properties(nerlet_static PROPERTIES OUTPUT_NAME nerlet_static)
endif()
if(BUILD_SHARED_LIBS AND NERLET_SHARED)
    add_library(nerlet::nerlet ALIAS nerlet_shared)
else()
    add_library(nerlet::nerlet ALIAS nerlet_static)
endif()

if(NERLET_INSTALL)
    set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/nerlet")
    set(model_dir "${CMAKE_INSTALL_DATADIR}/nerlet")
    list(TRANSFORM kinds PREPEND nerlet_ OUTPUT_VARIABLE targets)
    install(TARGETS ${targets} EXPORT nerlet-targets)
    install(EXPORT nerlet-targets NAMESPACE nerlet:: DESTINATION "${package_dir}")
    install(DIRECTORY include/ TYPE INCLUDE)
    install(FILES LICENSE-APACHE LICENSE-MIT DESTINATION "${CMAKE_INSTALL_DOCDIR}")
    file(GLOB models models/*/*.nerlet)
    install(FILES ${models} DESTINATION "${model_dir}")

    configure_package_config_file(cmake/nerlet-config.cmake.in nerlet-config.cmake
        INSTALL_DESTINATION "${package_dir}" PATH_VARS model_dir)
    write_basic_package_version_file(nerlet-config-version.cmake COMPATIBILITY SameMajorVersion)
    install(FILES "${PROJECT_BINARY_DIR}/nerlet-config.cmake"
        "${PROJECT_BINARY_DIR}/nerlet-config-version.cmake" DESTINATION "${package_dir}")

    # Paths are relative to the .pc file, so that the installed tree can be moved.
    set(pc_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
    file(RELATIVE_PATH pc_to_include "${pc_dir}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    file(RELATIVE_PATH pc_to_models "${pc_dir}" "${CMAKE_INSTALL_FULL_DATADIR}/nerlet")
    configure_file(cmake/nerlet.pc.in nerlet.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/nerlet.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()
