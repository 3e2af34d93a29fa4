#include <llvm/Analysis/ValueTracking.h>

#include "fortran/lowering/marked_module.h"

namespace anywarp::fortran {
namespace {

using namespace llvm;

// One call for a statement keeps threads out of each other's lines.
class Line {
 public:
  void add(CallInst& item) {
    IRBuilder<> builder(&item);
    const StringRef kind = item.getCalledFunction()->getName().split("_FortranAioOutput").second;
    if (kind.starts_with("Integer")) {
      add(kind == "Integer64" ? " %24lld" : " %12lld",
          builder.CreateSExtOrTrunc(item.getArgOperand(1), builder.getInt64Ty()));
    } else if (kind.starts_with("Real") || kind.starts_with("Complex")) {
      for (Value* part : drop_begin(item.args()))
        add(kind.ends_with("32") ? " %#15.7g" : " %#24.16g",
            builder.CreateFPExt(part, builder.getDoubleTy()));
    } else if (kind == "Logical") {
      add("  %c", builder.CreateSelect(item.getArgOperand(1), builder.getInt32('T'), builder.getInt32('F')));
    } else if (StringRef text; kind == "Ascii" && getConstantStringInfo(item.getArgOperand(1), text, false)) {
      format_ += ' ';
      for (const char c : text) format_.append(c == '%' ? 2 : 1, c);
    } else {
      refuse(item, "device code can print only scalar numbers, logicals and literal text");
    }
  }

  void print_before(CallInst& end) const {
    IRBuilder<> builder(&end);
    StructType* type = StructType::get(
        end.getContext(), to_vector(map_range(values_, [](Value* value) { return value->getType(); })));
    AllocaInst* arguments = allocate_at_start(*end.getFunction(), type);
    for (const auto& [index, value] : enumerate(values_))
      builder.CreateStore(value, builder.CreateStructGEP(type, arguments, index));
    builder.CreateCall(end.getModule()->getOrInsertFunction("vprintf", builder.getInt32Ty(),
                                                            builder.getPtrTy(), builder.getPtrTy()),
                       {builder.CreateGlobalString(format_ + '\n', "format"), arguments});
  }

 private:
  void add(const char* format, Value* value) {
    format_ += format;
    values_.push_back(value);
  }

  std::string format_;
  std::vector<Value*> values_;
};

}  // namespace

void lower_prints(Module& module) {
  for (CallInst* start : calls_to(module, "_FortranAioBeginExternalListOutput")) {
    const auto* unit = dyn_cast<ConstantInt>(start->getArgOperand(0));
    if (unit == nullptr || !unit->equalsInt(6))
      refuse(*start, "device code can write only to the standard output");
    auto calls = to_vector(map_range(start->users(), [](User* user) { return cast<CallInst>(user); }));
    if (any_of(calls, [&](CallInst* call) { return call->getParent() != start->getParent(); }))
      refuse(*start, "a print in device code cannot have a loop, an array expression or a status");
    sort(calls, [](CallInst* a, CallInst* b) { return a->comesBefore(b); });
    Line line;
    for (CallInst* call : calls) {
      call == calls.back() ? line.print_before(*call) : line.add(*call);
      call->replaceAllUsesWith(Constant::getNullValue(call->getType()));
    }
    for (CallInst* call : calls) call->eraseFromParent();
    start->eraseFromParent();
  }
}

}  // namespace anywarp::fortran
