find_package(doctest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(node_modules|fuzz|support|released)/")
file(GLOB helpers CONFIGURE_DEPENDS support/*.cpp)

add_library(morphkit_test_support STATIC ${helpers})
target_include_directories(morphkit_test_support PUBLIC .)
target_link_libraries(morphkit_test_support PUBLIC morphkit_sample morphkit_program ZLIB::ZLIB)
# The work is in the library; optimising the tests' own code would only slow the build.
target_compile_options(morphkit_test_support PUBLIC -O0)
target_compile_definitions(morphkit_test_support PUBLIC $<$<BOOL:${MORPHKIT_SANITIZE}>:MORPHKIT_SANITIZED>)
morphkit_group_by_folder(morphkit_test_support)

add_executable(morphkit_tests ${sources})
set_target_properties(morphkit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(morphkit_tests PRIVATE morphkit_test_support doctest::doctest assimp::assimp)
target_compile_definitions(morphkit_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
  "MORPHKIT_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";MORPHKIT_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
add_dependencies(morphkit_tests morphkit_cli)
morphkit_group_by_folder(morphkit_tests)
morphkit_precompile(morphkit_tests <doctest/doctest.h>)

# One ctest entry for each folder of tests. The suite "corpus" needs real rigs and stands apart.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  add_test(NAME ${folder}
           COMMAND morphkit_tests --source-file=*tests/${folder}/* --test-suite-exclude=corpus)
endforeach()
add_test(NAME corpus COMMAND morphkit_tests --test-suite=corpus)
set_tests_properties(corpus PROPERTIES SKIP_REGULAR_EXPRESSION "MORPHKIT_CORPUS is not set" COST 100)

# What scripts/sanitize runs.
if(MORPHKIT_SANITIZE)
  list(FILTER sources INCLUDE REGEX "/tests/(main\\.cpp|(formats|geometry|names|rig)/)")
  add_executable(quick_tests EXCLUDE_FROM_ALL ${sources})
  set_target_properties(quick_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_link_libraries(quick_tests PRIVATE morphkit_test_support doctest::doctest assimp::assimp)
  target_compile_definitions(quick_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
  add_dependencies(quick_tests morphkit_cli)
  morphkit_group_by_folder(quick_tests)
endif()

# Stock loaders and the Khronos validator, run by Node.
file(GLOB scripts CONFIGURE_DEPENDS conformance/*.test.mjs)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME conformance/${name} COMMAND node "${script}")
  set_tests_properties(conformance/${name} PROPERTIES ENVIRONMENT "MORPHKIT=$<TARGET_FILE:morphkit_cli>"
                       SKIP_RETURN_CODE 77 COST 50)
endforeach()

# The parts that only scripts/cross ships: the light backends are tested, and WebAssembly's side is kept linted.
set(src "${PROJECT_SOURCE_DIR}/lib/src")
file(CONFIGURE OUTPUT light_main.cpp CONTENT "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>\n")
add_executable(light_tests light_main.cpp geometry/triangle_tree_test.cpp core/parallel_test.cpp
               "${src}/base/geometry/triangle_tree.cpp" "${src}/base/geometry/bvh_eigen.cpp"
               "${src}/base/core/parallel.cpp" "${src}/base/core/threads_plain.cpp")
target_link_libraries(light_tests PRIVATE doctest::doctest morphkit_deps::eigen3)
add_test(NAME light COMMAND light_tests)
file(GLOB wasm_sources CONFIGURE_DEPENDS "${src}/base/platform/wasm/*.cpp")
add_library(wasm_objects OBJECT ${wasm_sources})
target_link_libraries(wasm_objects PRIVATE fmt::fmt morphkit_deps::json)
add_library(soundless_objects OBJECT "${src}/io/sound/absent.cpp")
target_link_libraries(soundless_objects PRIVATE fmt::fmt)
foreach(target light_tests wasm_objects soundless_objects)
  target_include_directories(${target} PRIVATE "${src}" "${PROJECT_SOURCE_DIR}/lib/include")
endforeach()

# The example is a project of its own, which scripts/check-release builds. This keeps it compiling and linted.
add_library(example_objects OBJECT ../examples/ship/ship.cpp)
target_link_libraries(example_objects PRIVATE morphkit)

# The data in released/ is as the first release took or wrote it, and never changes.
add_executable(released_program released/program.cpp)
target_link_libraries(released_program PRIVATE morphkit)
add_test(NAME released_program COMMAND released_program "${PROJECT_SOURCE_DIR}/samples/head.glb" released.glb)

# Only Clang has libFuzzer. Without it the target is still compiled and linted.
if(MORPHKIT_SANITIZE AND CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  add_executable(morphkit_fuzz fuzz/fuzz.cpp)
  target_link_options(morphkit_fuzz PRIVATE -fsanitize=fuzzer)
  set_target_properties(morphkit_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
else()
  add_library(morphkit_fuzz OBJECT fuzz/fuzz.cpp)
endif()
target_link_libraries(morphkit_fuzz PRIVATE morphkit_test_support)
