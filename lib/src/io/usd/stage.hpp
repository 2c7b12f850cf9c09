#pragma once

#include <map>
#include <set>

#include <fmt/format.h>

#include "base/core/files.hpp"
#include "io/write.hpp"
#include "model/skeleton/rebase.hpp"
#include "morphkit/io.hpp"

// The stages of `encode_usd`, and what they share.
namespace morphkit::usd {

/// Gives out names that USD allows, each once.
class Names {
public:
    std::string add(std::string_view wanted, std::string_view fallback);

private:
    std::set<std::string> taken_;
};

/// The text of a layer.
class Layer {
public:
    template <typename... Args>
    void line(fmt::format_string<Args...> format, Args&&... args) {
        text_.append(4 * depth_, ' ');
        fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
        text_ += '\n';
    }
    /// `schemas` is a list of quoted names, or empty.
    void open_prim(std::string_view type, std::string_view name, std::string_view schemas = {});
    void open(std::string_view heading);
    void close();

    const std::string& text() const { return text_; }

private:
    std::string text_;
    std::size_t depth_ = 0;
};

std::string text_of(Vec3 vector);
std::string text_of(const Mat4& matrix);
inline std::string text_of(const std::string& token) {
    return '"' + token + '"';
}
template <typename Number>
requires std::is_arithmetic_v<Number> std::string text_of(Number number) {
    return fmt::format("{}", number);
}

/// "[a, b]".
template <typename Item>
std::string list_of(const std::vector<Item>& items) {
    std::string text = "[";
    for (const Item& item : items) text.append(text.size() > 1 ? ", " : "").append(text_of(item));
    return text + "]";
}

/// The file has one skeleton, in which a node that holds a rigid mesh is a joint too.
struct Joint {
    int node = none; ///< `none` for the root, and for one that only gives its parent a second bind pose.
    std::string path;
    std::optional<Mat4> bind;
};

/// How one node's mesh hangs on the skeleton.
struct Binding {
    Mat4 bind_from_mesh;     ///< Baked into the points.
    std::vector<int> joints; ///< For each of its skin's, or else the one that it rides on.
};

/// One weight of the animation: a shape on all the meshes where it always has the same value.
struct Slider {
    std::string name;
    std::string token;
    std::vector<float> values; ///< At rest, and then at each of `Stage::weight_times`.
};

struct Stage {
    const Asset& asset;
    const Clip* clip = nullptr;
    fs::path texture_folder; ///< As the layer refers to it.
    Layer layer;
    std::vector<Note> notes;

    Rebase rebase; ///< Takes the scales out of the joints, since USD keeps those in 16 bits.
    std::vector<Joint> joints;
    std::map<int, Binding> bindings; ///< By node.
    std::vector<float> weight_times;
    std::vector<Slider> sliders;
    Names prim_names, slider_names, material_names;
    std::map<int, std::string> materials; ///< The prim's name, for those that a mesh uses.
    std::map<int, EncodedFile> textures;  ///< By image.
};

inline constexpr double time_codes_per_second = 60;

/// Fills in the joints and the bindings of these nodes.
void plan_skeleton(Stage& stage, std::span<const int> nodes);
void add_mesh(Stage& stage, int node);
/// With its animation. The meshes must have been added.
void add_skeleton(Stage& stage);
void add_materials(Stage& stage);

/// "st", "st1" and so on.
std::string uv_primvar(int set);
bool is_double_sided(const Asset& asset, int material);

/// A ZIP archive as USDZ wants it: not compressed, with each file on a multiple of 64 bytes.
Bytes usdz_archive(std::span<const EncodedFile> files);

} // namespace morphkit::usd
