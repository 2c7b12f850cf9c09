# All of the program but its entry point, so that tests can link it.
file(GLOB sources CONFIGURE_DEPENDS morphkit/commands/*.cpp morphkit/pipeline/*.cpp morphkit/report/*.cpp)
add_library(morphkit_program STATIC ${sources})
target_include_directories(morphkit_program PUBLIC morphkit)
target_link_libraries(morphkit_program PUBLIC morphkit_internals PRIVATE morphkit_deps::xxhash)
morphkit_set_warnings(morphkit_program)
morphkit_group_by_folder(morphkit_program)
morphkit_precompile(morphkit_program)

file(GLOB sources CONFIGURE_DEPENDS morphkit/*.cpp)
add_executable(morphkit_cli ${sources})
set_target_properties(morphkit_cli PROPERTIES OUTPUT_NAME morphkit RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(morphkit_cli PRIVATE morphkit_program morphkit_deps::cli11)
morphkit_set_warnings(morphkit_cli)
# On Windows, CLI11 brings in macros such as `far`.
set_target_properties(morphkit_cli PROPERTIES UNITY_BUILD OFF)

if(EMSCRIPTEN)
  # A factory that makes an instance at once, for each process. integrations/npm/instance.js drives it.
  set(imports "${PROJECT_SOURCE_DIR}/lib/src/base/platform/wasm/imports.js")
  set_target_properties(morphkit_cli PROPERTIES OUTPUT_NAME program LINK_DEPENDS "${imports}")
  target_link_options(morphkit_cli PRIVATE --js-library "${imports}" -lnodefs.js -lproxyfs.js
    -sMODULARIZE -sEXPORT_NAME=createProgram -sWASM_ASYNC_COMPILATION=0 -sINVOKE_RUN=0 -sENVIRONMENT=node,worker
    -sEXPORTED_RUNTIME_METHODS=callMain,ENV,FS -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB
    -sINITIAL_HEAP=4MB -sDYNAMIC_EXECUTION=0 -sEXIT_RUNTIME -Wno-version-check)
elseif(WIN32)
  # The manifest makes arguments and narrow paths UTF-8. The stack is as deep as on Linux.
  if(MINGW)
    enable_language(RC)
    target_sources(morphkit_cli PRIVATE morphkit/windows.rc)
    target_link_options(morphkit_cli PRIVATE -static -s LINKER:--stack,8388608)
  else()
    target_sources(morphkit_cli PRIVATE morphkit/windows.manifest)
    target_link_options(morphkit_cli PRIVATE /STACK:8388608)
  endif()
endif()
