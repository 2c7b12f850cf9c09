#pragma once

#include "io/points.hpp"

namespace morphkit {

/// The mesh whose order of points a folder's other files must follow: its neutral, or its first frame.
class PointOrder {
public:
    PointOrder(fs::path path, const Limits& limits);

    const std::vector<Vec3>& points() const { return mesh_.points; }

    /// Another file's points in this order, matched by the faces if the file numbers them otherwise. Throws
    /// `Error` if it cannot be shown to be the same mesh.
    std::vector<Vec3> read(const fs::path& path) const;

private:
    fs::path path_;
    Limits limits_;
    SourceMesh mesh_;
};

} // namespace morphkit
