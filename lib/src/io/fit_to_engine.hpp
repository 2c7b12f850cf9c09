#pragma once

#include "morphkit/io.hpp"

// Edits that let an engine play an asset which holds more than it reads.
namespace morphkit {

/// The most joints that pull on one vertex.
std::uint32_t most_skin_weights(const Asset& asset);

/// Keeps as many of each vertex's strongest weights as the engine reads, with a sum of one, and measures the
/// loss. With no engine all stay, the strongest first: three.js scales the first four to a sum of one by
/// itself.
std::vector<Note> limit_skin_weights(Asset& asset, const std::string& engine);

/// Limits the skin weights, makes PNG of the JPEG images that the engine would not read, and says if it drops
/// default weights.
std::vector<Note> fit_to_engine(Asset& asset, const std::string& engine);

/// Makes PNG of each WebP image that has no fallback, so that the asset needs no extension for it.
void replace_webp(Asset& asset);

} // namespace morphkit
