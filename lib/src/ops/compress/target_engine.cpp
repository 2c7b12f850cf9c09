#include "ops/compress/target_engine.hpp"

#include "base/core/fail.hpp"
#include "io/engines.hpp"
#include "model/rig/extensions.hpp"

namespace morphkit {

void check_codec(Codec codec, const std::string& engine) {
    if (engine.empty() || codec == Codec::uncoded) return;
    const char* extension = codec == Codec::meshopt      ? ext_meshopt
                            : codec == Codec::draco      ? khr_draco
                            : codec == Codec::predictive ? morphkit_predictive
                                                         : khr_meshopt;
    if (!engine_named(engine).reads(extension))
        fail(ErrorCode::invalid_options, "{} does not load {}; leave out --codec", engine_named(engine).name,
             extension);
}

EncodingOptions for_engine(const CompressOptions& options) {
    EncodingOptions narrowed{options};
    if (options.engine.empty() && options.codec != Codec::meshopt) return narrowed;
    // Of the engines that load meshopt, Filament asks the most.
    const Engine& engine = engine_named(options.engine.empty() ? "filament" : options.engine);
    if (options.codec == Codec::meshopt && !engine.reads(ext_meshopt)) narrowed.codec = Codec::uncoded;
    check_codec(narrowed.codec, options.engine);
    narrowed.keep_transforms |= engine.is_editor;
    narrowed.viewless = engine.viewless;
    narrowed.floats_only = !engine.reads(khr_quantization);
    narrowed.scales_skinned_nodes = engine.culls_skins_by_node;
    return narrowed;
}

} // namespace morphkit
