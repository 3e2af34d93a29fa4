#include "api/common/entry.h"

#include <cstdio>
#include <new>
#include <string>
#include <string_view>

#include "runtime/profile/observer.h"
#include "support/debug_options.h"
#include "support/trace.h"

namespace anywarp::api {
namespace {

// Some programs probe by failing, in a loop.
constexpr unsigned kMessagesPerFunction = 100;

// An array, since a thread's destructors can still make calls.
thread_local char last_message[256];

void print_message(EntryPoint& entry, const char* message) {
  std::snprintf(last_message, sizeof last_message, "%s", message);
  if (*message == '\0' || entry.messages >= kMessagesPerFunction) return;
  std::fprintf(stderr, "anywarp: %s: %s\n", entry.name, message);
  if (++entry.messages == kMessagesPerFunction) {
    std::fprintf(stderr, "anywarp: %s: further messages from this function are not shown\n", entry.name);
  }
}

std::string show(const Traced& argument) {
  const uint64_t* values = argument.values;
  switch (argument.kind) {
    case Traced::Signed: return std::to_string(static_cast<int64_t>(values[0]));
    case Traced::Unsigned: return std::to_string(values[0]);
    case Traced::Pointer: return fmt::format("{:#x}", values[0]);
    case Traced::Triple: return fmt::format("{}x{}x{}", values[0], values[1], values[2]);
    case Traced::Opaque: break;
  }
  return "{...}";
}

}  // namespace

Call::Call(EntryPoint& entry)
    : current_(*driver_extension().current_entry()), outermost_(current_ == nullptr) {
  if (!outermost_) return;
  current_ = &entry;
  if (entry.parameter_names == nullptr) return;
  if (trace::is_on()) start_ = trace::now();
  observer_ = driver_extension().observers->of_activity;
  if (observer_ != nullptr) observer_->call_began();
}

Call::~Call() {
  if (start_ != 0) trace::write_for_thread(trace::Kind::Call, current_->name, start_);
  if (observer_ != nullptr) observer_->call_ended(current_->name, code_);
  if (outermost_) current_ = nullptr;
}

int Call::report_exception() { return code_ = code_of_exception(); }

int Call::code_of_exception() const {
  try {
    throw;
  } catch (const Failure& failure) {
    print_message(*current_, failure.what());
    return failure.code();
  } catch (const OwnFailure& failure) {
    print_message(*current_, failure.what());
    return -failure.status;
  } catch (const Error& error) {
    print_message(*current_, error.what());
    return runtime::code_for(error.kind());
  } catch (const std::bad_alloc&) {
    print_message(*current_, "out of host memory");
    return CUDA_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    print_message(*current_, (std::string("internal error: ") + error.what()).c_str());
    return CUDA_ERROR_UNKNOWN;
  }
}

bool Call::is_traced() const {
  return outermost_ && current_->parameter_names != nullptr && debug_options().trace_api;
}

void Call::trace(std::initializer_list<Traced> arguments, const char* result) const {
  std::string list;
  std::string_view names = current_->parameter_names;
  for (const Traced& argument : arguments) {
    const std::string_view name = names.substr(0, names.find(','));
    names.remove_prefix(std::min(name.size() + 2, names.size()));
    list += fmt::format("{}{}={}", list.empty() ? "" : ", ", name, show(argument));
  }
  std::fprintf(stderr, "anywarp: %s(%s) = %s\n", current_->name, list.c_str(), result);
}

std::string take_last_message() {
  std::string message = last_message;
  last_message[0] = '\0';
  return message;
}

bool uses_per_thread_stream() { return (*driver_extension().current_entry())->per_thread_stream; }

void reject_null(const char* what) { reject(CUDA_ERROR_INVALID_VALUE, "{} is null", what); }

void check_flags(uint64_t flags, uint64_t known) {
  if ((flags & ~known) != 0) reject(CUDA_ERROR_INVALID_VALUE, "unknown flags {:#x}", flags & ~known);
}

}  // namespace anywarp::api
