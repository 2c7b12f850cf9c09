# Turns the HTML page's files into one C++ source. The scripts are modules so that tsc can check them;
# joined in order, they need no imports.
function(morphkit_embed_page folder output)
  file(GLOB files "${folder}/*")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  file(READ "${folder}/page.html" html)
  file(READ "${folder}/page.css" style)
  set(script "")
  foreach(name rig camera wrinkles view panels picking landmarks player main)
    file(READ "${folder}/${name}.js" text)
    string(REGEX REPLACE "\nimport [^\n]*" "" text "${text}")
    string(REPLACE "\nexport " "\n" text "${text}")
    string(APPEND script "${text}")
  endforeach()
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
#include "ops/preview/page_files.hpp"
const std::string_view morphkit::page_html = R"page(@html@)page";
const std::string_view morphkit::page_style = R"page(@style@)page";
const std::string_view morphkit::page_script = R"page(@script@)page";
]])
endfunction()
