#pragma once

#include "face/portrait.hpp"
#include "ops/preview/page_pack.hpp"

// What the page draws, in the form that page/rig.js describes.
namespace morphkit {

void add_geometry(const Asset& asset, const Portrait& portrait, Pack& pack, Json& data);

Json deltas_json(const Shape& shape, Pack& pack);

} // namespace morphkit
