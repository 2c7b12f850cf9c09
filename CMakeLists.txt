cmake_minimum_required(VERSION 3.22)
project(morphkit VERSION 0.3.0 LANGUAGES C CXX DESCRIPTION "Tools for facial blendshape rigs")

option(MORPHKIT_BUILD_TESTS "Build the tests and the sample generator" ${PROJECT_IS_TOP_LEVEL})
option(MORPHKIT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" ${PROJECT_IS_TOP_LEVEL})
option(MORPHKIT_SANITIZE "Build with AddressSanitizer and UBSan, and under Clang the fuzzer" OFF)
set(MORPHKIT_SANITIZE_LEVEL 1 CACHE STRING "How far such a build is optimised")
option(MORPHKIT_LIGHT "Use Eigen's BVH and plain threads in place of Embree and oneTBB" ${CMAKE_CROSSCOMPILING})

if(PROJECT_IS_TOP_LEVEL)
  option(CMAKE_UNITY_BUILD "Compile each folder as one unit. OFF is quicker after an edit, and slower from nothing" ON)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)

if(MORPHKIT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O${MORPHKIT_SANITIZE_LEVEL} -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  # Tracing comparisons as well would make the tests several times slower.
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:-fsanitize-coverage=inline-8bit-counters,pc-table>")
  add_link_options(-fsanitize=address,undefined)
endif()

function(morphkit_set_warnings target)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Designated initializers leave defaulted members out on purpose.
    target_compile_options(${target} PRIVATE -Wall -Wextra
                           -Wno-missing-field-initializers $<$<BOOL:${MORPHKIT_WARNINGS_AS_ERRORS}>:-Werror>)
    # Fused multiply-adds would make the output depend on the processor.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # In a unity build a local name may well be that of another file's function.
    target_compile_options(${target} PRIVATE $<IF:$<BOOL:${CMAKE_UNITY_BUILD}>,-Wshadow=local,-Wshadow>)
    # GCC 12 raises these inside the standard library on correct code.
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-maybe-uninitialized -Wno-free-nonheap-object)
  endif()
endfunction()

function(morphkit_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()

# File by file, most of a compiler's time goes into the same few headers. A unity build reads them seldom anyway.
function(morphkit_precompile target)
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> <map> <numeric> <optional> <set>
                              <span> <unordered_map> <fmt/format.h> <nlohmann/json.hpp> ${ARGN})
    # ccache needs this to store what is built on a precompiled header.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
  endif()
endfunction()

add_subdirectory(lib)
add_subdirectory(tools)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  include(cmake/Install.cmake)
endif()
if(MORPHKIT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(samples/generator)
  add_subdirectory(tests)
endif()
