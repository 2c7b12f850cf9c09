#include "commands/commands.hpp"

namespace morphkit::cli {

// Each is defined in the file of its name.
Command convert_command();
Command validate_command();
Command rules_command();
Command init_command();
Command fix_command();
Command compress_command();
Command audit_command();
Command retarget_command();
Command preview_command();
Command animate_command();
Command solve_command();
Command bones_command();
Command pose_command();
Command diff_command();

std::span<const Command> commands() {
    static const std::vector<Command> all{
        convert_command(),  validate_command(), rules_command(),    init_command(),    fix_command(),
        compress_command(), audit_command(),    retarget_command(), preview_command(), animate_command(),
        solve_command(),    bones_command(),    pose_command(),     diff_command(),
    };
    return all;
}

} // namespace morphkit::cli
