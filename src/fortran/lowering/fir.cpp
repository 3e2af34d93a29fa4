#include "fortran/lowering/fir.h"

#include <mlir/AsmParser/AsmParser.h>

#include "fortran/lowering/steps.h"
#include "support/error.h"

namespace anywarp::fortran {
namespace {

template <typename T>
std::string printed(T thing) {
  std::string text;
  llvm::raw_string_ostream(text) << thing;
  return text;
}

}  // namespace

std::string text_of(Type type) { return printed(type); }

std::string word_of(mlir::Attribute attribute) {
  return attribute ? StringRef(printed(attribute)).split('<').second.drop_back().str() : "";
}

std::string inside(StringRef wrapper, StringRef type) {
  return type.consume_front(("!fir." + wrapper + "<").str()) ? type.drop_back().str() : "";
}

bool is_descriptor(StringRef type) {
  return type.starts_with("!fir.box<") || type.starts_with("!fir.class<");
}

SmallVector<ValueRange> operand_groups(Operation* operation) {
  SmallVector<ValueRange> groups;
  ValueRange rest = operation->getOperands();
  for (const int32_t size :
       operation->getAttrOfType<mlir::DenseI32ArrayAttr>("operandSegmentSizes").asArrayRef()) {
    groups.push_back(rest.take_front(size));
    rest = rest.drop_front(size);
  }
  return groups;
}

void refuse(Operation* operation, const std::string& message) {
  const auto place = operation->getLoc()->findInstanceOf<mlir::FileLineColLoc>();
  if (!place) fail(ErrorKind::Unsupported, "{}", message);
  fail(ErrorKind::Unsupported, "{}:{}: {}", place.getFilename().str(), place.getLine(), message);
}

FirBuilder::FirBuilder(Operation* operation)
    : OpBuilder(operation),
      module_(operation->getParentOfType<mlir::ModuleOp>()),
      place_(operation->getLoc()) {}

Type FirBuilder::type(StringRef text) { return mlir::parseType(text, getContext()); }

Operation* FirBuilder::make(StringRef name, ValueRange operands, ArrayRef<Type> results,
                            ArrayRef<mlir::NamedAttribute> attributes, ArrayRef<mlir::Block*> successors) {
  return create(mlir::OperationState(place_, name, operands, results, attributes, successors));
}

Value FirBuilder::integer(int64_t value, Type type) {
  return make("arith.constant", {}, type, getNamedAttr("value", getIntegerAttr(type, value)))->getResult(0);
}

Value FirBuilder::compare(Comparison comparison, Value a, Value b) {
  return make("arith.cmpi", {a, b}, Type(getI1Type()),
              getNamedAttr("predicate", getI64IntegerAttr(static_cast<int>(comparison))))
      ->getResult(0);
}

Value FirBuilder::convert(Value value, Type to) {
  return value.getType() == to ? value : make("fir.convert", value, to)->getResult(0);
}

Value FirBuilder::allocate(StringRef content, ValueRange extents) {
  return make("fir.alloca", extents, type(("!fir.ref<" + content + ">").str()),
              {getNamedAttr("in_type", mlir::TypeAttr::get(type(content))),
               groups({0, static_cast<int32_t>(extents.size())})})
      ->getResult(0);
}

Value FirBuilder::allocate_at_start(StringRef content) {
  const InsertionGuard guard(*this);
  Operation* function = getBlock()->getParentOp();
  while (!is_one_of(function, {"func.func", "cuf.kernel"})) function = function->getParentOp();
  setInsertionPointToStart(&function->getRegion(0).front());
  return allocate(content);
}

Operation* FirBuilder::find_symbol(StringRef name) {
  for (Operation& operation : module_) {
    if (operation.getAttr("sym_name") == getStringAttr(name)) return &operation;
  }
  return nullptr;
}

Operation* FirBuilder::add_function(StringRef name) {
  mlir::OperationState state(place_, "func.func");
  state.addAttribute("sym_name", getStringAttr(name));
  state.addAttribute("sym_visibility", getStringAttr("private"));
  state.addRegion();
  return atBlockEnd(module_.getBody()).create(state);
}

void FirBuilder::set_signature(Operation* function, mlir::TypeRange parameters, mlir::TypeRange results) {
  function->setAttr("function_type", mlir::TypeAttr::get(getFunctionType(parameters, results)));
}

Value FirBuilder::call(StringRef function, ValueRange arguments, Type result) {
  const ArrayRef<Type> results(&result, result ? 1 : 0);
  if (find_symbol(function) == nullptr) set_signature(add_function(function), arguments.getTypes(), results);
  Operation* call = make("fir.call", arguments, results,
                         getNamedAttr("callee", mlir::FlatSymbolRefAttr::get(getContext(), function)));
  return result ? call->getResult(0) : Value();
}

void FirBuilder::mark_copied(Value parameter) {
  const std::string whole = text_of(parameter.getType());
  if (!is_descriptor(whole)) {
    call(mark::kCopied,
         {address(parameter), address(allocate(StringRef(whole).split('<').second.drop_back()))});
    return;
  }
  const Value descriptor = convert(parameter, type("!fir.box<none>")), model = address(allocate(whole));
  const std::string array = inside("array", inside("box", whole));
  const StringRef element = StringRef(array).ltrim("0123456789?x");
  if (element.empty() || element.starts_with("!fir.char") || element.starts_with("*") || element == "none") {
    call(mark::kCopiedDescriptor, {descriptor, model});
  } else {
    call(mark::kCopiedSection, {descriptor, model, address(allocate(element))});
  }
}

}  // namespace anywarp::fortran
