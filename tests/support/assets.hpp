#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "morphkit/asset.hpp"

namespace morphkit::test {

/// A curved 0.2 m square with normals and UVs on one root node. Each named shape moves the upper half
/// in a way of its own, by up to about 10 mm.
Asset grid_asset(const std::vector<std::string>& shape_names = {"jawOpen", "mouthClose"}, unsigned side = 6);

/// Binds the first node's mesh to two joints, whose weights blend from left to right.
void add_two_joint_skin(Asset& asset);

/// A grid with four shapes of any size, under any transform. One in three is skinned.
Asset random_rig(unsigned seed);

void save_pc2(const std::filesystem::path& path, std::size_t point_count, std::size_t frame_count,
              const std::function<std::vector<Vec3>(std::size_t frame)>& points_at);

} // namespace morphkit::test
