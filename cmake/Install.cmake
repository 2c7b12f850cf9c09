include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/morphkit")
install(TARGETS morphkit_cli)
install(TARGETS morphkit EXPORT morphkitTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY lib/include/morphkit TYPE INCLUDE)
install(EXPORT morphkitTargets NAMESPACE morphkit:: DESTINATION "${package_folder}")
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# The library is static, so whoever links it needs the same dependencies.
file(CONFIGURE OUTPUT morphkitConfig.cmake @ONLY CONTENT [[
if(NOT TARGET morphkit::morphkit)
  set(MORPHKIT_PREFIX "@MORPHKIT_PREFIX@" CACHE PATH "The conda prefix that holds morphkit's dependencies")
  include("${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/morphkitTargets.cmake")
endif()
]])
write_basic_package_version_file(morphkitConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/Dependencies.cmake "${PROJECT_BINARY_DIR}/morphkitConfig.cmake"
              "${PROJECT_BINARY_DIR}/morphkitConfigVersion.cmake" DESTINATION "${package_folder}")
