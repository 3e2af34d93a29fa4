// suld, sust and sured.

#include "compiler/lower/float_formats.h"
#include "compiler/lower/image.h"

namespace anywarp::lower {
namespace {

using llvm::AtomicRMWInst;

struct Access {
  Value* address;
  Value* is_wanted;  // null if it always is
};

uint32_t element_bytes(const Emitter& e) { return bits_of(e.type()) / 8; }
Value* access_bytes(Emitter& e) { return e.getInt32(element_bytes(e) * e.instruction().vector_size); }

// As on a GPU, the launch ends with an illegal address.
void fault_unless(Emitter& e, Value* condition) {
  emit_if(e, e.CreateNot(condition), {}, [&] {
    e.CreateStore(e.getInt32(0), e.to_pointer(e.getInt64(image::kOutsideSurfaceAddress), ir::Global));
    return Values{};
  });
}

// Applies the boundary mode. A surface narrower than the access still has room for it, since rows are padded.
Access locate(Emitter& e, const Image& image, const Operand& operand, Value* bytes) {
  const Coordinates coordinates = read_coordinates(e, operand, e.getInt32Ty());
  std::array<Value*, 3> place = {nullptr, nullptr, coordinates.layer};
  llvm::copy(coordinates.axes, place.begin());
  place[0] =
      e.has(Modifier::BySample) ? e.CreateMul(place[0], bytes) : e.CreateAnd(place[0], e.CreateNeg(bytes));

  Value* shift = image.field(ANYWARP_IMAGE_FIELD(texel_shift));
  Value* is_inside = e.getTrue();
  for (const auto& [axis, index] : llvm::enumerate(place)) {
    if (index == nullptr) continue;
    Value* end =
        axis == 0 ? e.CreateAnd(e.CreateShl(image.size(0), shift), e.CreateNeg(bytes)) : image.size(axis);
    is_inside = e.CreateAnd(e.CreateICmpULT(index, end), is_inside);
    if (!e.has(Modifier::Clamp)) continue;
    const auto at_least_zero = [&](Value* value) {
      return e.CreateBinaryIntrinsic(llvm::Intrinsic::smax, value, e.getInt32(0));
    };
    Value* last = at_least_zero(e.CreateSub(end, axis == 0 ? bytes : e.getInt32(1)));
    index = unsigned_min(e, at_least_zero(index), last);
  }
  if (!e.has(Modifier::Clamp) && !e.has(Modifier::Zero)) fault_unless(e, is_inside);

  const auto wide = [&](Value* value) { return e.CreateSExt(value, e.getInt64Ty()); };
  Value* row =
      e.CreateAdd(image.texels(), e.CreateShl(wide(image.row_start(place[1], place[2])), wide(shift)));
  return {e.CreateAdd(row, wide(place[0])), e.has(Modifier::Zero) ? is_inside : nullptr};
}

Values perform(Emitter& e, const Access& access, const Values& otherwise, llvm::function_ref<Values()> body) {
  return access.is_wanted != nullptr ? emit_if(e, access.is_wanted, otherwise, body) : body();
}

Value* element_pointer(Emitter& e, const Access& access, size_t element) {
  return e.to_pointer(access.address, ir::Global, element * element_bytes(e));
}

AtomicRMWInst::BinOp reduction(const Emitter& e, bool is_signed) {
  if (e.has(Modifier::Min)) return is_signed ? AtomicRMWInst::Min : AtomicRMWInst::UMin;
  if (e.has(Modifier::Max)) return is_signed ? AtomicRMWInst::Max : AtomicRMWInst::UMax;
  return e.has(Modifier::Add)   ? AtomicRMWInst::Add
         : e.has(Modifier::And) ? AtomicRMWInst::And
                                : AtomicRMWInst::Or;
}

// Converts a 32-bit value to the surface's format.
Value* encode_channel(Emitter& e, const Image& image, Value* value) {
  Value* conversion = image.field(ANYWARP_IMAGE_FIELD(conversion));
  Value* half = narrow(e, e.CreateBitCast(value, e.getFloatTy()), Type::F16, RoundingMode::Nearest);
  Value* other = e.call_library("texel_encode", e.getInt32Ty(),
                                {value, conversion, image.field(ANYWARP_IMAGE_FIELD(channel_bits)),
                                 image.field(ANYWARP_IMAGE_FIELD(is_signed))});
  Value* is_half = e.CreateICmpEQ(conversion, e.getInt32(static_cast<uint32_t>(image::Conversion::Half)));
  return e.CreateSelect(is_half, e.CreateZExt(half, e.getInt32Ty()), other);
}

// Does nothing for a channel that the format lacks.
void store_channel(Emitter& e, const Image& image, const Access& access, size_t channel, Value* value) {
  Value* exists = e.CreateICmpULT(e.getInt32(channel), image.field(ANYWARP_IMAGE_FIELD(channels)));
  for (const unsigned bits : {8, 16, 32}) {
    Value* has_size = e.CreateICmpEQ(image.field(ANYWARP_IMAGE_FIELD(channel_bits)), e.getInt32(bits));
    emit_if(e, e.CreateAnd(exists, has_size), {}, [&] {
      e.CreateStore(e.CreateTrunc(value, e.getIntNTy(bits)),
                    e.to_pointer(access.address, ir::Global, channel * bits / 8));
      return Values{};
    });
  }
}

}  // namespace

void lower_suld(Emitter& e) {
  const Access access = locate(e, Image(e, e.operand(1)), e.operand(1), access_bytes(e));
  Values zeros;
  for (const Operand& destination : e.elements(0))
    zeros.push_back(llvm::Constant::getNullValue(e.natural_type(destination)));
  const Values values = perform(e, access, zeros, [&] {
    Values loaded;
    for (const auto& [i, zero] : llvm::enumerate(zeros))
      loaded.push_back(e.CreateLoad(zero->getType(), element_pointer(e, access, i)));
    return loaded;
  });
  for (const auto& [destination, value] : llvm::zip(e.elements(0), values)) e.write(destination, value);
}

void lower_sust(Emitter& e) {
  const Access access = locate(e, Image(e, e.operand(0)), e.operand(0), access_bytes(e));
  perform(e, access, {}, [&] {
    for (const auto& [i, source] : llvm::enumerate(e.elements(1)))
      e.CreateStore(e.read_as(source, e.natural_type(source)), element_pointer(e, access, i));
    return Values{};
  });
}

void lower_formatted_store(Emitter& e) {
  const Image image(e, e.operand(0));
  const Access access = locate(e, image, e.operand(0),
                               e.CreateShl(e.getInt32(1), image.field(ANYWARP_IMAGE_FIELD(texel_shift))));
  perform(e, access, {}, [&] {
    for (const auto& [channel, source] : llvm::enumerate(e.elements(1)))
      store_channel(e, image, access, channel, encode_channel(e, image, e.read(source)));
    return Values{};
  });
}

void lower_sured(Emitter& e) {
  const Image image(e, e.operand(0));
  const Access access = locate(e, image, e.operand(0), access_bytes(e));
  const auto reduce = [&](bool is_signed) {
    e.CreateAtomicRMW(reduction(e, is_signed), element_pointer(e, access, 0), e.read(1), {},
                      llvm::AtomicOrdering::Monotonic,
                      e.getContext().getOrInsertSyncScopeID(ir::kDeviceScope));
    return Values{};
  };
  perform(e, access, {}, [&] {
    if (!e.has(Modifier::BySample) || reduction(e, true) == reduction(e, false))
      return reduce(is_signed(e.type()));
    Value* has_sign = e.CreateIsNotNull(image.field(ANYWARP_IMAGE_FIELD(is_signed)));
    emit_if(e, has_sign, {}, [&] { return reduce(true); });
    return emit_if(e, e.CreateNot(has_sign), {}, [&] { return reduce(false); });
  });
}

}  // namespace anywarp::lower
