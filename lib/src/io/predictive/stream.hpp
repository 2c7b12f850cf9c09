#pragma once

#include "io/predictive/point_graph.hpp"
#include "io/predictive/range_coding.hpp"

namespace morphkit::predictive {

inline constexpr uint32_t most_references = 14, remembered_targets = 128, near_count = 4,
                          coefficient_bits = 4;

struct Header {
    float unit;     ///< Of a delta, in the accessor's terms.
    float reach;    ///< See `PointGraph::decimate`.
    uint32_t pitch; ///< Of the lattice of residuals, in units.
    uint32_t mirror_axis;
};

/// A target whose misses predict this one's.
struct Reference {
    uint32_t back; ///< How many targets earlier. Zero is this one, which is only of use mirrored.
    bool is_mirrored;
    int32_t coefficient;
};

struct References {
    uint32_t count;
    Reference list[most_references];
};

/// How a moving node's value follows from its prediction.
struct Choice {
    enum class Kind : uint8_t { lattice, rounded, copy };
    Kind kind;
    uint32_t shift;  ///< If rounded, the value is a multiple of two to this power.
    Triple residual; ///< On the lattice, all three have one parity.
};

/// A node's value less the weighted sum of its neighbours'.
struct Miss {
    int16_t at[3];
    int16_t moves;
};

struct NodeState {
    Triple value;
    uint16_t size; ///< Of the residual.
    bool moves;
    Choice::Kind last_kind;
};

/// How the sizes of a node's residuals have compared with the guesses, over the targets so far.
struct Record {
    float sizes, guesses;
};

/// Codes the bitstream in either direction. The `Coder` also answers, when it encodes, what is to be written;
/// see `Reader` in decoder.cpp for the questions.
template <typename Coder>
class Stream {
public:
    static constexpr uint64_t memory_needed(uint32_t vertex_count, uint32_t target_count) {
        constexpr uint64_t each =
            sizeof(Point) + sizeof(Node) + sizeof(NodeState) + sizeof(Record) + 3 * sizeof(uint32_t);
        return sizeof(Model) + (vertex_count + uint64_t{8}) *
                                   (each + sizeof(Miss) * lesser(target_count, remembered_targets));
    }

    Stream(Coder& coder, const Surface& surface) : coder_(coder), surface_(surface) {}

    /// False if the stream is damaged, or was made for another surface.
    bool code_setup(Header given, uint32_t target_count, void* memory) {
        Arena arena(memory);
        model_ = arena.take<Model>(1);
        const uint32_t count = surface_.vertex_count;
        if (code_bits(coder_, 32, count) != count || code_bits(coder_, 32, target_count) != target_count)
            return false;
        header = {code_float(given.unit), code_float(given.reach), code_bits(coder_, 8, given.pitch),
                  code_bits(coder_, 2, given.mirror_axis)};
        if (header.pitch == 0 || header.mirror_axis > 2 || !(header.unit > 0 && header.unit < 1e29F))
            return false;
        node_of = arena.take<uint32_t>(count);
        graph = {arena.take<Point>(count), 0, header.mirror_axis, arena.take<uint32_t>(count)};
        code_points();
        if (!link_points() || !code_mirrors()) return false;
        nodes = arena.take<Node>(graph.count);
        graph.decimate(header.reach, nodes);
        for (uint32_t v = 0; v < count; ++v)
            node_of[v] = node_of[v] == absent ? graph.count : graph.points[node_of[v]].node;
        states = arena.take<NodeState>(graph.count + 1);
        records_ = arena.take<Record>(graph.count);
        misses_ = arena.take<Miss>(size_t{graph.count + 1} * lesser(target_count, remembered_targets));
        return true;
    }

    /// Leaves the next target's values in `states`.
    bool code_target() {
        Miss* const misses = misses_of(0);
        __builtin_memset(misses, 0, graph.count * sizeof(Miss));
        if (!code_flag(coder_, model_->has_motion, coder_.begin_target())) {
            for (uint32_t n = 0; n < graph.count; ++n)
                states[n] = NodeState{{}, 0, false, states[n].last_kind};
            ++target;
            return true;
        }
        References references[2]{};
        for (uint32_t is_second = 0; is_second < 2; ++is_second)
            if (!code_references(coder_.references(is_second != 0), references[is_second])) return false;
        // Among still neighbours a node stays still, but for those that are counted off.
        uint32_t until_exception = code_number(coder_, model_->exceptions, coder_.until_exception(0));
        for (uint32_t n = 0; n < graph.count; ++n) {
            uint32_t moving = 0;
#pragma GCC unroll 8
            for (uint32_t i = 0; i < near_count; ++i) moving += states[nodes[n].neighbours[i]].moves;
            states[n] = NodeState{{}, 0, false, states[n].last_kind};
            if (moving == 0 && (until_exception == 0 || --until_exception > 0)) continue;
            code_node(n, moving, references[nodes[n].mirror < n], misses[n]);
            if (moving == 0)
                until_exception = code_number(coder_, model_->exceptions, coder_.until_exception(n + 1));
        }
        ++target;
        return true;
    }

    /// What a reference adds at a node, before its coefficient.
    Miss miss_of(const Reference& reference, uint32_t n) const {
        return misses_of(reference.back)[reference.is_mirrored ? nodes[n].mirror : n];
    }

    Header header{};
    PointGraph graph{};
    Node* nodes = nullptr;
    NodeState* states = nullptr; ///< With one more, which never moves.
    uint32_t* node_of = nullptr; ///< For each vertex.
    uint32_t target = 0;

private:
    static constexpr uint32_t levels = 32;

    struct Model {
        Odds has_motion, has_seed, is_twin[8], is_mirrored, is_copy[2], is_rounded[2];
        NumberOdds runs[2], reference_count, back, coefficient, exceptions, shift;
        Odds moves[levels / 2][near_count][3][3];
        Odds is_nonzero[levels][4][3];
        NumberOdds sizes[3][3][levels];
    };

    /// Half octaves, from 1.
    static uint32_t level_of(float value, uint32_t count = levels) {
        return lesser((__builtin_bit_cast(uint32_t, 1 + value) >> 22U) - 2 * 127, count - 1);
    }

    float code_float(float value) {
        return __builtin_bit_cast(float, code_bits(coder_, 32, __builtin_bit_cast(uint32_t, value)));
    }

    Miss* misses_of(uint32_t back) const {
        return misses_ + size_t{graph.count + 1} * ((target - back) % remembered_targets);
    }

    /// Which vertices move, in runs, and which of those at one place always move alike.
    void code_points() {
        uint32_t count = 0, v = 0;
        for (uint32_t moves = 0; v < surface_.vertex_count; moves ^= 1U) {
            // Only the first run can be empty.
            const uint32_t least = v > 0 || moves != 0;
            uint32_t run =
                least + code_number(coder_, model_->runs[moves], coder_.run_from(v, moves != 0) - least);
            for (; run > 0 && v < surface_.vertex_count; --run, ++v) {
                node_of[v] = absent;
                if (moves != 0) graph.work[count++] = v;
            }
        }
        sort_by_place(graph.work, count, surface_.positions);
        for (uint32_t i = 0, first_here = 0; i < count; ++i) {
            v = graph.work[i];
            const float *place = &surface_.positions[3 * v],
                        *other = i > 0 ? graph.points[first_here].place : place;
            if (place[0] != other[0] || place[1] != other[1] || place[2] != other[2])
                first_here = graph.count;
            for (uint32_t p = first_here; p < lesser(graph.count, first_here + 8) && node_of[v] == absent;
                 ++p)
                if (code_flag(coder_, model_->is_twin[p - first_here],
                              coder_.are_twins(v, graph.points[p].vertex)))
                    node_of[v] = p;
            if (node_of[v] != absent) continue;
            node_of[v] = graph.count;
            graph.points[graph.count++] = {
                .place = place, .vertex = v, .first_here = first_here, .mirror = absent, .node = absent};
        }
    }

    bool link_points() {
        for (uint32_t first = 0; first + 2 < surface_.corner_count; first += 3) {
            // meshopt may turn a triangle's corners round, so their order must not matter.
            const uint32_t* corners = &surface_.corners[first];
            const uint32_t low = lesser(corners[0], lesser(corners[1], corners[2])),
                           high = ~lesser(~corners[0], lesser(~corners[1], ~corners[2]));
            if (high >= surface_.vertex_count) return false;
            const uint32_t points[3]{node_of[low], node_of[corners[0] ^ corners[1] ^ corners[2] ^ low ^ high],
                                     node_of[high]};
            for (uint32_t k = 0; k < 3; ++k)
                if (points[k] != absent && points[(k + 1) % 3] != absent)
                    graph.link(points[k], points[(k + 1) % 3]);
        }
        return true;
    }

    bool code_mirrors() {
        const uint32_t bits = 32 - __builtin_clz(graph.count | 1U);
        for (uint32_t a = 0, b = 0; code_flag(coder_, model_->has_seed, coder_.next_seed(a, b));
             graph.spread_mirror(a, b)) {
            a = code_bits(coder_, bits, a);
            b = code_bits(coder_, bits, b);
            if (a >= graph.count || b >= graph.count || graph.points[a].mirror != absent ||
                graph.points[b].mirror != absent)
                return false;
        }
        return true;
    }

    bool code_references(const References& given, References& references) {
        constexpr uint32_t largest_coefficient = 256;
        references.count = code_number(coder_, model_->reference_count, given.count);
        if (references.count > most_references) return false;
        for (uint32_t r = 0; r < references.count; ++r) {
            Reference& reference = references.list[r];
            reference.back = code_number(coder_, model_->back, given.list[r].back);
            reference.is_mirrored = code_flag(coder_, model_->is_mirrored, given.list[r].is_mirrored);
            const uint32_t size =
                code_number(coder_, model_->coefficient, magnitude(given.list[r].coefficient));
            reference.coefficient = code_sign(coder_, size, given.list[r].coefficient);
            if (reference.back > lesser(target, remembered_targets - 1) || size > largest_coefficient)
                return false;
        }
        return true;
    }

    void code_node(uint32_t n, uint32_t moving, const References& references, Miss& miss) {
        const Node& node = nodes[n];
        NodeState& state = states[n];
        int64_t sums[3]{};
        for (uint32_t i = 0; i < neighbour_count; ++i)
#pragma GCC unroll 4
            for (uint32_t k = 0; k < 3; ++k)
                sums[k] += int64_t{node.weights[i]} * states[node.neighbours[i]].value.at[k];
        int32_t borrowed[2][3]{};
        for (uint32_t r = 0; r < references.count; ++r) {
            const Reference& reference = references.list[r];
            const Miss other = miss_of(reference, n);
#pragma GCC unroll 4
            for (uint32_t k = 0; k < 3; ++k)
                borrowed[reference.is_mirrored][k] += reference.coefficient * other.at[k];
        }
        borrowed[1][header.mirror_axis] *= -1;
        Triple smooth{}, prediction{};
        int32_t length = 0;
#pragma GCC unroll 4
        for (uint32_t k = 0; k < 3; ++k) {
            smooth.at[k] = clamped(shifted(sums[k], weight_bits), largest_value);
            prediction.at[k] = smooth.at[k] + static_cast<int32_t>(
                                                  shifted(borrowed[0][k] + borrowed[1][k], coefficient_bits));
            length += magnitude(prediction.at[k]);
        }
        const uint32_t mirror_moves = node.mirror < n ? 1 + states[node.mirror].moves : 0,
                       reference_moves = references.count > 0 ? 1 + miss_of(references.list[0], n).moves : 0;
        state.moves =
            moving == 0 || code_flag(coder_,
                                     model_->moves[level_of(static_cast<float>(length) / 16, levels / 2)]
                                                  [moving - 1][mirror_moves][reference_moves],
                                     coder_.moves(n));
        if (state.moves) code_value(n, smooth, prediction);
        for (uint32_t k = 0; k < 3; ++k)
            miss.at[k] = static_cast<int16_t>(clamped(state.value.at[k] - smooth.at[k], 32767));
        miss.moves = state.moves;
    }

    void code_value(uint32_t n, const Triple& smooth, const Triple& prediction) {
        using Kind = Choice::Kind;
        NodeState& state = states[n];
        const NodeState& partner = states[nodes[n].partner];
        Choice choice = coder_.choose(n, prediction);
        choice.kind = partner.moves && code_flag(coder_, model_->is_copy[state.last_kind == Kind::copy],
                                                 choice.kind == Kind::copy)
                          ? Kind::copy
                      : code_flag(coder_, model_->is_rounded[state.last_kind == Kind::rounded],
                                  choice.kind == Kind::rounded)
                          ? Kind::rounded
                          : Kind::lattice;
        state.last_kind = choice.kind;
        if (choice.kind == Kind::copy) {
            state.value = partner.value;
            state.size = partner.size;
            return;
        }
        const bool is_rounded = choice.kind == Kind::rounded;
        const uint32_t shift =
            is_rounded
                ? step_bits - lesser(code_number(coder_, model_->shift, step_bits - choice.shift), step_bits)
                : 0;
        const Triple residual = code_residual(n, smooth, is_rounded, choice.residual);
        for (uint32_t k = 0; k < 3; ++k)
            state.value.at[k] =
                clamped(is_rounded ? (shifted(prediction.at[k], shift) + residual.at[k]) * (1 << shift)
                                   : prediction.at[k] + int64_t{residual.at[k]} * header.pitch,
                        largest_value);
    }

    /// Its size is foreseen from the neighbours' residuals, how far their values spread, and this node's
    /// record.
    Triple code_residual(uint32_t n, const Triple& smooth, bool is_rounded, const Triple& given) {
        const Node& node = nodes[n];
        Record& record = records_[n];
        uint32_t near_size = 0, spreads[3]{};
        for (uint32_t i = 0; i < near_count; ++i) {
            const NodeState& near = states[node.neighbours[i]];
            near_size += near.size;
#pragma GCC unroll 4
            for (uint32_t k = 0; k < 3; ++k) spreads[k] += magnitude(near.value.at[k] - smooth.at[k]);
        }
        const auto spread = static_cast<float>(header.pitch + spreads[0] + spreads[1] + spreads[2]);
        const float guess = static_cast<float>(2 + near_size) +
                            6 * __builtin_sqrtf(spread / static_cast<float>(header.pitch)),
                    estimate = guess * (4 + record.sizes) / (4 + record.guesses);
        const uint32_t mirror_size = node.mirror < n ? 1 + (states[node.mirror].size > 0) : 0;
        const bool is_nonzero =
            is_rounded ||
            code_flag(coder_,
                      model_->is_nonzero[level_of(estimate)][lesser((near_size + 2) / 3, 3U)][mirror_size],
                      (given.at[0] | given.at[1] | given.at[2]) != 0);
        Triple residual{};
        uint32_t size = 0;
        for (uint32_t k = 0; is_nonzero && k < 3; ++k) {
            const uint32_t is_halved = !is_rounded && k > 0, parity = residual.at[0] & is_halved;
            const float expected = (estimate + static_cast<float>(size * (k == 2 ? 64 : 32))) *
                                   (1 + 3 * static_cast<float>(spreads[k]) / spread) / 16;
            NumberOdds& odds =
                model_->sizes[k][is_rounded ? 2 : parity][size == 0 && k == 2 ? 0 : level_of(expected)];
            const uint32_t own =
                code_number(coder_, odds, magnitude(given.at[k]) >> is_halved) << is_halved | parity;
            residual.at[k] = code_sign(coder_, own, given.at[k]);
            size = lesser(size + own, 65535U);
        }
        states[n].size = static_cast<uint16_t>(size);
        record.sizes += 32 * static_cast<float>(size) / (guess + 64);
        record.guesses += guess / (guess + 64);
        return residual;
    }

    Coder& coder_;
    Surface surface_;
    Model* model_ = nullptr;
    Record* records_ = nullptr;
    Miss* misses_ = nullptr;
};

} // namespace morphkit::predictive
