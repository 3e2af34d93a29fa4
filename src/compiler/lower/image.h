#pragma once

#include <array>

#include "compiler/lower/emitter.h"
#include "contract/image_descriptor.h"

// What the texture and surface instructions share: the operand "[handle, {coordinates}]".
namespace anywarp::lower {

using Values = llvm::SmallVector<Value*, 4>;

// Loads the fields of an object's descriptor. When the handle is uniform, so are they.
class Image {
 public:
  Image(Emitter& e, const Operand& operand);

  Value* texels() const { return load(e_.getInt64Ty(), offsetof(image::ImageDescriptor, texels)); }
  Value* field(size_t offset, unsigned element = 0) const {
    return load(e_.getInt32Ty(), offset + size_t{4} * element);
  }
  Value* float_field(size_t offset) const { return load(e_.getFloatTy(), offset); }

  // The same image, with another level in the place of level 0.
  Image at_level(Value* level) const;
  Value* level_field(size_t offset, unsigned element = 0) const;
  Value* size(unsigned axis) const { return level_field(offsetof(image::Level, size), axis); }
  // The index of the first texel in a row. Either argument may be null.
  Value* row_start(Value* y, Value* z) const;

 private:
  Value* load(llvm::Type* type, size_t offset, Value* displacement = nullptr) const;

  Emitter& e_;
  Value* handle_;
  Value* level_displacement_ = nullptr;
};

#define ANYWARP_IMAGE_FIELD(name) offsetof(::anywarp::image::ImageDescriptor, name)

struct Coordinates {
  Value* layer = nullptr;
  Values axes;  // a direction, for a cubemap
};

inline bool is_cube(const Emitter& e) { return e.has(Modifier::Cube) || e.has(Modifier::LayeredCube); }

// One value for each axis of the instruction's geometry, from the list's element `first` on.
Values read_axes(Emitter& e, const Operand& list, llvm::Type* type, size_t first = 0);
Coordinates read_coordinates(Emitter& e, const Operand& operand, llvm::Type* type);

Value* unsigned_min(Emitter& e, Value* a, Value* b);
// A load from global memory that no thread writes during the launch.
Value* load_read_only(Emitter& e, llvm::Type* type, Value* address);

// Runs `body` only where the condition holds, and gives its values there and `otherwise` elsewhere.
Values emit_if(Emitter& e, Value* condition, const Values& otherwise, llvm::function_ref<Values()> body);

}  // namespace anywarp::lower
