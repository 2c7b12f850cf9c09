#include "ops/compress/textures/basisu.hpp"

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/platform/programs.hpp"
#include "io/images/image_info.hpp"

namespace morphkit {
namespace {

void run_basisu(std::vector<std::string> arguments, const fs::path& folder) {
    std::string log;
    const ProcessEnding ending = run_program({"basisu", std::move(arguments), folder}, log);
    if (!ending.has_started)
        fail(ErrorCode::unsupported, "KTX2 needs the program basisu, of Basis Universal, on the PATH");
    if (!ending.failure.empty())
        fail("basisu {}: {}", ending.failure, printable(split(trimmed(log), '\n').back()));
}

/// Releases differ in how they number the mipmaps, so the level is known by its size.
std::optional<Bitmap> unpacked(const fs::path& folder, std::string_view glob, const Bitmap& like) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (!matches_glob(entry.path().filename().string(), glob)) continue;
        const Bytes file = read_file(entry.path());
        const std::optional<ImageInfo> info = image_info(file);
        if (info && info->width == like.width && info->height == like.height) return decode_png(file);
    }
    return std::nullopt;
}

/// KHR_texture_basisu wants unspecified primaries on an image that holds no colour, and basisu writes BT.709.
void clear_colour_primaries(Bytes& ktx2) {
    constexpr std::size_t descriptor_offset_at = 48, primaries_in_descriptor = 13;
    std::size_t descriptor = 0;
    for (std::size_t k = 0; k < 4; ++k)
        descriptor |= std::size_t{ktx2.at(descriptor_offset_at + k)} << (8 * k);
    ktx2.at(descriptor + primaries_in_descriptor) = 0;
}

} // namespace

Ktx2Image encode_ktx2(const Bitmap& bitmap, BasisMode mode, bool is_srgb) {
    const ScratchFolder scratch;
    const fs::path& folder = scratch.path();
    write_file(folder / "in.png", encode_png(bitmap));
    // With threads, its output differs from run to run.
    std::vector<std::string> arguments{"-ktx2",        "-mipmap", "-no_multithreading", "-file", "in.png",
                                       "-output_file", "out.ktx2"};
    if (!is_srgb) arguments.emplace_back("-linear");
    if (mode == BasisMode::uastc)
        arguments.emplace_back("-uastc");
    else
        arguments.insert(arguments.end(), {"-q", "255"});
    run_basisu(arguments, folder);
    run_basisu({"-unpack", "-no_ktx", "-file", "out.ktx2"}, folder);
    std::optional<Bitmap> decoded = unpacked(folder, "*_rgb_BC7_*.png", bitmap);
    if (!decoded)
        fail(ErrorCode::unsupported, "this basisu unpacks no BC7 image, so its result cannot be measured");
    if (const std::optional<Bitmap> alpha = unpacked(folder, "*_a_BC7_*.png", bitmap))
        for (std::size_t at = 0; at < alpha->rgba.size(); at += 4) decoded->rgba[at + 3] = alpha->rgba[at];
    Bytes file = read_file(folder / "out.ktx2");
    if (!is_srgb) clear_colour_primaries(file);
    return {std::move(file), std::move(*decoded)};
}

} // namespace morphkit
