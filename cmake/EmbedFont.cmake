find_file(MORPHKIT_FONT_FILE MTLc3m.ttf PATHS /usr/share/fonts/truetype/motoya-l-cedar NO_CMAKE_FIND_ROOT_PATH
          DOC "A TrueType font for the characters of labels that are not ASCII")

# Compiles the font into the library. Without one, such characters are drawn as question marks.
function(morphkit_embed_font output)
  set(font "")
  if(MORPHKIT_FONT_FILE)
    file(READ "${MORPHKIT_FONT_FILE}" font HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" font "${font}")
  endif()
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
#include "draw/label.hpp"
static const char font_bytes[] = "@font@";
const std::string_view morphkit::label_font{font_bytes, sizeof font_bytes - 1};
]])
endfunction()
