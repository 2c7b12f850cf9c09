#pragma once

#include "io/gltf/document.hpp"
#include "io/gltf/stored_layout.hpp"

namespace morphkit::gltf {

/// For each accessor, the first thing in core glTF that uses it. One that nothing uses has none.
std::vector<std::optional<DataOwner>> accessor_owners(const Document& document);

/// For each buffer view, the image or Draco primitive that it holds, if any.
std::vector<std::optional<DataOwner>> whole_view_owners(const Document& document);

/// The buffer views that an accessor's dense part, sparse indices and sparse values lie in, or `none`.
std::array<int, 3> views_of(const Document& document, const Json& accessor);

} // namespace morphkit::gltf
