#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace morphkit {

/// Why a job could not be done. Later releases add codes, and never change the meaning of one.
enum class ErrorCode {
    invalid_input,    ///< The content of a file is broken, or unfit for the job.
    invalid_options,  ///< A flag, setting or option is wrong, or contradicts another.
    unsupported,      ///< The input is sound, but in a format or version that is not read.
    read_failed,      ///< A file is absent or cannot be read.
    write_failed,     ///< A file cannot be written.
    path_clash,       ///< An output would replace an input or another output.
    limit_exceeded,   ///< The input is past one of the `Limits`.
    output_too_large, ///< The result is more than its format can hold.
    out_of_memory,
    timeout,
    crashed,        ///< The process that did the job died.
    internal_error, ///< A bug in morphkit, whatever the input was.
};

/// The code as JSON reports give it, such as "path-clash".
std::string_view name_of(ErrorCode code);

/// Bad data or a failed file operation. The message is one line that a user can act on.
/// Like notes and findings, it names an option as the headers do, such as "ReadOptions::root".
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

    ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_ = ErrorCode::invalid_input;
};

} // namespace morphkit
