# For scripts/cross. zlib's own project always builds a shared library too, and edits its source folder.
cmake_minimum_required(VERSION 3.22)
project(zlib C)
file(GLOB sources "${ZLIB_SOURCE}/*.c")
list(FILTER sources EXCLUDE REGEX "/gz[a-z]*\\.c$")
add_library(z STATIC ${sources})
install(TARGETS z)
install(FILES "${ZLIB_SOURCE}/zlib.h" "${ZLIB_SOURCE}/zconf.h" TYPE INCLUDE)
