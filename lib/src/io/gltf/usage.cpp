#include "io/gltf/usage.hpp"

#include "io/gltf/draco_codec.hpp"

namespace morphkit::gltf {
namespace {

class Owners {
public:
    explicit Owners(std::size_t count) : list(count) {}

    void claim(const Json& index, DataOwner owner) {
        if (!index.is_number_unsigned() || index >= list.size()) return;
        std::optional<DataOwner>& slot = list[index.get<std::size_t>()];
        if (!slot) slot = owner;
    }

    std::vector<std::optional<DataOwner>> list;
};

template <typename Visit>
void for_each_primitive(const Document& document, Visit visit) {
    const Json& meshes = document.list("meshes");
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh)
        for (const Json& primitive : array_member(meshes[mesh], "primitives"))
            visit(primitive, static_cast<int>(mesh));
}

} // namespace

std::vector<std::optional<DataOwner>> accessor_owners(const Document& document) {
    Owners owners(document.list("accessors").size());
    for_each_primitive(document, [&](const Json& primitive, int mesh) {
        owners.claim(member(primitive, "indices"), {DataKind::indices, mesh});
        for (const auto& item : member(primitive, "attributes").items()) {
            const bool is_skin = item.key().starts_with("JOINTS_") || item.key().starts_with("WEIGHTS_");
            owners.claim(item.value(), {is_skin ? DataKind::skin : DataKind::vertices, mesh});
        }
        int target = 0;
        for (const Json& streams : array_member(primitive, "targets")) {
            for (const auto& item : streams.items()) {
                const DataKind kind = item.key() == "POSITION" ? DataKind::shape_positions
                                      : item.key() == "NORMAL" ? DataKind::shape_normals
                                                               : DataKind::shape_others;
                owners.claim(item.value(), {kind, mesh, target});
            }
            ++target;
        }
    });
    for (const Json& skin : document.list("skins"))
        owners.claim(member(skin, "inverseBindMatrices"), {DataKind::skin});
    for (const Json& clip : document.list("animations"))
        for (const Json& sampler : array_member(clip, "samplers"))
            for (const char* key : {"input", "output"}) owners.claim(member(sampler, key), {DataKind::clips});
    return owners.list;
}

std::vector<std::optional<DataOwner>> whole_view_owners(const Document& document) {
    Owners owners(document.views().size());
    for (const Json& image : document.list("images"))
        owners.claim(member(image, "bufferView"), {DataKind::images});
    for_each_primitive(document, [&](const Json& primitive, int mesh) {
        owners.claim(member(member(member(primitive, "extensions"), khr_draco), "bufferView"),
                     {DataKind::vertices, mesh});
        const Json& streams = member(member(member(primitive, "extensions"), morphkit_predictive), "streams");
        owners.claim(member(streams, "POSITION"), {DataKind::shape_positions, mesh});
        owners.claim(member(streams, "NORMAL"), {DataKind::shape_normals, mesh});
    });
    return owners.list;
}

std::array<int, 3> views_of(const Document& document, const Json& accessor) {
    const auto view_in = [&](const Json& range) {
        return document.optional_index(member(range, "bufferView"), "bufferViews");
    };
    const Json& sparse = member(accessor, "sparse");
    return {view_in(accessor), view_in(member(sparse, "indices")), view_in(member(sparse, "values"))};
}

} // namespace morphkit::gltf
