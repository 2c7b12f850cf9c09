# MORPHKIT_PREFIX names a conda prefix, as scripts/setup makes it. Its libraries need its own newer C++
# runtime, and once -L names the folder CMake drops the run path, so both flags are given.
if(MORPHKIT_PREFIX)
  list(PREPEND CMAKE_PREFIX_PATH "${MORPHKIT_PREFIX}")
  set(morphkit_link_options "-L${MORPHKIT_PREFIX}/lib" "LINKER:-rpath,${MORPHKIT_PREFIX}/lib")
endif()

find_package(assimp REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(embree REQUIRED)
find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nanoflann REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)

# Blosc, Brotli and xxHash ship no CMake package, and Draco's differs between releases.
function(morphkit_find_library target header library)
  find_path(${library}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${library}_LIBRARY ${library} REQUIRED)
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${${library}_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES "${${library}_INCLUDE_DIR}")
endfunction()
morphkit_find_library(morphkit_deps::blosc blosc.h blosc)
morphkit_find_library(morphkit_deps::brotli brotli/encode.h brotlienc)
morphkit_find_library(morphkit_deps::draco draco/compression/decode.h draco)
morphkit_find_library(morphkit_deps::xxhash xxhash.h xxhash)
morphkit_find_library(morphkit_deps::webp webp/encode.h webp)

# Only headers are used of these.
function(morphkit_find_headers name header)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(morphkit_deps::${name} INTERFACE IMPORTED)
  set_target_properties(morphkit_deps::${name} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
endfunction()
morphkit_find_headers(boost boost/locale/encoding_utf.hpp)
morphkit_find_headers(fast_float fast_float/fast_float.h)
morphkit_find_headers(flatbuffers flatbuffers/flatbuffers.h)
