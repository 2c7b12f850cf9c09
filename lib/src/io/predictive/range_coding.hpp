#pragma once

#include "io/predictive/basics.hpp"

// A `Coder` has `bool code(uint32_t chance, bool bit)`, with the chance of a one in 65536ths. An encoder
// writes the bit that it is given, and a decoder ignores it and reads one. So one function describes both
// directions.
namespace morphkit::predictive {

/// All zeros is an even chance.
struct Odds {
    int16_t bias;
    uint16_t count;
};

struct NumberOdds {
    static constexpr uint32_t classes = 12;
    Odds passes[classes];
};

class RangeDecoder {
public:
    RangeDecoder(const uint8_t* bytes, size_t size) : bytes_(bytes), size_(size) {
        for (int i = 0; i < 4; ++i) shift_in();
    }

    bool code(uint32_t chance, bool /*written*/) {
        const uint32_t bound = (range_ >> 16U) * chance;
        const bool bit = value_ < bound;
        value_ -= bit ? 0 : bound;
        range_ = bit ? bound : range_ - bound;
        for (; range_ < 1U << 24U; range_ <<= 8U) shift_in();
        return bit;
    }

    bool is_past_end() const { return read_ > size_; }
    bool is_at_end() const { return read_ == size_; }

private:
    void shift_in() {
        value_ = value_ << 8U | (read_ < size_ ? bytes_[read_] : 0);
        ++read_;
    }

    const uint8_t* bytes_;
    size_t size_, read_ = 0;
    uint32_t range_ = ~0U, value_ = 0;
};

template <typename Coder>
bool code_flag(Coder& coder, Odds& odds, bool flag) {
    constexpr int32_t surest = 32752, slowest = 255;
    flag = coder.code(32768 + odds.bias, flag);
    odds.bias = static_cast<int16_t>(odds.bias + ((flag ? surest : -surest) - odds.bias) / (odds.count + 2));
    odds.count += odds.count < slowest;
    return flag;
}

template <typename Coder>
uint32_t code_bits(Coder& coder, uint32_t count, uint32_t value) {
    uint32_t result = 0;
    while (count-- > 0) result = result << 1U | coder.code(32768, (value >> count & 1U) != 0);
    return result;
}

/// The classes 0, 1, 2, 3 to 4, 5 to 8 and so on in unary, then the place within the class.
template <typename Coder>
uint32_t code_number(Coder& coder, NumberOdds& odds, uint32_t value) {
    constexpr uint32_t last_class = 30;
    uint32_t first = 0, bits = 0;
    for (uint32_t kind = 0; kind < last_class; ++kind) {
        if (!code_flag(coder, odds.passes[lesser(kind, NumberOdds::classes - 1)],
                       value >= first + (1U << bits)))
            break;
        first += 1U << bits;
        bits += kind >= 2;
    }
    return first + code_bits(coder, bits, value - first);
}

/// Gives `size` the sign of `value`, which is sent unless the size is zero.
template <typename Coder>
int32_t code_sign(Coder& coder, uint32_t size, int32_t value) {
    const auto positive = static_cast<int32_t>(size);
    return size != 0 && coder.code(32768, value < 0) ? -positive : positive;
}

} // namespace morphkit::predictive
