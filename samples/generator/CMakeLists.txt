add_library(morphkit_sample STATIC faults.cpp scan.cpp)
# Tests include "generator/faults.hpp".
target_include_directories(morphkit_sample PUBLIC ..)
target_link_libraries(morphkit_sample PUBLIC morphkit_internals)
morphkit_set_warnings(morphkit_sample)

add_executable(make_sample body.cpp main.cpp paint.cpp)
set_target_properties(make_sample PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(make_sample PRIVATE morphkit_sample)
morphkit_set_warnings(make_sample)
