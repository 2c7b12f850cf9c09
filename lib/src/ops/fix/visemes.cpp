#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "face/deform/closing.hpp"
#include "model/names/viseme_recipe.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/write_back.hpp"
#include "ops/fix/repair_context.hpp"

namespace morphkit {
namespace {

using Mix = std::vector<std::pair<const FaceShape*, float>>;

std::map<const StandardShape*, Mix> mixes_of(const RepairContext& context) {
    std::map<const StandardShape*, Mix> mixes;
    const VisemeRecipe fitted = fitted_recipe(context.face.rig, context.face.anatomy, context.face.shapes);
    for (const VisemeRecipe* recipe : {&fitted, &context.options.recipe}) {
        for (const auto& [name, weights] : *recipe) {
            const NameMatch viseme = match_name(name);
            if (!viseme.is_known() || viseme.shape->group != ShapeGroup::visemes)
                fail("viseme-recipe: \"{}\" is none of the 15 visemes", name);
            Mix& mix = mixes[viseme.shape] = {};
            for (const auto& [glob, weight] : weights) {
                const std::size_t before = mix.size();
                for (const StandardShape& shape : arkit_shapes())
                    if (matches_glob(shape.name, glob)) mix.emplace_back(&context.face.shapes[shape], weight);
                if (mix.size() == before)
                    fail("viseme-recipe: {} asks for \"{}\", which is no ARKit shape", name, glob);
            }
        }
    }
    return mixes;
}

Shape on_skin(const Inspection& face, const Shape& shape) {
    Shape part{shape.vertices, shape.positions};
    for (std::size_t i = 0; face.anatomy && i < part.vertices.size(); ++i)
        if (face.anatomy->tissues[part.vertices[i]] != Tissue::skin) part.positions[i] = {};
    return part;
}

void compare(RepairContext& context, const FaceShape& authored, const Shape& mixed) {
    const Shape theirs = on_skin(context.face, authored.deltas), ours = on_skin(context.face, mixed);
    const double their_size = std::sqrt(dot(theirs, theirs)), our_size = std::sqrt(dot(ours, ours));
    if (their_size > 0 && our_size > 0)
        context.result.kept_visemes.push_back(
            {authored.name(), dot(theirs, ours) / (their_size * our_size), our_size / their_size});
}

} // namespace

void add_visemes(RepairContext& context) {
    const FaceShape& open = context.face.shapes["jawOpen"];
    if (open.peak == 0) fail("visemes are mixed from ARKit shapes, and the rig has no working jawOpen");
    for (const auto& [standard, mix] : mixes_of(context)) {
        const FaceShape& viseme = context.face.shapes[*standard];
        Shape deltas;
        std::vector<std::string> lacking;
        for (const auto& [shape, weight] : mix) {
            deltas = add_shapes(deltas, shape->deltas, weight);
            if (shape->peak == 0) lacking.push_back(shape->name());
        }
        if (!viseme.sources.empty()) {
            compare(context, viseme, deltas);
            continue;
        }
        // Apps expect the whole set on a mesh, silence included, and in order.
        std::set<int> meshes;
        for (const ShapeSource& source : open.sources) meshes.insert(source.mesh);
        for (const int mesh : meshes) add_target(context.result.asset, mesh, {viseme.name()});
        add_world_deltas(context.result.asset, context.face.rig, viseme.name(), deltas);
        context.note(
            "names/missing", viseme.name(),
            fmt::format("added {}{}", viseme.name(), lacking.empty() ? "" : ", without " + joined(lacking)));
    }
}

} // namespace morphkit
