#pragma once

#include "face/wrinkles/wrinkles.hpp"
#include "io/materials/texture_uses.hpp"

namespace morphkit {

/// A height's gradient in tangent space, as x and y, and the colour of its normal in a glTF normal map.
Vec3 normal_colour(Vec3 slope);
Vec3 slope_of_colour(const std::uint8_t* rgb);

/// Bakes wrinkles into tangent-space normal maps for the material that has most of them.
class WrinkleBaker {
public:
    /// `wrinkles` must outlive it. Throws `Error` if the skin has no UVs, or shares them between two places.
    explicit WrinkleBaker(const Wrinkles& wrinkles);

    const UvChart& chart() const { return chart_; }
    const UvLayout& layout() const { return *layout_; }
    int uv_set() const { return own_use_ ? own_use_->uv_set : 0; }
    const std::vector<Vec3>& uvs() const { return uvs_; }
    /// With those of the wrinkles.
    const std::vector<Note>& notes() const { return notes_; }

    /// In tangent space.
    Vec3 slope(const Relief& relief, const TrianglePoint& point) const;

    /// The wrinkles alone.
    Bitmap detail_map(const Relief& relief) const;

    /// The wrinkles over the material's own normal map, which stretch smooths.
    Bitmap whole_map(const Relief& relief) const;

private:
    void choose_chart();
    void read_own_map();
    void refuse_shared_uvs() const;
    void find_tangents();
    Vec3 own_slope(std::uint32_t column, std::uint32_t row) const;

    const Wrinkles* wrinkles_;
    std::vector<float> creased_; ///< For each vertex, 1 if a line passes near.
    std::vector<Vec3> uvs_, tangents_;
    UvChart chart_;
    std::optional<UvLayout> layout_;
    std::optional<TextureUse> own_use_;
    Bitmap own_map_;
    float own_scale_ = 1;
    std::vector<Note> notes_;
};

} // namespace morphkit
