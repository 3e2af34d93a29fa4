#include <mlir/Parser/Parser.h>

#include <cstring>

#include "fortran/contract.h"
#include "fortran/lowering/fir.h"
#include "fortran/lowering/steps.h"
#include "support/error.h"

namespace anywarp::fortran {
namespace {

// flang's tools take either, and only attributes can be changed without the dialect.
void turn_properties_into_attributes(Operation* operation) {
  if (operation->isRegistered()) return;
  const mlir::Attribute properties =
      std::exchange(*operation->getPropertiesStorage().as<mlir::Attribute*>(), {});
  if (!properties) return;
  for (const mlir::NamedAttribute property : mlir::cast<mlir::DictionaryAttr>(properties))
    operation->setAttr(property.getName(), property.getValue());
}

// A name that ends in a dot stands for its whole dialect.
SmallVector<Operation*> all_named(mlir::ModuleOp module, StringRef name) {
  SmallVector<Operation*> found;
  module.walk([&](Operation* operation) {
    if (name.ends_with(".") ? name_of(operation).starts_with(name) : name_of(operation) == name)
      found.push_back(operation);
  });
  return found;
}

std::string procedure_kind(Operation* function) { return word_of(function->getAttr("cuf.proc_attr")); }

bool is_in_device_code(Operation* operation) {
  while (!is_one_of(operation, {"func.func", "cuf.kernel"})) operation = operation->getParentOp();
  const std::string kind = name_of(operation) == "cuf.kernel" ? "global" : procedure_kind(operation);
  return !kind.empty() && kind != "host";
}

bool has_attribute(Value parameter, StringRef attribute) {
  return llvm::any_of(parameter.getUsers(), [&](Operation* user) {
    return name_of(user) == "fir.declare" &&
           StringRef(word_of(user->getAttr("fortran_attrs"))).contains(attribute);
  });
}

void mark_procedure(Operation* function) {
  const std::string kind = procedure_kind(function);
  if (kind.empty() || kind == "host" || function->getRegion(0).empty()) return;
  mlir::Block& entry = function->getRegion(0).front();
  FirBuilder builder(function);
  builder.setInsertionPointToStart(&entry);
  if (!kind.ends_with("global")) {
    builder.call(mark::kDeviceProcedure, builder.word(kind == "host_device"));
    return;
  }
  builder.call(mark::kKernel, builder.word(kind == "grid_global"));
  for (const Value parameter : entry.getArguments()) {
    const std::string type = text_of(parameter.getType()), content = inside("ref", type);
    if (!is_descriptor(type) && !is_descriptor(content) &&
        (content.empty() || !has_attribute(parameter, "value")))
      continue;
    if (has_attribute(parameter, "optional"))
      refuse(function,
             "a kernel's optional argument cannot be assumed-shape, allocatable, a pointer or a value");
    builder.mark_copied(parameter);
  }
}

void lower_launch(Operation* launch) {
  if (is_in_device_code(launch)) refuse(launch, "a launch from device code is not supported");
  FirBuilder builder(launch);
  const SmallVector<ValueRange> groups = operand_groups(launch);
  const ValueRange shared_bytes = groups[6], stream = groups[7], arguments = groups[8];
  SmallVector<Value> configuration(launch->getOperands().take_front(6));
  configuration.push_back(shared_bytes.empty() ? builder.word(0) : shared_bytes[0]);
  configuration.push_back(stream.empty() ? builder.null() : builder.address(stream[0]));
  builder.call("_anywarp_configure", configuration);

  std::string callee = launch->getAttrOfType<mlir::SymbolRefAttr>("callee").getRootReference().str();
  if (!callee.starts_with("_Q") && builder.find_symbol(callee)->getRegion(0).empty())
    callee.insert(0, kStubPrefix);
  builder.call(callee, arguments);
  launch->erase();
}

void lower_shared(Operation* variable) {
  FirBuilder builder(variable);
  const ValueRange extents = operand_groups(variable)[1];
  Value memory;
  if (!extents.empty() && name_of(extents.back().getDefiningOp()) == "fir.assumed_size_extent") {
    memory = builder.call(mark::kDynamicShared, {}, builder.type("!fir.ref<i8>"));
  } else {
    memory =
        builder.allocate(text_of(variable->getAttrOfType<mlir::TypeAttr>("in_type").getValue()), extents);
    builder.call(mark::kShared, builder.address(memory));
  }
  variable->getResult(0).replaceAllUsesWith(builder.convert(memory, variable->getResult(0).getType()));
  variable->erase();
}

// A descriptor forgets its allocator when it is nullified, or takes a mold.
void restore_allocator(Operation* allocation) {
  FirBuilder builder(allocation);
  const std::string place = word_of(allocation->getAttr("data_attr"));
  const Allocator allocator = place == "device"   ? Allocator::Device
                              : place == "pinned" ? Allocator::Pinned
                                                  : Allocator::Managed;
  if (is_in_device_code(allocation))
    refuse(allocation, "an allocatable variable is not supported in device code");
  builder.call("_anywarp_set_allocator",
               {builder.address(allocation->getOperand(0)), builder.word(allocator)});
}

// flang would copy a logical constant as one byte, and give text or a derived type to one element only.
void mend_transfer(Operation* transfer) {
  FirBuilder builder(transfer);
  Value source = transfer->getOperand(0);
  const std::string target = text_of(transfer->getOperand(1).getType());
  if (source.getType().isInteger(1)) {
    const std::string type = target.substr(target.rfind("!fir.logical"), std::strlen("!fir.logical<4>"));
    const Value value = builder.convert(source, builder.type(type));
    source = builder.allocate_at_start(type);
    builder.make("fir.store", {value, source});
  }
  const std::string content = inside("ref", text_of(source.getType()));
  const bool is_text = content.starts_with("!fir.char") && content.find('?') == std::string::npos;
  if (is_text || (content.starts_with("!fir.type") && inside("ref", target) != content))
    source = builder
                 .make("fir.embox", source, builder.type("!fir.box<" + content + ">"),
                       builder.groups({1, 0, 0, 0, 0}))
                 ->getResult(0);
  transfer->setOperand(0, source);
}

// flang would allocate one character for each element.
void check_local_variable(Operation* variable) {
  const std::string type = text_of(variable->getAttrOfType<mlir::TypeAttr>("in_type").getValue());
  const std::string text =
      inside("char", StringRef(StringRef(type).starts_with("!fir.array") ? inside("array", type) : type)
                         .ltrim("0123456789?x"));
  if (text.find(',') != std::string::npos)
    refuse(variable, "text on the device must be allocatable, in a module, or of single characters");
}

// flang would take a pointer for an allocatable.
void lower_deallocation(Operation* deallocation) {
  if (!deallocation->hasAttr("pointer")) return;
  FirBuilder builder(deallocation);
  deallocation->getResult(0).replaceAllUsesWith(builder.call(
      "_anywarp_free_target",
      {builder.address(deallocation->getOperand(0)), builder.word(deallocation->hasAttr("hasStat"))},
      builder.getI32Type()));
  deallocation->erase();
}

// The last word of the attribute.
std::string choice_in(Operation* operation, StringRef attribute) {
  const std::string words = word_of(operation->getAttr(attribute));
  return words.substr(words.rfind(' ') + 1);
}

std::string intrinsic_for(Operation* operation) {
  const StringRef name = name_of(operation).split('.').second;
  if (name == "barrier0" || name == "bar.warp.sync" || name.starts_with("read.ptx.sreg.")) return name.str();
  if (name == "barrier" && operation->hasAttr("reductionOp"))
    return "barrier0." + choice_in(operation, "reductionOp");
  if (name == "vote.sync") return "vote." + choice_in(operation, "kind") + ".sync";
  if (const std::string scope = choice_in(operation, "scope"); name == "memory.barrier")
    return "membar." + (scope == "gpu" ? "gl" : scope);
  if (const std::string kind = choice_in(operation, "kind"); name == "match.sync")
    return "match." + kind + ".sync." + text_of(operation->getOperand(1).getType()) +
           (kind == "all" ? "p" : "");
  refuse(operation, "this procedure of cudadevice, which needs " + name.str() + ", is not supported");
}

// flang lowers these only for a GPU.
void lower_gpu_operation(Operation* operation) {
  FirBuilder builder(operation);
  // flang takes only the lowest bit of an integer for a vote.
  if (Operation* bit =
          name_of(operation) == "nvvm.vote.sync" ? operation->getOperand(1).getDefiningOp() : nullptr;
      name_of(bit) == "fir.convert" && bit->getOperand(0).getType().isInteger())
    operation->setOperand(1, builder.compare(Comparison::Differs, bit->getOperand(0),
                                             builder.integer(0, bit->getOperand(0).getType())));
  const bool has_result = operation->getNumResults() > 0;
  const Value result = builder.call("llvm.nvvm." + intrinsic_for(operation), operation->getOperands(),
                                    has_result ? operation->getResult(0).getType() : Type());
  if (has_result) operation->getResult(0).replaceAllUsesWith(result);
  operation->erase();
}

// Of an atomic's address, which flang resolves only for a GPU.
void lower_cast(Operation* cast) {
  cast->getResult(0).replaceAllUsesWith(
      FirBuilder(cast).convert(cast->getOperand(0), cast->getResult(0).getType()));
  cast->erase();
}

// Without their attributes, flang's passes leave the variables' addresses alone.
void mark_variables(mlir::ModuleOp module) {
  FirBuilder builder(&module.getBody()->front());
  Operation* list = builder.add_function(mark::kVariableList);
  builder.set_signature(list, {});
  list->removeAttr("sym_visibility");  // or flang would drop it
  builder.createBlock(&list->getRegion(0));
  for (Operation* variable : all_named(module, "fir.global")) {
    const std::string place = word_of(variable->removeAttr("data_attr"));
    if (place.empty() || place == "pinned") continue;
    if (place != "device" && place != "constant" && place != "managed")
      refuse(variable, "a " + place + " variable of a module is not supported");
    const std::string type = text_of(variable->getAttrOfType<mlir::TypeAttr>("type").getValue());
    const Storage storage = is_descriptor(type)   ? Storage::Descriptor
                            : place == "device"   ? Storage::Device
                            : place == "constant" ? Storage::Constant
                                                  : Storage::Managed;
    Operation* address = builder.make("fir.address_of", {}, builder.type("!fir.ref<" + type + ">"),
                                      builder.getNamedAttr("symbol", variable->getAttr("symref")));
    builder.call(mark::kVariable, {builder.address(address->getResult(0)), builder.word(storage)});
  }
  builder.make("func.return", {});
}

}  // namespace

std::string prepare(const std::string& fir_file) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  auto module = mlir::parseSourceFile<mlir::ModuleOp>(fir_file, mlir::ParserConfig(&context, false));
  if (!module) fail(ErrorKind::Internal, "flang's output cannot be read");
  module->walk(turn_properties_into_attributes);
  if (!module->getBody()->empty()) {
    // Loops come last, since their bodies then leave the host's procedures.
    const std::pair<const char*, void (*)(Operation*)> steps[] = {
        {"cuf.kernel_launch", lower_launch},
        {"func.func", mark_procedure},
        {"cuf.shared_memory", lower_shared},
        {"cuf.allocate", restore_allocator},
        {"cuf.deallocate", lower_deallocation},
        {"cuf.data_transfer", mend_transfer},
        {"cuf.alloc", check_local_variable},
        {"nvvm.", lower_gpu_operation},
        {"builtin.unrealized_conversion_cast", lower_cast},
        {"cuf.kernel", outline_loops}};
    for (const auto& [name, step] : steps) llvm::for_each(all_named(*module, name), step);
    mark_variables(*module);
  }
  std::string text;
  llvm::raw_string_ostream stream(text);
  module->print(stream, mlir::OpPrintingFlags().printGenericOpForm().enableDebugInfo().assumeVerified());
  return text;
}

}  // namespace anywarp::fortran
