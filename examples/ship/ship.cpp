// Usage: ship RIG OUT.glb
#include <fstream>
#include <iostream>

#include <morphkit/compress.hpp>
#include <morphkit/io.hpp>
#include <morphkit/validate.hpp>

int main(int argc, char** argv) try {
    if (argc != 3) throw morphkit::Error("usage: ship RIG OUT.glb");
    const morphkit::Asset rig = morphkit::read_asset(argv[1]).asset;
    for (const morphkit::Finding& finding : morphkit::validate(rig).findings) {
        std::cout << finding.rule << ": " << finding.message << '\n';
        if (finding.severity == morphkit::Severity::error) return 1;
    }
    const morphkit::Compressed small = morphkit::compress(rig, {.max_error_mm = 0.05});
    std::ofstream out(argv[2], std::ios::binary);
    out.write(reinterpret_cast<const char*>(small.glb.data()), std::ssize(small.glb));
    if (!out.flush()) throw morphkit::Error("the output could not be written");
    std::cout << small.glb.size() << " bytes, at most " << small.deviation.position_mm.max << " mm off\n";
    return 0;
} catch (const morphkit::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
