// The arithmetic of texture fetches, as the CUDA programming guide defines it. compiler/lower/texture.cpp
// joins these with the loads.

#include "../../../contract/image_descriptor.h"
#include "operation.h"

using anywarp::image::AddressMode;
using anywarp::image::Conversion;

namespace {

HELPER float floor(float x) { return __builtin_elementwise_floor(x); }

// In units of the image's size, and 0 for a mode that does not repeat.
HELPER s32 period_of(AddressMode mode) {
  return select(mode == AddressMode::Wrap, 1, select(mode == AddressMode::Mirror, 2, 0));
}

// A NaN gives the lower limit.
HELPER float within(float x, float low, float high) { return at_most(select(x > low, x, low), high); }

}  // namespace

// In 256ths of a texel: the first texel that a fetch reads, and above that the weight of the next one.
OPERATION s32 aw_lib_texel_position(float x, s32 size, AddressMode mode, u32 is_normalized, u32 filters) {
  const s32 period = period_of(mode);
  const float turns = floor(x * select(period == 2, 0.5F, 1.0F));
  const float reduced = select(period != 0, x - turns * static_cast<float>(period), x);
  const float scale = static_cast<float>(select(is_normalized != 0, size, 1) * 512);
  const auto fine = static_cast<s32>(floor(within(reduced * scale, -0x1p30F, 0x1p30F)));
  // Filtering moves back half a texel, and rounds the weight to nearest.
  return (fine - select(filters != 0, 255, 0)) >> 1 & select(filters != 0, ~0, ~255);
}

// Keeps a repeating index within one period.
OPERATION s32 aw_lib_texel_offset(s32 index, s32 offset, s32 size, AddressMode mode) {
  const s32 period = period_of(mode) * size;
  const auto moved = static_cast<s32>(static_cast<u32>(index) + static_cast<u32>(offset));
  return select(period != 0, moved % at_least(period, 1), moved);
}

// For an index that is less than one period outside the first. Only a border leaves it outside the image.
OPERATION s32 aw_lib_texel_address(s32 index, s32 size, AddressMode mode) {
  const s32 period = period_of(mode) * size;
  index += select(index < 0, period, 0);
  index -= select(index >= period, period, 0);
  index = select(index >= select(mode == AddressMode::Mirror, size, __INT32_MAX__),
                 2 * size - 1 - at_least(index, 0), index);
  const s32 margin = mode == AddressMode::Border;
  return clamp(index, -margin, size - 1 + margin);
}

// `bit` is where the channel starts, counted from any word.
OPERATION u32 aw_lib_texel_channel(u32 word, u32 bit, u32 channel_bits, u32 channel_mask) {
  const u32 spare = (32 - channel_bits) & 31;
  return static_cast<s32>(word << ((spare - bit) & 31)) >> spare & channel_mask;
}

// The conversion is not None. The two parts of the unit make the product a correctly rounded quotient.
OPERATION u32 aw_lib_texel_convert(u32 channel, Conversion conversion, float unit_high, float unit_low) {
  const auto value = static_cast<float>(static_cast<s32>(channel));
  const float normalized = at_least(fma(value, unit_high, value * unit_low), -1.0F);
  const float widened = __builtin_bit_cast(_Float16, static_cast<u16>(channel));
  return bits_of(select(conversion == Conversion::Half, widened, normalized));
}

// The reverse, for a surface that does not hold halves. A value beyond the channel's range saturates.
OPERATION u32 aw_lib_texel_encode(u32 value, Conversion conversion, u32 channel_bits, u32 is_signed) {
  const u32 most = ~0U >> ((32 - channel_bits + is_signed) & 31);
  const s32 signed_most = static_cast<s32>(most);
  const u32 integer = select<u32>(is_signed != 0, clamp(static_cast<s32>(value), ~signed_most, signed_most),
                                  at_most(value, most));
  const float real = select(__builtin_isnan(from_bits(value)), 0.0F, from_bits(value));
  const float scaled =
      clamp(real, select(is_signed != 0, -1.0F, 0.0F), 1.0F) * static_cast<float>(most & 0xffff);
  return select<u32>(conversion == Conversion::Normalize,
                     static_cast<s32>(__builtin_elementwise_roundeven(scaled)), integer);
}

// The weight of a pair's first or second member, from a position in 256ths.
OPERATION float aw_lib_texel_weight(s32 position, u32 is_second) {
  return static_cast<float>(select(is_second != 0, position & 255, 256 - (position & 255))) / 256;
}

// A value with all the weight keeps its bits, which may be an integer's. One with none may be infinite.
OPERATION u32 aw_lib_texel_blend(u32 sum, u32 value, float weight) {
  const u32 blended = bits_of(from_bits(sum) + from_bits(value) * weight);
  return select(weight == 1, value, select(weight == 0, sum, blended));
}

// Like a texel's position, among the levels.
OPERATION s32 aw_lib_level_position(float level, float low, float high, u32 filters) {
  const float fine = within(level, low, high) * 256 + select(filters != 0, 0.5F, 128.0F);
  return static_cast<s32>(fine) & select(filters != 0, ~0, ~255);
}

// Faces go +x, -x, +y, -y, +z, -z.
OPERATION u32 aw_lib_cube_face(float x, float y, float z) {
  const u32 y_or_z = select(abs(y) > abs(z), 2 + (y < 0), 4 + (z < 0));
  return select<u32>(abs(x) > at_least(abs(y), abs(z)), x < 0, y_or_z);
}

// A vector's components across a face, down it, and towards it.
OPERATION float aw_lib_cube_across(u32 face, float x, float, float z) {
  const float value = select(face < 2, z, x);
  return select((face == 0) | (face == 5), -value, value);
}

OPERATION float aw_lib_cube_down(u32 face, float, float y, float z) {
  return select(face == 2, z, -select(face == 3, z, y));
}

OPERATION float aw_lib_cube_towards(u32 face, float x, float y, float z) {
  const float value = select(face < 2, x, select(face < 4, y, z));
  return select(face % 2 != 0, -value, value);
}
