#include "ops/compress/predictive_encoder.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/core/fail.hpp"
#include "base/geometry/transform.hpp"
#include "ops/compress/predictive_search.hpp"

namespace morphkit {
namespace {

using predictive::Choice, predictive::Header, predictive::Reference, predictive::References,
    predictive::shifted, predictive::step_bits, predictive::Triple;

class RangeEncoder {
public:
    bool code(std::uint32_t chance, bool bit) {
        const std::uint32_t bound = (range_ >> 16U) * chance, before = low_;
        low_ += bit ? 0 : bound;
        range_ = bit ? bound : range_ - bound;
        for (std::size_t at = bytes_.size(); low_ < before && ++bytes_[--at] == 0;) {
        }
        for (; range_ < 1U << 24U; range_ <<= 8U) shift_out();
        return bit;
    }

    Bytes finish() {
        for (int i = 0; i < 4; ++i) shift_out();
        return std::move(bytes_);
    }

private:
    void shift_out() {
        bytes_.push_back(static_cast<std::uint8_t>(low_ >> 24U));
        low_ <<= 8U;
    }

    Bytes bytes_;
    std::uint32_t low_ = 0, range_ = ~0U;
};

bool ask_the_same(const Allowance& a, const Allowance& b) {
    return a.kind == b.kind && a.fallback == b.fallback && a.centre == b.centre && a.radius == b.radius;
}

/// The coarsest rounding that is allowed. It does not depend on the prediction.
Choice rounded_choice(const Allowance& allowance, const Triple& prediction) {
    for (std::uint32_t shift = step_bits;; --shift) {
        Choice choice{Choice::Kind::rounded, shift};
        Steps value;
        for (std::size_t k = 0; k < 3; ++k) {
            const std::int64_t whole = shifted(allowance.fallback[k], shift);
            value[k] = static_cast<std::int32_t>(whole * (1 << shift));
            choice.residual.at[k] = static_cast<std::int32_t>(whole - shifted(prediction.at[k], shift));
        }
        if (value == allowance.fallback ||
            (allowance.kind == Allowance::Kind::region && allows(allowance, value)))
            return choice;
    }
}

/// The allowed point of the body-centred cubic lattice that costs least, in bits and in the error that later
/// predictions inherit.
std::optional<Choice> lattice_choice(const Allowance& allowance, const Triple& prediction,
                                     std::int32_t pitch) {
    constexpr float nonzero_bits = 2, bits_an_octave = 1.3F, error_bits = 5;
    const Steps predicted{prediction.at[0], prediction.at[1], prediction.at[2]};
    const Vec3 wanted =
        (allowance.centre - Vec3{float(predicted.x), float(predicted.y), float(predicted.z)}) / float(pitch);
    std::optional<Choice> best;
    float least = std::numeric_limits<float>::infinity();
    for (int corner = 0; corner < 16; ++corner) {
        const int parity = corner >> 3;
        Steps residual;
        float error = 0, product = 1;
        for (std::size_t k = 0; k < 3; ++k) {
            residual[k] =
                2 * (static_cast<int>(std::floor((wanted[k] - float(parity)) / 2)) + (corner >> k & 1)) +
                parity;
            error += (float(residual[k]) - wanted[k]) * (float(residual[k]) - wanted[k]);
            product *= float(1 + std::abs(residual[k]));
        }
        if (!allows(allowance, predicted + residual * pitch)) continue;
        const float cost =
            (product > 1 ? nonzero_bits + bits_an_octave * std::log2(product) : 0) + error_bits * error;
        if (cost >= least) continue;
        least = cost;
        best = {Choice::Kind::lattice, 0, {{residual.x, residual.y, residual.z}}};
    }
    return best;
}

/// Answers the questions of a `Stream`.
class Encoder : public RangeEncoder {
public:
    explicit Encoder(const PredictiveInput& input)
        : input_(input), stream_(*this, input.surface), entries_(input.surface.vertex_count) {
        for (std::uint32_t t = 0; t < input.allowances.size(); ++t)
            for (const Allowance& allowance : input.allowances[t])
                if (!allowance.allows_zero) entries_[allowance.vertex].emplace_back(t, &allowance);
    }

    Bytes encode() {
        constexpr double crowded_steps = 32;
        const auto target_count = static_cast<std::uint32_t>(input_.allowances.size());
        std::vector<std::uint64_t> memory(
            predictive::Stream<Encoder>::memory_needed(input_.surface.vertex_count, target_count) / 8 + 1);
        std::vector<Vec3> moving;
        for (std::size_t v = 0; v < entries_.size(); ++v)
            if (const float* place = &input_.surface.positions[3 * v]; !entries_[v].empty())
                moving.push_back({place[0], place[1], place[2]});
        plane_ = mirror_plane(moving);
        // The lattice has a point within half the root of five pitches of anywhere.
        const auto pitch =
            static_cast<std::uint32_t>(std::clamp(input_.radius * 2 / std::sqrt(5.0), 1.0, 255.0));
        const Header header{input_.unit, static_cast<float>(std::pow(crowded_steps * input_.step, 2)), pitch,
                            plane_.axis};
        bool is_sound = stream_.code_setup(header, target_count, memory.data());
        while (is_sound && stream_.target < target_count) is_sound = stream_.code_target();
        if (!is_sound) fail("the predictive codec cannot hold this mesh; try the codec meshopt");
        return finish();
    }

    std::uint32_t run_from(std::uint32_t vertex, bool moves) const {
        std::uint32_t end = vertex;
        while (end < entries_.size() && entries_[end].empty() != moves) ++end;
        return end - vertex;
    }

    bool are_twins(std::uint32_t vertex, std::uint32_t other) const {
        return std::ranges::equal(entries_[vertex], entries_[other], [](const auto& a, const auto& b) {
            return a.first == b.first && ask_the_same(*a.second, *b.second);
        });
    }

    bool next_seed(std::uint32_t& point, std::uint32_t& mirror) {
        if (!seeds_) seeds_ = mirror_seeds(stream_.graph, plane_);
        if (seeds_sent_ == seeds_->size()) return false;
        std::tie(point, mirror) = (*seeds_)[seeds_sent_++];
        return true;
    }

    bool begin_target() {
        wanted_.assign(stream_.graph.count + 1, nullptr);
        bool has_motion = false;
        for (const Allowance& allowance : input_.allowances[stream_.target]) {
            if (allowance.allows_zero) continue;
            wanted_[stream_.node_of[allowance.vertex]] = &allowance;
            has_motion = true;
        }
        return has_motion;
    }

    References references(bool of_seconds) const {
        return choose_references(
            {std::span(stream_.nodes, stream_.graph.count), wanted_, stream_.header, stream_.target,
             [this](const Reference& reference, std::uint32_t n) { return stream_.miss_of(reference, n); }},
            of_seconds);
    }

    /// One more than how many nodes among still neighbours come before the next that moves, or else zero.
    std::uint32_t until_exception(std::uint32_t first) const {
        for (std::uint32_t n = first, count = 0; n < stream_.graph.count; ++n) {
            const std::uint32_t* near = stream_.nodes[n].neighbours;
            if (std::any_of(near, near + predictive::near_count,
                            [&](std::uint32_t other) { return moves(other); }))
                continue;
            ++count;
            if (moves(n)) return count;
        }
        return 0;
    }

    bool moves(std::uint32_t n) const { return wanted_[n] != nullptr; }

    Choice choose(std::uint32_t n, const Triple& prediction) const {
        const predictive::Node& node = stream_.nodes[n];
        const Allowance& allowance = *wanted_[n];
        if (moves(node.partner) && ask_the_same(allowance, *wanted_[node.partner]))
            return {Choice::Kind::copy};
        // Of three at one place, the later two may have to agree, and neither can copy the other.
        const std::uint32_t first_here = stream_.graph.points[node.point].first_here;
        const bool is_in_crowd = node.partner < n && first_here + 2 < stream_.graph.count &&
                                 stream_.graph.points[first_here + 2].first_here == first_here;
        const std::optional<Choice> cheap =
            allowance.kind == Allowance::Kind::region && !is_in_crowd
                ? lattice_choice(allowance, prediction, static_cast<std::int32_t>(stream_.header.pitch))
                : std::nullopt;
        return cheap ? *cheap : rounded_choice(allowance, prediction);
    }

private:
    const PredictiveInput& input_;
    predictive::Stream<Encoder> stream_;
    /// For each vertex, the targets that move it.
    std::vector<std::vector<std::pair<std::uint32_t, const Allowance*>>> entries_;
    MirrorPlane plane_;
    std::optional<MirrorSeeds> seeds_;
    std::size_t seeds_sent_ = 0;
    std::vector<const Allowance*> wanted_; ///< For each node. Null if it is still.
};

} // namespace

Bytes encode_predictive(const PredictiveInput& input) {
    return Encoder(input).encode();
}

} // namespace morphkit
