#pragma once

#include "ops/fix/repair_context.hpp"

namespace morphkit {

using RepairStep = void (*)(RepairContext&);

/// A rig under repair. Runs each step on each of its faces, and looks again after every change.
class Repairer {
public:
    Repairer(Asset asset, const FixOptions& options);
    Repairer(const Repairer&) = delete;
    Repairer& operator=(const Repairer&) = delete;

    /// For a step that cannot harm, or that the user asked for outright.
    void apply(RepairStep step);

    /// Undoes what the step does to any shape that it leaves worse off.
    void attempt(RepairStep step);

    Fixed finish();

private:
    /// Returns whether the step changed anything.
    bool run(RepairStep step, std::size_t face, const std::set<std::string>& spared);
    void attempt_on(RepairStep step, std::size_t face);
    void look_again();

    const FixOptions& options_;
    Fixed result_;
    std::vector<Inspection> faces_;
    std::vector<Validation> verdicts_;
};

} // namespace morphkit
