#include "batch.hpp"
#include "compression.hpp"

namespace morphkit::cli {
namespace {

struct CompressSettings {
    CompressionSettings compression;
    BatchSettings batch;
    CommonSettings common;

    void declare(Flags& flags) {
        batch.declare(flags);
        compression.declare(flags);
        common.declare(flags);
    }
};

FileResult compress_one(const BatchItem& item, Loaded loaded, const CompressSettings& settings) {
    return compress_and_save(std::move(loaded), item.input, item.output, settings.compression);
}

int run_compress(const Invocation& invocation) {
    return run_batch(invocation, compress_one);
}

} // namespace

Command compress_command() {
    return {"compress", "Write the smallest standard glTF inside an error budget",
            "morphkit compress hero.glb -o web/hero.glb --max-error 0.1", flags_of<CompressSettings>,
            run_compress};
}

} // namespace morphkit::cli
