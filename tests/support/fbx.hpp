#pragma once

#include <string>
#include <vector>

#include "morphkit/io.hpp"

namespace morphkit::test {

/// Builds the text of an ASCII FBX file. Lengths are in its unit: a metre, unless `settings` says otherwise.
class FbxText {
public:
    std::string settings = property("UnitScaleFactor", "100");
    std::string creator = "tests";
    std::string application = "tests";

    static std::string property(const std::string& name, const std::string& values);
    static std::string array(const std::string& name, const std::string& numbers);

    /// Returns the object's id. It is connected to `owner`, or to one of its properties; 0 is the root.
    int add(const std::string& kind, const std::string& name, const std::string& subtype,
            const std::string& body, int owner, const std::string& owner_property = "");
    void connect(int member, int owner, const std::string& owner_property = "");

    int model(const std::string& name, const std::string& properties = "", int parent = 0);
    /// The square from (0, 0) to (1, 1), facing +Z. Its points go round from the origin.
    int square(int model, const std::string& more = "");
    int channel(int deformer, const std::string& name, double percent = 0,
                const std::string& full_weights = "100");
    int shape(int channel, const std::string& name, const std::string& points, const std::string& deltas,
              const std::string& more = "");
    int cluster(int skin, int bone, const std::string& points, const std::string& weights,
                const std::string& translation = "0,0,0");
    /// Returns the take's first layer.
    int take(const std::string& name, double start_seconds, double stop_seconds);
    /// Animates one component, such as "X". `keys` are pairs of seconds and value.
    void animate(int layer, int object, const std::string& property, const std::string& component,
                 const std::vector<std::pair<double, double>>& keys, int flags = linear,
                 const std::string& more = "");

    static constexpr int stepped = 0x2, linear = 0x4, cubic_flat = 0x408, cubic_auto = 0x6108;

    std::string text() const;
    /// The same records in the binary form, with deflated arrays.
    std::string binary(int version = 7400) const;
    Loaded read(const ReadOptions& options = {}) const;

private:
    std::string objects_, connections_;
    int last_id_ = 100;
};

/// Where the points of a node's mesh are drawn, by source point: at rest, or at a moment of the first clip.
std::vector<Vec3> drawn_points(const Asset& asset, const std::string& node,
                               std::optional<double> seconds = {});

bool is_near(Vec3 a, Vec3 b, float tolerance = 1e-5F);
bool has_note(const Loaded& loaded, const std::string& code);

} // namespace morphkit::test
