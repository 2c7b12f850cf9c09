#include "morphkit/point_cache.hpp"

#include <algorithm>
#include <bit>
#include <fstream>

#include "base/core/fail.hpp"
#include "io/alembic/read_alembic.hpp"
#include "io/point_order.hpp"
#include "io/shape_folder.hpp"
#include "io/sniff.hpp"

namespace morphkit {
namespace {

/// Reads four-byte numbers into `values`.
template <typename T>
void read_words(const fs::path& path, std::uint64_t offset, std::vector<T>& values, bool is_big_endian) {
    std::ifstream file(path, std::ios::binary);
    auto* bytes = reinterpret_cast<char*>(values.data());
    const std::size_t size = values.size() * sizeof(T);
    if (!file.seekg(static_cast<std::streamoff>(offset)).read(bytes, static_cast<std::streamsize>(size)))
        fail("the file is truncated or cannot be read");
    for (std::size_t at = 0; is_big_endian && at < size; at += 4) std::reverse(bytes + at, bytes + at + 4);
}

/// "frame_9" comes before "frame_10".
std::pair<std::string, double> sequence_key(const fs::path& file) {
    const std::string stem = mesh_stem(file);
    const std::size_t digits = stem.find_last_not_of("0123456789") + 1;
    if (digits == stem.size())
        fail("{} has no frame number at the end of its name", file.filename().string());
    return {stem.substr(0, digits), std::strtod(&stem[digits], nullptr)};
}

} // namespace

PointCache::PointCache(std::vector<std::vector<Vec3>> frames, std::vector<double> times)
    : frames_(std::move(frames)), point_count_(frames_.empty() ? 0 : frames_[0].size()),
      frame_count_(frames_.size()), times_(std::move(times)) {
    if (point_count_ == 0) fail("the cache holds no frames");
    if (!times_.empty() && (times_.size() != frame_count_ ||
                            std::ranges::adjacent_find(times_, std::greater_equal()) != times_.end()))
        fail(ErrorCode::invalid_options, "a cache needs a time for each frame, in ascending order");
}

PointCache::PointCache(const fs::path& path, const Limits& limits) : path_(path), limits_(limits) {
    naming_file(path, [&] {
        if (!fs::is_directory(path)) return read_header();
        files_ = mesh_files_in(path);
        if (files_.empty()) fail("the folder holds no OBJ, PLY or Houdini frames");
        std::ranges::sort(files_, {}, sequence_key);
        for (std::size_t i = 1; i < files_.size(); ++i) {
            const auto before = sequence_key(files_[i - 1]), now = sequence_key(files_[i]);
            if (now.first != before.first ||
                now.second - before.second != sequence_key(files_[1]).second - sequence_key(files_[0]).second)
                fail("{} does not follow {} as the other frames do; is one missing?",
                     files_[i].filename().string(), files_[i - 1].filename().string());
        }
        frame_count_ = files_.size();
        check_limit(frame_count_, limits.frames, "frames", "frames");
        const auto order = std::make_shared<const PointOrder>(files_[0], limits);
        point_count_ = order->points().size();
        read_frame_ = [order, files = files_](std::size_t frame) { return order->read(files.at(frame)); };
    });
}

void PointCache::read_header() {
    if (!fs::is_regular_file(path_)) fail(ErrorCode::read_failed, "there is no such file");
    const std::uint64_t size = fs::file_size(path_);
    std::vector<char> start(std::min<std::uint64_t>(size, 256));
    read_words(path_, 0, start, false);
    const std::string_view text(start.data(), start.size());
    refuse_stand_ins(text);
    if (text.starts_with("Ogawa") || extension_of(path_) == ".abc") {
        AlembicCache alembic = open_alembic(path_, limits_);
        read_frame_ = std::move(alembic.frame);
        frame_count_ = alembic.times.size();
        point_count_ = read_frame_(0).size();
        if (point_count_ == 0) fail("it holds no frames");
        for (const double seconds : alembic.times) times_.push_back(seconds - alembic.times[0]);
        return;
    }
    const bool is_pc2 = text.starts_with("POINTCACHE2");
    if (!is_pc2 && extension_of(path_) != ".mdd") fail("it is not a PC2, MDD or Alembic point cache");
    is_big_endian_ = !is_pc2;
    std::vector<std::uint32_t> header(is_pc2 ? 8 : 2);
    read_words(path_, 0, header, is_big_endian_);
    point_count_ = header[is_pc2 ? 4 : 1];
    frame_count_ = header[is_pc2 ? 7 : 0];
    data_offset_ = is_pc2 ? 32 : 8 + 4 * frame_count_;
    check_limit(point_count_, limits_.vertices, "points", "vertices");
    check_limit(frame_count_, limits_.frames, "frames", "frames");
    if (point_count_ == 0 || frame_count_ == 0) fail("it holds no frames");
    if (size < data_offset_ || (size - data_offset_) / sizeof(Vec3) / point_count_ < frame_count_)
        fail("the file is truncated: it promises {} frames of {} points and has {} bytes", frame_count_,
             point_count_, size);
    if (is_pc2) {
        if (const auto rate = std::bit_cast<float>(header[6]); std::isfinite(rate) && rate > 0)
            frames_a_sample_ = rate;
        return;
    }
    std::vector<float> times(frame_count_);
    read_words(path_, 8, times, true);
    // Some exporters leave the times at zero.
    const auto is_out_of_order = [](float a, float b) { return !(a < b && std::isfinite(b - a)); };
    if (std::ranges::adjacent_find(times, is_out_of_order) == times.end() && times.size() > 1)
        for (const float seconds : times) times_.push_back(double(seconds) - times[0]);
}

std::vector<Vec3> PointCache::frame(std::size_t index) const {
    const auto checked = [&](std::vector<Vec3> points) {
        if (points.size() != point_count_)
            fail("it has {} points, but the first frame has {}", points.size(), point_count_);
        if (!std::ranges::all_of(points, [](Vec3 p) { return std::isfinite(p.x + p.y + p.z); }))
            fail("frame {} has a point that is not finite", index);
        return points;
    };
    if (!frames_.empty()) return checked(frames_.at(index));
    return naming_file(path_, [&] {
        if (read_frame_) return checked(read_frame_(index));
        std::vector<Vec3> points(point_count_);
        read_words(path_, data_offset_ + std::uint64_t{index} * point_count_ * sizeof(Vec3), points,
                   is_big_endian_);
        return checked(std::move(points));
    });
}

} // namespace morphkit
