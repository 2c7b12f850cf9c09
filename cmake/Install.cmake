include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The packages hold the component "program". A plain install adds "library".
set(completions "${PROJECT_BINARY_DIR}/completions")
add_custom_command(OUTPUT "${completions}/morphkit" "${completions}/_morphkit" "${completions}/morphkit.fish"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${completions}"
  COMMAND morphkit_cli --completion bash > "${completions}/morphkit"
  COMMAND morphkit_cli --completion zsh > "${completions}/_morphkit"
  COMMAND morphkit_cli --completion fish > "${completions}/morphkit.fish"
  DEPENDS morphkit_cli COMMENT "Writing the shell completions")
add_custom_target(completions ALL DEPENDS "${completions}/morphkit")

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS morphkit_cli)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES samples/head.glb samples/head.fbx samples/faulty.glb samples/scan.glb samples/avatar.glb
              samples/wink.csv samples/README.md
        DESTINATION "${CMAKE_INSTALL_DOCDIR}/samples")
install(FILES "${completions}/morphkit" DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES "${completions}/_morphkit" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
install(FILES "${completions}/morphkit.fish" DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/morphkit")
install(TARGETS morphkit EXPORT morphkitTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY lib/include/morphkit TYPE INCLUDE)
install(EXPORT morphkitTargets NAMESPACE morphkit:: DESTINATION "${package_folder}")

# The library is static, so whoever links it needs the same dependencies.
file(CONFIGURE OUTPUT morphkitConfig.cmake @ONLY CONTENT [[
if(NOT TARGET morphkit::morphkit)
  set(MORPHKIT_PREFIX "@MORPHKIT_PREFIX@" CACHE PATH "The conda prefix that holds morphkit's dependencies")
  set(MORPHKIT_LIGHT @MORPHKIT_LIGHT@)
  include("${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/morphkitTargets.cmake")
endif()
]])
write_basic_package_version_file(morphkitConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/Dependencies.cmake "${PROJECT_BINARY_DIR}/morphkitConfig.cmake"
              "${PROJECT_BINARY_DIR}/morphkitConfigVersion.cmake" DESTINATION "${package_folder}")

# A .deb depends on the distribution's libraries, so only a build against those can make one.
if(NOT MORPHKIT_PREFIX)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The morphkit authors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};morphkit;program;/")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS pocketsphinx-en-us)
  include(CPack)
endif()
