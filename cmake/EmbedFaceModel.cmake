set(MORPHKIT_FACE_MODEL_FILE "" CACHE FILEPATH "face_mesh_solution_packed_assets.data of npm's @mediapipe/face_mesh")

# Compiles two of the networks in that file into the library, so that the program needs no file beside it.
# Without the file they are empty.
function(morphkit_embed_face_model output)
  set(detector "")
  set(landmarker "")
  # A change to the folder is how a file that arrives later is noticed.
  file(GLOB file CONFIGURE_DEPENDS "${MORPHKIT_FACE_MODEL_FILE}")
  if(MORPHKIT_FACE_MODEL_FILE AND file)
    file(SHA256 "${file}" sum)
    if(NOT sum STREQUAL "dbe5905c582c0462cdaea17e7e6ecea92edaa8cccc515c5e2e7291f2cbb5fb99")
      message(FATAL_ERROR "${file} is not that of the version that scripts/setup names")
    endif()
    # The package's loader script lists these places.
    file(READ "${file}" landmarker OFFSET 2495952 LIMIT 1241896 HEX)
    file(READ "${file}" detector OFFSET 3757224 LIMIT 229032 HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" landmarker "${landmarker}")
    string(REGEX REPLACE "(..)" "\\\\x\\1" detector "${detector}")
    install(FILES "${PROJECT_SOURCE_DIR}/cmake/face-model-notice.txt" /usr/share/common-licenses/Apache-2.0
            DESTINATION share/doc/morphkit/licences/mediapipe COMPONENT program OPTIONAL)
  endif()
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
#include "face/propose/networks.hpp"
alignas(16) static const char detector[] = "@detector@";
alignas(16) static const char landmarker[] = "@landmarker@";
const std::string_view morphkit::detector_network{detector, sizeof detector - 1};
const std::string_view morphkit::landmark_network{landmarker, sizeof landmarker - 1};
]])
endfunction()
