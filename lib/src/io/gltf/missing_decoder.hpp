#pragma once

#include "base/core/json.hpp"

// three.js only warns of a required extension that it lacks, and would show predictive targets as shapes that
// move nothing. So their accessors point into a buffer that has no data, whose type says why. A
// decoder never asks for it.
namespace morphkit::gltf {

/// The buffer and its view go last. A document without predictive targets stays as it is.
void add_missing_decoder_buffer(Json& root);
void remove_missing_decoder_buffer(Json& root);

} // namespace morphkit::gltf
