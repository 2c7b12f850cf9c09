#pragma once

#include <set>
#include <vector>

#include "base/core/files.hpp"
#include "morphkit/data_kind.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

struct DataOwner {
    DataKind kind = DataKind::other;
    int mesh = none;
    int target = none;
};

/// Bytes of a glTF file that hold one thing.
struct StoredPiece {
    DataOwner owner;
    std::uint64_t bytes = 0;
    /// What is stored. For part of a meshopt view this is the part encoded alone, and `bytes` is its
    /// share of the view in proportion.
    Bytes content;
    std::uint64_t zero_bytes = 0; ///< Of `bytes`, those spent on deltas that are zero.
};

/// The pieces' bytes add up to the size of the file and of all that it refers to.
using StoredLayout = std::vector<StoredPiece>;

/// `bytes` is the content of a file that `read_gltf` accepts.
StoredLayout stored_layout(ByteView bytes, const fs::path& path = {}, const ReadOptions& options = {});

/// For each mesh and primitive, the attributes that its targets declare. Engines pay for these even
/// where every delta is zero, which an `Asset` does not remember.
using TargetSemantics = std::vector<std::vector<std::set<std::string>>>;
TargetSemantics stored_target_semantics(ByteView bytes);

} // namespace morphkit
