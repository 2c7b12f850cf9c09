#pragma once

#include <string_view>

// The files of report/page/, which the build turns into text.
namespace morphkit {

extern const std::string_view page_html;
extern const std::string_view page_style;
extern const std::string_view page_script;

} // namespace morphkit
