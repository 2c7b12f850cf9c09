#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "morphkit/asset.hpp"

namespace morphkit {

inline constexpr const char* ext_meshopt = "EXT_meshopt_compression";
inline constexpr const char* khr_meshopt = "KHR_meshopt_compression";
inline constexpr const char* khr_draco = "KHR_draco_mesh_compression";
inline constexpr const char* morphkit_predictive = "MORPHKIT_predictive_targets";
inline constexpr const char* khr_quantization = "KHR_mesh_quantization";
inline constexpr const char* ext_webp = "EXT_texture_webp";
inline constexpr const char* khr_basisu = "KHR_texture_basisu";
inline constexpr const char* khr_animation_pointer = "KHR_animation_pointer";
inline constexpr const char* ext_instancing = "EXT_mesh_gpu_instancing";

/// A glTF extension that only says how bytes are stored. Reading undoes it.
bool is_storage_extension(std::string_view name);

/// Whether we know what the extension refers to. An unknown one may hold any index.
bool is_known_extension(std::string_view name);

enum class ExtensionUse { unused, used, required };

/// Puts the name into the asset's lists of extensions, or takes it out.
void declare_extension(Asset& asset, const std::string& name, ExtensionUse use);

/// The extensions that the asset declares.
std::vector<std::string> used_extensions(const Asset& asset);

} // namespace morphkit
