#include "base/core/fail.hpp"

namespace morphkit {

std::string_view name_of(ErrorCode code) {
    switch (code) {
    case ErrorCode::invalid_input: return "invalid-input";
    case ErrorCode::invalid_options: return "invalid-options";
    case ErrorCode::unsupported: return "unsupported";
    case ErrorCode::read_failed: return "read-failed";
    case ErrorCode::write_failed: return "write-failed";
    case ErrorCode::path_clash: return "path-clash";
    case ErrorCode::limit_exceeded: return "limit-exceeded";
    case ErrorCode::output_too_large: return "output-too-large";
    case ErrorCode::out_of_memory: return "out-of-memory";
    case ErrorCode::timeout: return "timeout";
    case ErrorCode::crashed: return "crashed";
    case ErrorCode::internal_error: return "internal-error";
    }
    return {};
}

Error current_error() {
    try {
        throw;
    } catch (const Error& error) {
        return error;
    } catch (const std::bad_alloc&) {
        return {ErrorCode::out_of_memory, "out of memory"};
    } catch (const std::filesystem::filesystem_error& error) {
        return {ErrorCode::read_failed, error.what()};
    } catch (const std::exception& error) {
        return {ErrorCode::internal_error,
                fmt::format("a fault in morphkit itself; please report it: {}", error.what())};
    }
}

Error named_after(const std::filesystem::path& path, const Error& error) {
    const std::string prefix = path.string() + ": ";
    if (std::string_view(error.what()).starts_with(prefix)) return error;
    return {error.code(), prefix + error.what()};
}

std::size_t addressable(std::uint64_t count, std::string_view what) {
    if (count > PTRDIFF_MAX)
        fail(ErrorCode::limit_exceeded, "{} {} are more than this build can address", count, what);
    return count;
}

void check_limit(std::uint64_t count, std::uint64_t limit, std::string_view what, std::string_view setting) {
    if (count > limit)
        fail(ErrorCode::limit_exceeded, "{} {} are over the limit of {}{}", count, what, limit,
             setting.empty() ? "" : fmt::format("; Limits::{} raises it", setting));
    addressable(count, what);
}

} // namespace morphkit
