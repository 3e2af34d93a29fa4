#pragma once

#include <mlir/IR/Builders.h>
#include <mlir/IR/BuiltinOps.h>

#include <string>

// FIR, with no dialect loaded: operations go by their names, and types by their text. That needs none of
// flang's headers or libraries.
namespace anywarp::fortran {

using llvm::ArrayRef;
using llvm::SmallVector;
using llvm::StringRef;
using mlir::Operation;
using mlir::Type;
using mlir::Value;
using mlir::ValueRange;

inline StringRef name_of(Operation* operation) {
  return operation != nullptr ? operation->getName().getStringRef() : "";
}
inline bool is_one_of(Operation* operation, ArrayRef<StringRef> names) {
  return llvm::is_contained(names, name_of(operation));
}
std::string text_of(Type type);
// Of #cuf.cuda<device> and its kin, the word within. Empty if the operation has no such attribute.
std::string word_of(mlir::Attribute attribute);
// T for !fir.ref<T>, and the like. Empty unless the type is that wrapper.
std::string inside(StringRef wrapper, StringRef type);
bool is_descriptor(StringRef type);
// The operands, in the groups that the operation has.
SmallVector<ValueRange> operand_groups(Operation* operation);

[[noreturn]] void refuse(Operation* operation, const std::string& message);

// Unsigned, as arith.cmpi numbers them.
enum class Comparison { Differs = 1, Below = 6 };

class FirBuilder : public mlir::OpBuilder {
 public:
  // It inserts before that operation, at its place in the source.
  explicit FirBuilder(Operation* operation);

  Type type(StringRef text);
  Operation* make(StringRef name, ValueRange operands, ArrayRef<Type> results = {},
                  ArrayRef<mlir::NamedAttribute> attributes = {}, ArrayRef<mlir::Block*> successors = {});
  mlir::NamedAttribute groups(ArrayRef<int32_t> sizes) {
    return getNamedAttr("operandSegmentSizes", getDenseI32ArrayAttr(sizes));
  }

  Value integer(int64_t value, Type type);
  Value word(auto value) { return integer(static_cast<int>(value), getI32Type()); }
  Value binary(StringRef name, Value a, Value b) { return make(name, {a, b}, a.getType())->getResult(0); }
  Value compare(Comparison comparison, Value a, Value b);
  Value convert(Value value, Type to);
  Value address(Value value) { return convert(value, type("!fir.ref<i8>")); }
  Value null() { return make("fir.zero_bits", {}, type("!fir.ref<i8>"))->getResult(0); }
  Value allocate(StringRef type, ValueRange extents = {});
  // Once for the whole function.
  Value allocate_at_start(StringRef type);
  // It declares the function if that is new.
  Value call(StringRef function, ValueRange arguments, Type result = {});
  // At the end of the module. Its region is empty, and set_signature completes it.
  Operation* add_function(StringRef name);
  void set_signature(Operation* function, mlir::TypeRange parameters, mlir::TypeRange results = {});
  Operation* find_symbol(StringRef name);

  // Has a launch copy what a kernel's parameter points to.
  void mark_copied(Value parameter);

 private:
  mlir::ModuleOp module_;
  mlir::Location place_;
};

// Makes a kernel and its launch of a `!$cuf kernel do`.
void outline_loops(Operation* loops);

}  // namespace anywarp::fortran
