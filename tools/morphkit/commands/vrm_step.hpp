#pragma once

#include "morphkit/vrm.hpp"
#include "pipeline/chain.hpp"

namespace morphkit::cli {

/// Makes a VRM of a rig that `convert` writes as one. It follows the other edits, so that it binds their
/// shapes.
class VrmStep : public Step {
public:
    Phase phase() const override { return Phase::edit; }
    void declare(Flags& flags) override;
    void run(Job& job, Chain& chain) const override;

private:
    VrmOptions options_{.name = ""};
};

} // namespace morphkit::cli
