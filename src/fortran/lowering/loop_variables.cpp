#include "fortran/lowering/loop_variables.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringSwitch.h>

namespace anywarp::fortran {
namespace {

using Operations = SmallVector<Operation*>;

bool is_part(Operation* operation) {
  return is_one_of(operation,
                   {"fir.convert", "fir.coordinate_of", "fir.array_coor", "fir.embox", "fir.rebox"});
}

Value without_conversions(Value value) {
  while (is_one_of(value.getDefiningOp(), {"fir.convert", "fir.no_reassoc"}))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

// In the order of the source. Anything that is not a load or a store, such as a call, may do either.
using Accesses = llvm::MapVector<Value, Operations>;

Accesses find_accesses(Operation* loops) {
  Accesses accesses;
  loops->getRegion(0).walk<mlir::WalkOrder::PreOrder>([&](Operation* operation) {
    if (is_part(operation)) return;
    for (Value value : operation->getOperands()) {
      while (is_part(value.getDefiningOp())) value = value.getDefiningOp()->getOperand(0);
      if (name_of(value.getDefiningOp()) == "fir.declare" && !loops->isAncestor(value.getDefiningOp()))
        accesses[value].push_back(operation);
    }
  });
  return accesses;
}

// flang writes max(a, b) as a > b ? a : b.
std::optional<Reduction> reduction_of_choice(Operation* choice) {
  Operation* test = choice->getOperand(0).getDefiningOp();
  if (!is_one_of(test, {"arith.cmpf", "arith.cmpi"}) ||
      !llvm::equal(test->getOperands(), choice->getOperands().drop_front()))
    return {};
  const int64_t predicate = test->getAttrOfType<mlir::IntegerAttr>("predicate").getInt();
  // 2 and 3 are > and >= for floats, but < and <= for integers; 4 and 5 are the others.
  if (predicate < 2 || predicate > 5) return {};
  return (predicate < 4) == (name_of(test) == "arith.cmpf") ? Reduction::Max : Reduction::Min;
}

std::optional<Reduction> reduction_named(StringRef word) {
  return llvm::StringSwitch<std::optional<Reduction>>(word.lower())
      .StartsWith("add", Reduction::Add)
      .StartsWith("sub", Reduction::Add)
      .StartsWith("mul", Reduction::Multiply)
      .StartsWith("max", Reduction::Max)
      .StartsWith("min", Reduction::Min)
      .Cases({"and", "andi", "iand"}, Reduction::And)
      .Cases({"or", "ori", "ior"}, Reduction::Or)
      .Cases({"xori", "ieor", "neqv"}, Reduction::Xor)
      .Default(std::nullopt);
}

std::optional<Reduction> reduction_of(Operation* operation) {
  if (operation == nullptr) return {};
  if (name_of(operation) == "arith.select") return reduction_of_choice(operation);
  return operation->getNumOperands() == 2 ? reduction_named(name_of(operation).split('.').second)
                                          : std::nullopt;
}

// The loads of the variable that reach the value through that operator alone.
void find_terms(Value value, Value variable, Reduction reduction, Operations& loads) {
  Operation* operation = without_conversions(value).getDefiningOp();
  if (name_of(operation) == "fir.load" && operation->getOperand(0) == variable) loads.push_back(operation);
  if (reduction_of(operation) != reduction) return;
  const ValueRange terms = operation->getOperands().take_back(2);
  find_terms(terms[0], variable, reduction, loads);
  if (!name_of(operation).contains(".sub")) find_terms(terms[1], variable, reduction, loads);
}

// Each store must combine one load, in the same way, and nothing else may see the variable.
std::optional<Reduction> recognise(Value variable, const Operations& accesses) {
  std::optional<Reduction> found;
  Operations loads;
  size_t stores = 0;
  for (Operation* access : accesses) {
    if (name_of(access) != "fir.store") continue;
    const std::optional<Reduction> reduction =
        reduction_of(without_conversions(access->getOperand(0)).getDefiningOp());
    if (!reduction || (found && found != reduction)) return {};
    find_terms(access->getOperand(0), variable, *(found = reduction), loads);
    if (loads.size() != ++stores) return {};
  }
  return accesses.size() == 2 * stores ? found : std::nullopt;
}

ReducedVariable describe(Operation* loops, Value variable, Reduction reduction) {
  const std::string type = inside("ref", text_of(variable.getType()));
  for (const int bytes : {1, 2, 4, 8}) {
    const std::string bits = std::to_string(8 * bytes);
    if (type == "i" + bits || inside("logical", type) == std::to_string(bytes))
      return {variable, reduction, Number::Integer, bytes};
    if (bytes >= 4 && type == "f" + bits) return {variable, reduction, Number::Real, bytes};
    if (bytes >= 4 && type == "complex<f" + bits + ">")
      return {variable, reduction, Number::Complex, 2 * bytes};
  }
  refuse(loops, "a reduction cannot have the type of '" + variable_name(variable) + "'");
}

bool is_loop_index(Operation* store) {
  const Value value = without_conversions(store->getOperand(0));
  return mlir::isa<mlir::BlockArgument>(value) || name_of(value.getDefiningOp()) == "fir.do_loop";
}

// Each thread has its own copy, and the host's stays as it was.
void check_private(Value variable, const Operations& accesses) {
  const auto is_store = [](Operation* access) { return name_of(access) == "fir.store"; };
  const auto* store = llvm::find_if(accesses, is_store);
  if (store == accesses.end()) return;
  if (name_of(accesses[0]) == "fir.load")
    refuse(*store, "'" + variable_name(variable) +
                       "' carries a value between iterations, and not as a reduction such as s = s + x or m "
                       "= max(m, x)");
  if (llvm::all_of(accesses, is_store) && !is_loop_index(*store) && variable.getNumUses() > accesses.size())
    refuse(*store, "the host would not see this value of '" + variable_name(variable) +
                       "'; make it a reduction, or a device variable");
}

}  // namespace

bool is_device_data(Value value) {
  for (Operation* source = value.getDefiningOp(); source != nullptr && source->getNumOperands() > 0;
       source = source->getOperand(0).getDefiningOp()) {
    if (const std::string place = word_of(source->getAttr("data_attr")); !place.empty())
      return place != "pinned";
    // What a component points to has no attribute here, and flang has checked it.
    if (name_of(source) == "fir.load" &&
        name_of(source->getOperand(0).getDefiningOp()) == "fir.coordinate_of")
      return true;
  }
  return false;
}

std::string variable_name(Value value) {
  Operation* source = value.getDefiningOp();
  while (is_part(source)) source = source->getOperand(0).getDefiningOp();
  const auto name = source != nullptr ? source->getAttrOfType<mlir::StringAttr>("uniq_name") : nullptr;
  return name ? name.getValue().substr(name.getValue().find_last_of("EC") + 1).str() : "a temporary";
}

SmallVector<ReducedVariable> find_reductions(Operation* loops) {
  SmallVector<ReducedVariable> found;
  const ValueRange named = operand_groups(loops).back();
  for (const auto& [index, variable] : llvm::enumerate(named)) {
    const std::string word = word_of(loops->getAttrOfType<mlir::ArrayAttr>("reduceAttrs")[index]);
    const std::optional<Reduction> reduction = reduction_named(word);
    if (!reduction) refuse(loops, "a reduction with " + word + " is not supported");
    found.push_back(describe(loops, variable, *reduction));
  }
  for (const auto& [variable, accesses] : find_accesses(loops)) {
    if (llvm::is_contained(named, variable)) continue;
    if (const std::optional<Reduction> reduction = recognise(variable, accesses)) {
      found.push_back(describe(loops, variable, *reduction));
    } else if (!is_device_data(variable)) {
      check_private(variable, accesses);
    }
  }
  return found;
}

}  // namespace anywarp::fortran
