file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
include(../cmake/EmbedPage.cmake)
morphkit_embed_page("${CMAKE_CURRENT_SOURCE_DIR}/src/report/page" "${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp")
include(../cmake/EmbedFaceModel.cmake)
morphkit_embed_face_model("${CMAKE_CURRENT_BINARY_DIR}/networks.cpp")
add_library(morphkit STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp"
            "${CMAKE_CURRENT_BINARY_DIR}/networks.cpp")
add_library(morphkit::morphkit ALIAS morphkit)
target_compile_features(morphkit PUBLIC cxx_std_20)
target_include_directories(morphkit PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(morphkit PRIVATE
  assimp::assimp Eigen3::Eigen embree fmt::fmt JPEG::JPEG meshoptimizer::meshoptimizer morphkit_deps::blosc
  morphkit_deps::brotli morphkit_deps::boost morphkit_deps::draco morphkit_deps::fast_float morphkit_deps::flatbuffers morphkit_deps::webp
  morphkit_deps::xxhash nanoflann::nanoflann nlohmann_json::nlohmann_json PNG::PNG TBB::tbb
  tomlplusplus::tomlplusplus ZLIB::ZLIB)
target_link_options(morphkit INTERFACE ${morphkit_link_options})
set_source_files_properties(src/core/version.cpp PROPERTIES
  COMPILE_DEFINITIONS MORPHKIT_VERSION="${PROJECT_VERSION}")
morphkit_set_warnings(morphkit)
morphkit_group_by_folder(morphkit)

# The headers under src/, for the program and the tests. They are not installed.
add_library(morphkit_internals INTERFACE)
target_include_directories(morphkit_internals INTERFACE src)
target_link_libraries(morphkit_internals INTERFACE morphkit fmt::fmt nlohmann_json::nlohmann_json)
