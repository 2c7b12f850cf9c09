#include "io/sniff.hpp"

#include <array>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/core/unicode.hpp"

namespace morphkit {
namespace {

struct Unread {
    std::string_view signature;
    std::string_view extension_glob;
    std::string_view message;
};

constexpr std::string_view usd_message =
    "this is USD, which morphkit does not read; export FBX or glTF with blend shapes on";
constexpr std::array<Unread, 4> unread{{
    {"PXR-USDC", ".usd*", usd_message},
    {"#usda", "", usd_message},
    {"BLENDER", ".blend", "this is a Blender project; export glTF or FBX with shape keys on"},
    {"PK\x03\x04", ".zip", "this is a ZIP archive; unpack it first"},
}};

} // namespace

void refuse_stand_ins(std::string_view content) {
    const std::string text = lower_case(trimmed(decoded_text(bytes_of(content.substr(0, 1024)))));
    if (text.empty() && content.size() <= 1024) fail("the file is empty");
    if (text.starts_with("version ") && text.find("\noid sha256:") != std::string::npos)
        fail("this is a Git LFS pointer, not the content; run: git lfs pull");
    if (text.starts_with("<!doctype html") ||
        (text.starts_with("<") && text.find("<html") != std::string::npos))
        fail("this is an HTML page, not the content; the download probably failed");
}

FileFormat sniff_format(ByteView bytes, const fs::path& path) {
    const std::string_view start = as_text(bytes).substr(0, 1024);
    if (start.starts_with("glTF")) return FileFormat::gltf;
    if (start.starts_with("Kaydara FBX Binary")) return FileFormat::fbx;
    if (start.starts_with("Ogawa")) return FileFormat::alembic;
    if (start.starts_with("\x7FNSJb") || start.starts_with("scf1")) return FileFormat::houdini;
    const std::string text = lower_case(trimmed(decoded_text(bytes_of(start))));
    const std::string extension = extension_of(path.extension() == ".sc" ? path.stem() : path);

    refuse_stand_ins(as_text(bytes));
    for (const Unread& format : unread)
        if (!format.extension_glob.empty() && matches_glob(extension, format.extension_glob))
            fail("{}", format.message);
    for (const Unread& format : unread)
        if (start.starts_with(format.signature) && extension != ".3mf") fail("{}", format.message);
    if (extension == ".abc") return FileFormat::alembic;
    if (extension == ".geo" || extension == ".bgeo") return FileFormat::houdini;
    if (extension_of(path.stem()) == ".bgeo")
        fail("only .sc is read of Houdini's compressed forms; unpack it, or save it as .bgeo.sc");
    if (text.starts_with("{")) return FileFormat::gltf;
    if (extension == ".fbx" || text.starts_with("; fbx")) return FileFormat::fbx;
    if (extension == ".glb" || extension == ".vrm" || extension == ".vrma" || extension == ".gltf")
        fail("it starts with neither a GLB header nor JSON, so it is truncated or not glTF");
    return extension == ".obj" ? FileFormat::obj : FileFormat::other;
}

} // namespace morphkit
