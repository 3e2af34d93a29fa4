// The body of the loops becomes a procedure, and a kernel calls it in loops that stride over the grid.
#include <mlir/IR/IRMapping.h>

#include "fortran/lowering/loop_variables.h"
#include "fortran/lowering/steps.h"

namespace anywarp::fortran {
namespace {

constexpr size_t kAxes = 3;

// The host's side of one of the body's parameters.
struct Capture {
  Value value;
  bool is_copied = false;  // it is an address, and each thread gets its own copy of what is there
};

std::optional<int64_t> constant_of(Value value) {
  Operation* source = value.getDefiningOp();
  return name_of(source) == "arith.constant"
             ? std::optional(source->getAttrOfType<mlir::IntegerAttr>("value").getInt())
             : std::nullopt;
}

// Whether a bound has at most 32 bits.
bool is_small(Value bound) {
  if (const std::optional<int64_t> constant = constant_of(bound)) return llvm::isInt<32>(*constant);
  return name_of(bound.getDefiningOp()) == "fir.convert" &&
         bound.getDefiningOp()->getOperand(0).getType().isInteger(32);
}

class Outliner {
 public:
  explicit Outliner(Operation* loops)
      : loops_(loops), groups_(operand_groups(loops)), host_(loops), inner_(loops) {}

  void run() {
    if (depth() > kAxes) refuse(loops_, "a kernel loop directive can take at most three loops");
    const SmallVector<ReducedVariable> reductions = find_reductions(loops_);
    spread_ = !reductions.empty()            ? Spread::Reducing
              : !can_cover(0)                ? Spread::Strided
              : depth() == 2 && can_cover(1) ? Spread::Plane
                                             : Spread::Single;
    const Value threads = configure();
    const std::string name = choose_name();
    Operation* body = host_.add_function(name + "_body");
    body->getRegion(0).takeBody(loops_->getRegion(0));
    entry_ = &body->getRegion(0).front();
    inner_.setInsertionPointToStart(entry_);

    SmallVector<Value> partial_results;
    for (const auto& [variable, reduction, number, bytes] : reductions) {
      const Value identity = host_.allocate_at_start(inside("ref", text_of(variable.getType())));
      partial_results.push_back(host_.call(
          "_anywarp_start_reduction",
          {host_.address(identity), host_.word(reduction), host_.word(number), host_.word(bytes), threads},
          host_.type("!fir.ref<i8>")));
      brought_.map(variable, add_parameter({identity, true}));
    }
    complete(body);
    add_kernel(name, reductions);

    SmallVector<Value> arguments(trips_);
    for (const Capture& capture : captures_) arguments.push_back(capture.value);
    host_.call(name, llvm::to_vector(llvm::concat<Value>(arguments, partial_results)));
    for (const auto& [reduced, results] : llvm::zip(reductions, partial_results))
      host_.call("_anywarp_finish_reduction",
                 {host_.address(reduced.variable), results, host_.word(reduced.reduction),
                  host_.word(reduced.number), host_.word(reduced.bytes), threads});
    loops_->erase();
  }

 private:
  // Loops are numbered from the outermost, and axes from the innermost.
  size_t depth() const { return firsts().size(); }
  ValueRange firsts() const { return groups_[3]; }
  ValueRange lasts() const { return groups_[4]; }
  ValueRange steps() const { return groups_[5]; }

  bool can_cover(size_t axis) const {
    return (axis >= groups_[0].size() || constant_of(groups_[0][axis]) == kChosenFreely) &&
           has_small_bounds(depth() - 1 - axis);
  }
  bool has_small_bounds(size_t loop) const { return is_small(firsts()[loop]) && is_small(lasts()[loop]); }

  // In the index's own width, the kernel compiler sees that neighbours' accesses are adjacent.
  Type counter_type(size_t loop) { return host_.getIntegerType(has_small_bounds(loop) ? 32 : 64); }

  Operation* host_function() const {
    Operation* function = loops_;
    while (name_of(function) != "func.func") function = function->getParentOp();
    return function;
  }

  std::string choose_name() {
    std::string name = "loop" + host_function()->getAttrOfType<mlir::StringAttr>("sym_name").str() + "_" +
                       std::to_string(loops_->getLoc()->findInstanceOf<mlir::FileLineColLoc>().getLine());
    while (host_.find_symbol(name) != nullptr) name += "_";
    return name;
  }

  // Returns the number of threads.
  Value configure() {
    for (const auto& [first, last, step] : llvm::zip(firsts(), lasts(), steps())) {
      const Value span = host_.binary("arith.addi", host_.binary("arith.subi", last, first), step);
      const Value trips = host_.convert(host_.binary("arith.divsi", span, step), host_.getI64Type());
      trips_.push_back(host_.binary("arith.maxsi", trips, host_.integer(0, trips.getType())));
    }
    SmallVector<Value> arguments;
    for (size_t axis = 0; axis < kAxes; ++axis) {
      arguments.push_back(axis < depth() ? trips_[depth() - 1 - axis] : host_.integer(1, host_.getI64Type()));
      for (const ValueRange sizes : {groups_[0], groups_[1]})
        arguments.push_back(axis >= depth()       ? host_.word(1)
                            : axis < sizes.size() ? sizes[axis]
                                                  : host_.word(kChosenFreely));
    }
    arguments.append({groups_[2].empty() ? host_.null() : host_.address(groups_[2][0]), host_.word(spread_)});
    return host_.call("_anywarp_configure_loops", arguments, host_.getI64Type());
  }

  Value add_parameter(Capture capture) {
    captures_.push_back(capture);
    return entry_->addArgument(capture.value.getType(), loops_->getLoc());
  }

  Capture capture(Value value) const {
    const std::string type = text_of(value.getType());
    const bool is_address =
        !inside("ref", type).empty() || !inside("heap", type).empty() || !inside("ptr", type).empty();
    const bool has_descriptor = is_descriptor(type) || is_descriptor(inside("ref", type));
    if ((!is_address && !has_descriptor) || is_device_data(value)) return {value, has_descriptor};
    if (has_descriptor || StringRef(type).split("!fir.type").first.contains('?'))
      refuse(loops_, "the loop uses '" + variable_name(value) + "', which is in the host's memory");
    return {value, true};
  }

  // Kernels reach a module's device variables and its constants by their names.
  bool is_reached_by_name(Value value) {
    Operation* address = value.getDefiningOp();
    if (name_of(address) == "fir.declare") address = address->getOperand(0).getDefiningOp();
    if (name_of(address) != "fir.address_of") return false;
    const StringRef name = address->getAttrOfType<mlir::SymbolRefAttr>("symbol").getRootReference();
    Operation* variable = host_.find_symbol(name);
    return variable->hasAttr("constant") || variable->hasAttr("data_attr") ||
           name.starts_with("_QM__fortran_builtins");
  }

  // What stands in the body for a value of the host's.
  Value bring(Value value) {
    if (brought_.contains(value)) return brought_.lookup(value);
    Operation* source = value.getDefiningOp();
    if (is_reached_by_name(value) ||
        is_one_of(source, {"arith.constant", "fir.convert", "fir.dummy_scope", "fir.embox", "fir.field_index",
                           "fir.rebox", "fir.shape", "fir.shape_shift", "fir.shift", "fir.slice",
                           "fir.undefined", "fir.zero_bits"})) {
      for (const Value operand : source->getOperands()) bring(operand);
      inner_.clone(*source, brought_);
    } else {
      brought_.map(value, add_parameter(capture(value)));
    }
    return brought_.lookup(value);
  }

  // The body's first parameters become the numbers of the iterations, from 0.
  void complete(Operation* body) {
    SmallVector<Operation*> statements;
    body->getRegion(0).walk([&](Operation* operation) { statements.push_back(operation); });
    inner_.call(mark::kDeviceProcedure, inner_.word(false));
    for (size_t loop = 0; loop < depth(); ++loop) {
      const Type type = counter_type(loop);
      Value iteration = entry_->getArgument(loop);
      iteration.setType(type);
      const Value offset = inner_.binary("arith.muli", iteration, inner_.convert(bring(steps()[loop]), type));
      const Value index = inner_.binary("arith.addi", inner_.convert(bring(firsts()[loop]), type), offset);
      iteration.replaceAllUsesExcept(inner_.convert(index, inner_.getIndexType()), offset.getDefiningOp());
    }
    for (Operation* statement : statements) {
      for (mlir::OpOperand& operand : statement->getOpOperands()) {
        if (!body->getRegion(0).isAncestor(operand.get().getParentRegion()))
          operand.set(bring(operand.get()));
      }
    }
    for (Operation* statement : statements) {
      if (name_of(statement) != "fir.end" || statement->getParentOp() != body) continue;
      FirBuilder(statement).make("func.return", {});
      statement->erase();
    }
    host_.set_signature(body, entry_->getArgumentTypes());
    body->setAttr("cuf.proc_attr", mlir::OpaqueAttr::get(host_.getStringAttr("cuf"), "cuda_proc<device>",
                                                         host_.getNoneType()));
  }

  void add_loop(size_t loop, SmallVector<Value>& arguments, const std::string& body) {
    if (loop == depth()) {
      inner_.call(body, arguments);
      return;
    }
    const Type type = counter_type(loop);
    const auto along_axis = [&](const char* function) {
      return inner_.convert(inner_.call(function, inner_.word(depth() - 1 - loop), inner_.getI64Type()),
                            type);
    };
    mlir::Region& region = *inner_.getBlock()->getParent();
    mlir::Block *test = &region.emplaceBlock(), *work = &region.emplaceBlock(),
                *after = &region.emplaceBlock();
    const Value iteration = test->addArgument(type, loops_->getLoc());
    inner_.make("cf.br",
                along_axis(spread_ == Spread::Plane ? "_anywarp_place_in_plane" : "_anywarp_place_in_grid"),
                {}, {}, test);

    inner_.setInsertionPointToEnd(test);
    inner_.make("cf.cond_br",
                inner_.compare(Comparison::Below, iteration, inner_.convert(region.getArgument(loop), type)),
                {}, inner_.groups({1, 0, 0}), {work, after});

    inner_.setInsertionPointToEnd(work);
    arguments[loop] = iteration;
    add_loop(loop + 1, arguments, body);
    if (spread_ == Spread::Plane || (spread_ == Spread::Single && loop + 1 == depth())) {
      inner_.make("cf.br", {}, {}, {}, after);
    } else {
      inner_.make("cf.br", inner_.binary("arith.addi", iteration, along_axis("_anywarp_grid_extent")), {}, {},
                  test);
    }
    inner_.setInsertionPointToEnd(after);
  }

  // It takes the loops' counts, the captures, and where each reduction's results go. Those are the first
  // captures.
  void add_kernel(const std::string& name, ArrayRef<ReducedVariable> reductions) {
    Operation* kernel = host_.add_function(name);
    mlir::Block* entry = inner_.createBlock(&kernel->getRegion(0));
    SmallVector<Value> arguments;
    for (const Value trips : trips_)
      arguments.push_back(entry->addArgument(trips.getType(), loops_->getLoc()));
    inner_.call(mark::kKernel, inner_.word(false));
    for (const auto& [value, is_copied] : captures_) {
      arguments.push_back(entry->addArgument(value.getType(), loops_->getLoc()));
      if (is_copied) inner_.mark_copied(arguments.back());
    }
    add_loop(0, arguments, name + "_body");
    for (const auto& [index, reduced] : llvm::enumerate(reductions)) {
      const Value results = entry->addArgument(inner_.type("!fir.ref<i8>"), loops_->getLoc()),
                  own = arguments[depth() + index];
      const Value slot =
          inner_.call("_anywarp_own_result", {results, inner_.word(reduced.bytes)}, results.getType());
      Operation* result = inner_.make("fir.load", own, inner_.type(inside("ref", text_of(own.getType()))));
      inner_.make("fir.store", {result->getResult(0), inner_.convert(slot, own.getType())});
    }
    inner_.make("func.return", {});
    host_.set_signature(kernel, entry->getArgumentTypes());
  }

  Operation* const loops_;
  const SmallVector<ValueRange> groups_;
  FirBuilder host_, inner_;
  SmallVector<Value> trips_;
  Spread spread_ = Spread::Strided;
  mlir::Block* entry_ = nullptr;  // of the body
  SmallVector<Capture> captures_;
  mlir::IRMapping brought_;
};

}  // namespace

void outline_loops(Operation* loops) { Outliner(loops).run(); }

}  // namespace anywarp::fortran
