// tex and tld4. The format and the sampling are known only at run time, so each fetch is a loop over the
// texels that it blends, with branches that only the descriptor decides. That keeps it small.

#include "compiler/lower/float_formats.h"
#include "compiler/lower/image.h"

namespace anywarp::lower {
namespace {

constexpr unsigned kChannels = 4;
constexpr unsigned kFractionBits = 8;

// Where a fetch reads, in any level.
struct Lookup {
  Values axes;             // floats, or texel indices
  Values offsets;          // may be empty
  Value* slice = nullptr;  // of a layered texture or a cubemap
};

struct Weighted {
  Values channels;
  Value* weight;
};

Value* integer_operation(Emitter& e, const char* name, llvm::ArrayRef<Value*> operands) {
  return e.call_library(name, e.getInt32Ty(), operands);
}
Value* float_operation(Emitter& e, const char* name, llvm::ArrayRef<Value*> operands) {
  return e.call_library(name, e.getFloatTy(), operands);
}

Value* address_mode(const Image& image, unsigned axis) {
  return image.field(ANYWARP_IMAGE_FIELD(address_modes), axis);
}

// The sum of `count` terms, each from `term(number)`. The count is at least 1.
Values emit_weighted_sum(Emitter& e, Value* count, llvm::function_ref<Weighted(Value*)> term) {
  llvm::BasicBlock* before = e.GetInsertBlock();
  llvm::BasicBlock* top = e.insert_block();
  e.CreateBr(top);
  e.SetInsertPoint(top);
  std::array<llvm::PHINode*, kChannels + 1> phis = {};  // the counter is last
  for (llvm::PHINode*& phi : phis) {
    phi = e.CreatePHI(e.getInt32Ty(), 2);
    phi->addIncoming(e.getInt32(0), before);
  }
  auto [sums, weight] = term(phis.back());
  for (unsigned i = 0; i < kChannels; ++i) {
    sums[i] = integer_operation(e, "texel_blend", {phis[i], sums[i], weight});
    phis[i]->addIncoming(sums[i], e.GetInsertBlock());
  }
  Value* next = e.CreateAdd(phis.back(), e.getInt32(1));
  phis.back()->addIncoming(next, e.GetInsertBlock());
  e.leave_if(e.CreateICmpULT(next, count), top);
  return sums;
}

// Whole words are loaded whatever the format, since only they can be gathered.
Values load_channels(Emitter& e, const Image& image, Value* texel) {
  Value* shift = image.field(ANYWARP_IMAGE_FIELD(texel_shift));
  Value* bits = image.field(ANYWARP_IMAGE_FIELD(channel_bits));
  Value* narrow_shift = unsigned_min(e, shift, e.getInt32(2));
  Value* first_word = e.CreateLShr(e.CreateShl(texel, e.CreateSub(shift, narrow_shift)),
                                   e.CreateSub(e.getInt32(2), narrow_shift));
  Value* first_bit = e.CreateShl(texel, e.CreateAdd(shift, e.getInt32(3)));
  const auto load_word = [&](Value* index) {
    return load_read_only(e, e.getInt32Ty(),
                          e.CreateAdd(image.texels(), e.CreateShl(e.CreateSExt(index, e.getInt64Ty()), 2)));
  };
  Value* first = load_word(first_word);
  Values channels;
  for (unsigned i = 0; i < kChannels; ++i) {
    Value* bit = e.CreateMul(bits, e.getInt32(i));
    Value* word = first;
    if (i != 0) {
      Value* is_in_later_word =
          e.CreateAnd(e.CreateICmpUGE(bit, e.getInt32(32)),
                      e.CreateICmpULT(e.getInt32(i), image.field(ANYWARP_IMAGE_FIELD(channels))));
      word = emit_if(e, is_in_later_word, {first},
                     [&] { return Values{load_word(e.CreateAdd(first_word, e.CreateLShr(bit, 5)))}; })[0];
    }
    channels.push_back(integer_operation(
        e, "texel_channel",
        {word, e.CreateAdd(first_bit, bit), bits, image.field(ANYWARP_IMAGE_FIELD(channel_mask))}));
  }
  return channels;
}

Values convert_channels(Emitter& e, const Image& image, const Values& channels) {
  Value* conversion = image.field(ANYWARP_IMAGE_FIELD(conversion));
  return emit_if(e, e.CreateIsNotNull(conversion), channels, [&] {
    Values converted;
    for (Value* channel : channels) {
      converted.push_back(
          integer_operation(e, "texel_convert",
                            {channel, conversion, image.float_field(ANYWARP_IMAGE_FIELD(unit_high)),
                             image.float_field(ANYWARP_IMAGE_FIELD(unit_low))}));
    }
    return converted;
  });
}

// Applies the address modes to the indices, and gives the bits of the four channels.
Values read_texel(Emitter& e, const Image& image, const Values& indices, Value* slice) {
  std::array<Value*, 3> place = {nullptr, nullptr, slice};
  Value* is_inside = e.getTrue();
  for (const auto& [axis, index] : llvm::enumerate(indices)) {
    place[axis] = integer_operation(e, "texel_address", {index, image.size(axis), address_mode(image, axis)});
    is_inside = e.CreateAnd(e.CreateICmpULT(place[axis], image.size(axis)), is_inside);
  }
  Value* texel =
      e.CreateSelect(is_inside, e.CreateAdd(image.row_start(place[1], place[2]), place[0]), e.getInt32(0));
  Values channels = convert_channels(e, image, load_channels(e, image, texel));
  for (const auto& [i, channel] : llvm::enumerate(channels)) {
    Value* exists =
        i == 0 ? e.getTrue() : e.CreateICmpULT(e.getInt32(i), image.field(ANYWARP_IMAGE_FIELD(channels)));
    channel =
        e.CreateSelect(e.CreateAnd(is_inside, exists), channel, image.field(ANYWARP_IMAGE_FIELD(border), i));
  }
  return channels;
}

Values apply_offsets(Emitter& e, const Image& image, Values indices, const Lookup& lookup) {
  for (const auto& [axis, offset] : llvm::enumerate(lookup.offsets)) {
    indices[axis] = integer_operation(e, "texel_offset",
                                      {indices[axis], offset, image.size(axis), address_mode(image, axis)});
  }
  return indices;
}

// The square, line or cube of texels round a point. Bit `axis` of a corner's number says which end it is at.
class Footprint {
 public:
  Footprint(Emitter& e, const Image& image, const Lookup& lookup, Value* filters)
      : e_(e), image_(image), slice_(lookup.slice) {
    for (const auto& [axis, x] : llvm::enumerate(lookup.axes)) {
      positions_.push_back(
          integer_operation(e, "texel_position",
                            {x, image.size(axis), address_mode(image, axis),
                             image.field(ANYWARP_IMAGE_FIELD(has_normalized_coordinates)), filters}));
      first_.push_back(e.CreateAShr(positions_.back(), kFractionBits));
    }
    first_ = apply_offsets(e, image, first_, lookup);
  }

  Weighted corner(Value* number) const {
    Values indices;
    Value* weight = nullptr;
    for (const auto& [axis, position] : llvm::enumerate(positions_)) {
      Value* end = e_.CreateAnd(e_.CreateLShr(number, axis), 1);
      Value* factor = float_operation(e_, "texel_weight", {position, end});
      weight = weight != nullptr ? e_.CreateFMul(weight, factor) : factor;
      indices.push_back(e_.CreateAdd(first_[axis], end));
    }
    return {read_texel(e_, image_, indices, slice_), weight};
  }

 private:
  Emitter& e_;
  const Image& image_;
  Value* slice_;
  Values positions_;
  Values first_;
};

Values sample_level(Emitter& e, const Image& image, const Lookup& lookup) {
  if (lookup.axes[0]->getType()->isIntegerTy())
    return read_texel(e, image, apply_offsets(e, image, lookup.axes, lookup), lookup.slice);
  Value* filters = image.field(ANYWARP_IMAGE_FIELD(filters_texels));
  const Footprint footprint(e, image, lookup, filters);
  return emit_weighted_sum(e,
                           e.CreateShl(e.getInt32(1), e.CreateMul(filters, e.getInt32(lookup.axes.size()))),
                           [&](Value* number) { return footprint.corner(number); });
}

Values sample_levels(Emitter& e, const Image& image, const Lookup& lookup, Value* level) {
  Value* filters = image.field(ANYWARP_IMAGE_FIELD(filters_levels));
  Value* position =
      integer_operation(e, "level_position",
                        {e.CreateFAdd(level, image.float_field(ANYWARP_IMAGE_FIELD(level_bias))),
                         image.float_field(ANYWARP_IMAGE_FIELD(min_level)),
                         image.float_field(ANYWARP_IMAGE_FIELD(max_level)), filters});
  return emit_weighted_sum(e, e.CreateAdd(filters, e.getInt32(1)), [&](Value* end) {
    const Image chosen = image.at_level(e.CreateAdd(e.CreateLShr(position, kFractionBits), end));
    return Weighted{sample_level(e, chosen, lookup), float_operation(e, "texel_weight", {position, end})};
  });
}

Value* face_of(Emitter& e, const Values& direction) { return integer_operation(e, "cube_face", direction); }

// Across the face, down it, and towards it.
Values relative_to_face(Emitter& e, Value* face, const Values& vector) {
  Values components;
  for (const char* name : {"cube_across", "cube_down", "cube_towards"})
    components.push_back(float_operation(e, name, {face, vector[0], vector[1], vector[2]}));
  return components;
}

Value* halve(Emitter& e, Value* value) { return e.CreateFMul(value, float_like(value, 0.5)); }

// How fast the point on the face moves when the direction changes.
Values gradient_on_face(Emitter& e, const Values& direction, const Values& gradient) {
  Value* face = face_of(e, direction);
  const Values point = relative_to_face(e, face, direction);
  const Values change = relative_to_face(e, face, gradient);
  Value* growth = e.CreateFDiv(change[2], point[2]);
  Values result;
  for (const unsigned axis : {0, 1})
    result.push_back(
        halve(e, e.CreateFDiv(e.CreateFSub(change[axis], e.CreateFMul(point[axis], growth)), point[2])));
  return result;
}

// The level at which the longer gradient spans one texel.
Value* level_from_gradients(Emitter& e, const Image& image, const Coordinates& coordinates) {
  Values squares;
  for (const size_t operand : {3, 4}) {
    Values gradient = read_axes(e, e.operand(operand), e.getFloatTy());
    if (is_cube(e)) gradient = gradient_on_face(e, coordinates.axes, gradient);
    Value* sum = float_like(gradient[0], 0);
    for (const auto& [axis, slope] : llvm::enumerate(gradient)) {
      Value* texels = e.CreateFMul(slope, e.CreateSIToFP(image.size(axis), e.getFloatTy()));
      sum = e.CreateFAdd(sum, e.CreateFMul(texels, texels));
    }
    squares.push_back(sum);
  }
  return halve(
      e, float_operation(e, "lg2_approx_f32",
                         {e.CreateSelect(e.CreateFCmpOGT(squares[0], squares[1]), squares[0], squares[1])}));
}

Lookup look_up(Emitter& e, const Image& image, const Coordinates& coordinates) {
  const size_t operands = e.instruction().operands.size();
  if (e.operand(operands - 1).is_present())
    e.reject(ErrorKind::Unsupported, "depth comparison is not supported");
  Lookup lookup = {coordinates.axes, {}, nullptr};
  if (const Operand& offsets = e.operand(operands - 2); offsets.is_present()) {
    lookup.offsets = read_axes(e, offsets, e.getInt32Ty());
    if (is_cube(e)) lookup.offsets.pop_back();
  }
  const auto below = [&](Value* index, Value* count) {
    return unsigned_min(e, index, e.CreateSub(count, e.getInt32(1)));
  };
  lookup.slice = coordinates.layer;
  if (is_cube(e)) {
    lookup.slice = face_of(e, coordinates.axes);
    const Values point = relative_to_face(e, lookup.slice, coordinates.axes);
    lookup.axes.pop_back();
    for (const unsigned axis : {0, 1})
      lookup.axes[axis] =
          halve(e, e.CreateFAdd(e.CreateFDiv(point[axis], point[2]), float_like(point[2], 1)));
    if (coordinates.layer != nullptr) {
      lookup.slice = e.CreateAdd(
          lookup.slice,
          e.CreateMul(below(coordinates.layer, image.field(ANYWARP_IMAGE_FIELD(array_size))), e.getInt32(6)));
    }
  }
  if (lookup.slice != nullptr) lookup.slice = below(lookup.slice, image.size(2));
  return lookup;
}

size_t gathered_channel(const Emitter& e) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::StringRef(e.instruction().spelling).split(words, '.');
  for (const llvm::StringRef word : words) {
    if (word.trim().size() == 1) return llvm::StringRef("rgba").find(word.trim()) % kChannels;
  }
  return 0;
}

// No texture is sparse, so every texel is resident.
void write_result(Emitter& e, Values channels) {
  if (is_short_float(e.type())) {
    for (Value*& channel : channels)
      channel = narrow(e, e.CreateBitCast(channel, e.getFloatTy()), Type::F16, RoundingMode::Nearest);
  }
  const size_t count = element_count(e.type());
  for (const auto& [i, destination] : llvm::enumerate(e.elements(0)))
    e.write(destination, join_elements(e, llvm::ArrayRef(channels).slice(i * count, count)));
  e.write(1, e.getTrue());
}

}  // namespace

void lower_tex(Emitter& e) {
  const Image image(e, e.operand(2));
  const Coordinates coordinates = read_coordinates(e, e.operand(2), e.llvm_type(e.type(1)));
  const Lookup lookup = look_up(e, image, coordinates);
  Value* level = e.has(Modifier::Gradient) ? level_from_gradients(e, image, coordinates)
                 : e.has(Modifier::Level)  ? e.read(3)
                                           : nullptr;
  if (level == nullptr) return write_result(e, sample_level(e, image, lookup));
  write_result(e, level->getType()->isIntegerTy() ? sample_level(e, image.at_level(level), lookup)
                                                  : sample_levels(e, image, lookup, level));
}

void lower_tld4(Emitter& e) {
  const Image image(e, e.operand(2));
  const Footprint footprint(e, image, look_up(e, image, read_coordinates(e, e.operand(2), e.getFloatTy())),
                            e.getInt32(1));
  const size_t channel = gathered_channel(e);
  Values texels;
  for (const unsigned corner : {2, 3, 1, 0})
    texels.push_back(footprint.corner(e.getInt32(corner)).channels[channel]);
  write_result(e, texels);
}

}  // namespace anywarp::lower
