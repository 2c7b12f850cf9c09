#include "ops/compress/target_engine.hpp"

#include "base/core/fail.hpp"
#include "io/engines.hpp"
#include "model/rig/extensions.hpp"

namespace morphkit {

EncodingOptions for_engine(const CompressOptions& options) {
    EncodingOptions narrowed{options};
    // Of the engines that load meshopt, Filament asks the most.
    const Engine& engine = engine_named(options.engine.empty() ? "filament" : options.engine);
    Codec& codec = narrowed.codec;
    if (codec == Codec::automatic) codec = engine.reads(ext_meshopt) ? Codec::meshopt : Codec::uncoded;
    // Optimizers assume that whole numbers are no lengths. None of them opens a predictive file.
    narrowed.keep_transforms |= options.engine.empty() ? codec != Codec::predictive : engine.is_editor;
    if (options.engine.empty() && codec != Codec::meshopt) return narrowed;
    const char* extension = codec == Codec::meshopt      ? ext_meshopt
                            : codec == Codec::draco      ? khr_draco
                            : codec == Codec::predictive ? morphkit_predictive
                                                         : khr_meshopt;
    if (codec != Codec::uncoded && !engine.reads(extension))
        fail(ErrorCode::invalid_options, "{} does not load {}; leave the codec to its default", engine.name,
             extension);
    narrowed.viewless = engine.viewless;
    narrowed.floats_only = !engine.reads(khr_quantization);
    narrowed.scales_skinned_nodes = engine.culls_skins_by_node;
    return narrowed;
}

} // namespace morphkit
