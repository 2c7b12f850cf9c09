#include "io/predictive/decoder.hpp"

#include "io/predictive/stream.hpp"

namespace morphkit::predictive {
namespace {

/// A `Stream` asks its coder what to write. The answers are of no use in reading.
struct Reader : RangeDecoder {
    using RangeDecoder::RangeDecoder;

    static uint32_t run_from(uint32_t /*vertex*/, bool /*moves*/) { return 0; }
    static bool are_twins(uint32_t /*vertex*/, uint32_t /*other*/) { return false; }
    static bool next_seed(uint32_t& /*point*/, uint32_t& /*mirror*/) { return false; }
    static bool begin_target() { return false; }
    static References references(bool /*of_seconds*/) { return {}; }
    static uint32_t until_exception(uint32_t /*node*/) { return 0; }
    static bool moves(uint32_t /*node*/) { return false; }
    static Choice choose(uint32_t /*node*/, const Triple& /*prediction*/) { return {}; }
};

} // namespace

uint64_t memory_needed(uint32_t vertex_count, uint32_t target_count) {
    return 4 * sizeof(float) * (vertex_count + uint64_t{1}) +
           Stream<Reader>::memory_needed(vertex_count, target_count);
}

bool decode(const uint8_t* bytes, size_t size, const Surface& surface, uint32_t target_count, void* memory,
            TargetSink sink, void* context) {
    if (surface.vertex_count > most_vertices) return false;
    Arena arena(memory);
    auto* const vertices = arena.take<uint32_t>(surface.vertex_count);
    auto* const deltas = arena.take<float>(3 * size_t{surface.vertex_count});
    Reader reader(bytes, size);
    Stream stream(reader, surface);
    if (!stream.code_setup({}, target_count, arena.take<uint64_t>(0))) return false;
    while (stream.target < target_count) {
        if (!stream.code_target() || reader.is_past_end()) return false;
        uint32_t count = 0;
        for (uint32_t v = 0; v < surface.vertex_count; ++v) {
            const int32_t* value = stream.states[stream.node_of[v]].value.at;
            if ((value[0] | value[1] | value[2]) == 0) continue;
            for (uint32_t k = 0; k < 3; ++k)
                deltas[3 * count + k] = static_cast<float>(value[k]) * stream.header.unit;
            vertices[count++] = v;
        }
        sink(context, vertices, deltas, count);
    }
    return reader.is_at_end();
}

} // namespace morphkit::predictive
