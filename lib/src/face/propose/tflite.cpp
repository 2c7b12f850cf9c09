// Neither Debian nor conda-forge has a TensorFlow Lite runtime. Field and operator numbers are those of its
// schema.fbs.
#include "face/propose/tflite.hpp"

#include <Eigen/Core>
#include <cstring>
#include <flatbuffers/flatbuffers.h>

#include "base/core/fail.hpp"

namespace morphkit {
namespace {

using flatbuffers::Table;
using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Channels = Eigen::Map<Eigen::ArrayXf>;

enum Operator : std::int8_t {
    add = 0,
    concatenation = 2,
    conv_2d = 3,
    depthwise_conv_2d = 4,
    dequantize = 6,
    max_pool_2d = 17,
    relu = 19,
    reshape = 22,
    pad = 34,
    prelu = 54,
};

template <typename T>
T scalar_of(const Table* table, int field) {
    return table->GetField<T>(4 + 2 * field, 0);
}

template <typename T>
const flatbuffers::Vector<T>* list_of(const Table* table, int field) {
    return table->GetPointer<const flatbuffers::Vector<T>*>(4 + 2 * field);
}

const flatbuffers::Vector<flatbuffers::Offset<Table>>& tables_of(const Table* table, int field) {
    return *list_of<flatbuffers::Offset<Table>>(table, field);
}

struct Tensor {
    int height = 1, width = 1, channels = 1;
    std::vector<float> values;

    Channels at(int row, int column) { return {&values[(row * width + column) * channels], channels}; }
};

std::vector<Tensor> read_tensors(const Table* model, const Table* graph) {
    constexpr std::int8_t float16 = 1;
    std::vector<Tensor> tensors;
    for (const Table* stored : tables_of(graph, 0)) {
        Tensor& tensor = tensors.emplace_back();
        const auto& shape = *list_of<std::int32_t>(stored, 0);
        for (unsigned k = 0; k < std::min(3U, shape.size()); ++k)
            *std::array{&tensor.channels, &tensor.width, &tensor.height}[k] = shape[shape.size() - 1 - k];
        const auto* bytes =
            list_of<std::uint8_t>(tables_of(model, 4)[scalar_of<std::uint32_t>(stored, 2)], 0);
        if (bytes == nullptr || scalar_of<std::int8_t>(stored, 1) != float16) continue;
        for (unsigned i = 0; i < bytes->size(); i += 2)
            tensor.values.push_back(Eigen::numext::bit_cast<Eigen::half>(
                flatbuffers::ReadScalar<std::uint16_t>(bytes->data() + i)));
    }
    return tensors;
}

/// Calls `visit(output pixel, tap, input pixel)` for each tap of a square kernel that falls on the input.
template <typename Visit>
void for_each_tap(Tensor& in, const Tensor& out, int kernel, int stride, Visit visit) {
    const int margin = std::max((out.width - 1) * stride + kernel - in.width, 0) / 2;
    for (int pixel = 0; pixel < out.height * out.width; ++pixel)
        for (int i = 0, row = pixel / out.width * stride - margin; i < kernel; ++i, ++row)
            for (int j = 0, column = pixel % out.width * stride - margin; j < kernel; ++j, ++column)
                if (row >= 0 && column >= 0 && row < in.height && column < in.width)
                    visit(pixel, i * kernel + j, in.at(row, column));
}

void convolve(Tensor& in, const Tensor& kernel, Tensor& bias, int stride, Tensor& out) {
    Rows patches = Rows::Zero(out.height * out.width, kernel.height * kernel.width * in.channels);
    for_each_tap(in, out, kernel.width, stride, [&](int pixel, int tap, const Channels& value) {
        Channels(&patches(pixel, tap * in.channels), in.channels) = value;
    });
    Eigen::Map<Rows> result(out.values.data(), patches.rows(), out.channels);
    result.noalias() =
        patches * Eigen::Map<const Rows>(kernel.values.data(), out.channels, patches.cols()).transpose();
    result.rowwise() += bias.at(0, 0).matrix().transpose();
}

void apply(Operator code, const Table* options, const std::vector<Tensor*>& inputs, Tensor& out) {
    Tensor& in = *inputs[0];
    const int pixels = out.height * out.width;
    out.values.assign(pixels * out.channels, code == max_pool_2d ? std::numeric_limits<float>::lowest() : 0);
    const auto stride = [&] { return scalar_of<std::int32_t>(options, 1); };
    switch (code) {
    case conv_2d: return convolve(in, *inputs[1], *inputs[2], stride(), out);
    case depthwise_conv_2d:
        for (int pixel = 0; pixel < pixels; ++pixel) out.at(0, pixel) = inputs[2]->at(0, 0);
        return for_each_tap(in, out, inputs[1]->width, stride(),
                            [&](int pixel, int tap, const Channels& value) {
                                out.at(0, pixel) += value * inputs[1]->at(0, tap);
                            });
    case max_pool_2d:
        return for_each_tap(
            in, out, scalar_of<std::int32_t>(options, 3), stride(),
            [&](int pixel, int, const Channels& value) { out.at(0, pixel) = out.at(0, pixel).max(value); });
    case add:
    case relu:
    case prelu:
    case pad:
        for (int pixel = 0; pixel < pixels; ++pixel) {
            // Only channels are ever padded, and only at their end.
            Channels value = in.at(0, pixel), result(out.at(0, pixel).data(), in.channels);
            result = value;
            if (code == add) result += inputs[1]->at(0, pixel);
            if (code == relu || code == prelu) result = value.max(0);
            if (code == prelu) result += value.min(0) * inputs[1]->at(0, 0);
        }
        return;
    case dequantize:
    case reshape: out.values = in.values; return;
    case concatenation:
        out.values.clear();
        for (const Tensor* part : inputs)
            out.values.insert(out.values.end(), part->values.begin(), part->values.end());
        return;
    }
    fail("the face model has the unknown operator {}", static_cast<int>(code));
}

} // namespace

std::vector<std::vector<float>> run_tflite(std::string_view file, std::vector<float> input) {
    const Table* model = flatbuffers::GetRoot<Table>(file.data());
    const Table* graph = tables_of(model, 2)[0];
    std::vector<Tensor> tensors = read_tensors(model, graph);
    tensors[list_of<std::int32_t>(graph, 1)->Get(0)].values = std::move(input);
    for (const Table* step : tables_of(graph, 3)) {
        std::vector<Tensor*> inputs;
        for (const std::int32_t index : *list_of<std::int32_t>(step, 1)) inputs.push_back(&tensors[index]);
        const Table* code = tables_of(model, 1)[scalar_of<std::uint32_t>(step, 0)];
        constexpr int options_field = 4 + 2 * 4;
        apply(static_cast<Operator>(scalar_of<std::int8_t>(code, 0)),
              step->GetPointer<const Table*>(options_field), inputs,
              tensors[list_of<std::int32_t>(step, 2)->Get(0)]);
    }
    std::vector<std::vector<float>> outputs;
    for (const std::int32_t index : *list_of<std::int32_t>(graph, 2))
        outputs.push_back(std::move(tensors[index].values));
    return outputs;
}

} // namespace morphkit
