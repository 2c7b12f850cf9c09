find_package(doctest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/node_modules/")
add_executable(morphkit_tests ${sources})
set_target_properties(morphkit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(morphkit_tests PRIVATE .)
target_link_libraries(morphkit_tests PRIVATE morphkit_internals morphkit_sample doctest::doctest assimp::assimp ZLIB::ZLIB)
# The work is in the library; optimising the tests' own code would only slow the build.
target_compile_options(morphkit_tests PRIVATE -O0)
target_compile_definitions(morphkit_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
  "MORPHKIT_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";MORPHKIT_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
add_dependencies(morphkit_tests morphkit_cli)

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

# Stock loaders and the Khronos validator, run by Node.
file(GLOB scripts CONFIGURE_DEPENDS conformance/*.test.mjs)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME conformance/${name} COMMAND node "${script}")
  set_tests_properties(conformance/${name} PROPERTIES ENVIRONMENT "MORPHKIT=$<TARGET_FILE:morphkit_cli>"
                       SKIP_RETURN_CODE 77 COST 50)
endforeach()

# The example is a project of its own, which scripts/check-release builds. This keeps it compiling and linted.
add_library(example_objects OBJECT ../examples/ship/ship.cpp)
target_link_libraries(example_objects PRIVATE morphkit)
