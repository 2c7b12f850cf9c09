#pragma once

#include <functional>

#include "model/rig/distance.hpp"
#include "model/rig/flat_rig.hpp"
#include "morphkit/bones.hpp"

namespace morphkit::bones {

/// Compares two forms of one rig, whose vertices are the same.
class Comparison {
public:
    /// `rig` has the shapes, and must outlive this.
    explicit Comparison(const FlatRig& rig);

    /// The world positions of the vertex sets that have shapes. The others are left at rest.
    std::vector<Vec3> positions(const Asset& asset, const Pose& pose) const;

    Errors errors(std::string name, std::span<const Vec3> wanted, std::span<const Vec3> got) const;

    /// Over the frames of `clip` on `asset`, against what `wanted` gives for the same time.
    Errors clip_errors(const Asset& asset, const Clip& clip,
                       const std::function<std::vector<Vec3>(double seconds)>& wanted) const;

private:
    Distance distance(std::span<const Vec3> wanted, std::span<const Vec3> got) const;

    const FlatRig* rig_;
    std::vector<std::uint32_t> vertices_;
};

/// The first few names, made printable, and how many more there are.
std::string listed(std::vector<std::string> names);

} // namespace morphkit::bones
