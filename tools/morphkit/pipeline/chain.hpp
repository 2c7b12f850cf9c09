#pragma once

#include "pipeline/runner.hpp"

// Operations between one read and one write.
namespace morphkit::cli {

/// A rig on its way through the steps.
struct Chain {
    Loaded loaded;                    ///< Its asset is always as a loader would see the output.
    std::optional<Bytes> glb;         ///< Once a step has encoded it.
    bool is_withheld = false;         ///< A step has found that nothing should be written.
    std::vector<std::string> summary; ///< For the headline, such as "3 repairs".
    FileResult result;                ///< Its text goes under the headline.
    std::string verdict;              ///< The text of the last validation, which comes after that.

    void add(const FileResult& other);
};

/// The settings and the work of a command that `convert` can chain. Its `Command::make_step` is all that
/// `convert` needs to know.
class Step {
public:
    /// Steps run in this order, so that a judge sees what is written.
    enum class Phase { edit, encode, judge };

    virtual ~Step() = default;
    virtual Phase phase() const = 0;
    virtual void declare(Flags& flags) = 0;
    /// Throws `Error` for settings that would fail on every file.
    virtual void check() const {}
    virtual void run(Job& job, Chain& chain) const = 0;
};

template <typename Kind>
std::unique_ptr<Step> make_step() {
    return std::make_unique<Kind>();
}

/// Reads the job's rig, runs the steps by their phases, and writes it.
FileResult run_chain(Job& job, std::vector<const Step*> steps);

/// The settings of a command that is one step.
template <typename Kind>
struct StepSettings {
    Kind step;
    CommonSettings common;

    void declare(Flags& flags) {
        step.declare(flags);
        common.declare_batch(flags, step.phase() == Step::Phase::encode);
        common.declare(flags);
    }
};

template <typename Kind>
int run_step(const Invocation& invocation) {
    const auto settings = settings_of<StepSettings<Kind>>(invocation);
    settings.step.check();
    return run_batch(
        invocation, settings,
        +[](Job& job, const StepSettings<Kind>& own) { return run_chain(job, {&own.step}); });
}

} // namespace morphkit::cli
