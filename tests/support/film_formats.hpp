#pragma once

#include <string>
#include <vector>

#include "morphkit/math.hpp"

// Writers of the formats that morphkit only reads. Triangles are given counter-clockwise.
namespace morphkit::test {

using Triangles = std::vector<std::uint32_t>;

std::string geo_file(const std::vector<Vec3>& points, const Triangles& triangles);
std::string bgeo_file(const std::vector<Vec3>& points, const Triangles& triangles);
std::string blosc_packed(const std::string& bgeo);

std::string alembic_file(const std::vector<std::vector<Vec3>>& frames, double fps,
                         const Triangles& triangles);

} // namespace morphkit::test
