#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <tuple>
#include <type_traits>

#include "api/common/extension.h"
#include "runtime/failure.h"

#define ANYWARP_EXPORT extern "C" __attribute__((visibility("default")))

// Turns the rows of an API table into exported functions. An implementation has the parameters of the public
// function, returns nothing and throws. That of a query returns whether the work is done.
namespace anywarp::api {

using runtime::Failure;
using runtime::reject;

template <typename Function>
struct Signature;
template <typename Result, typename... Parameters>
struct Signature<Result(Parameters...)> {
  template <size_t Index>
  using Parameter = std::tuple_element_t<Index, std::tuple<Parameters...>>;
  template <typename Other>
  using Returning = Other(Parameters...);
};
template <typename Function>
struct Signature<Function&> : Signature<Function> {};

// An argument, as the trace shows it.
struct Traced {
  enum Kind { Signed, Unsigned, Pointer, Triple, Opaque };

  template <typename T>
  explicit Traced(const T& value) {
    if constexpr (std::is_pointer_v<T> || std::is_same_v<T, CUdeviceptr>) {
      kind = Pointer;
      values[0] = (uint64_t)value;
    } else if constexpr (std::is_scalar_v<T>) {
      kind = std::is_unsigned_v<T> ? Unsigned : Signed;
      values[0] = static_cast<uint64_t>(value);  // NOLINT(bugprone-signed-char-misuse): it is a number
    } else if constexpr (requires { value.z; }) {
      kind = Triple;
      values[0] = value.x;
      values[1] = value.y;
      values[2] = value.z;
    }
  }

  Kind kind = Opaque;
  uint64_t values[3] = {};
};

// Ends a call with a status of the library's own, for which the driver has no code.
struct OwnFailure : std::runtime_error {
  OwnFailure(int status, const std::string& message) : std::runtime_error(message), status(status) {}
  int status;
};

// Lasts for one call of an entry point.
class Call {
 public:
  explicit Call(EntryPoint& entry);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  // In a catch block: prints the exception's message, and returns its code, or minus its own status.
  int report_exception();
  bool is_traced() const;
  void trace(std::initializer_list<Traced> arguments, const char* result) const;

 private:
  int code_of_exception() const;

  EntryPoint*& current_;
  const bool outermost_;
  uint64_t start_ = 0;  // for `anywarp profile`
  runtime::Observer* observer_ = nullptr;
  int code_ = CUDA_SUCCESS;
};

// `Library` gives the type of its status codes, their names, and what to do with each result.
template <typename Library, auto Implementation, typename... Arguments>
typename Library::Status enter(EntryPoint& entry, Arguments... arguments) {
  Call call(entry);
  int code = CUDA_SUCCESS;
  try {
    if constexpr (std::is_void_v<decltype(Implementation(arguments...))>) {
      Implementation(arguments...);
    } else if (!Implementation(arguments...)) {
      code = CUDA_ERROR_NOT_READY;
    }
  } catch (...) {
    code = call.report_exception();
  }
  if (call.is_traced()) call.trace({Traced(arguments)...}, Library::name_of(code));
  return Library::finish(code);
}

// Of this library's last failure on this thread. It is given once.
std::string take_last_message();

bool uses_per_thread_stream();

[[noreturn]] void reject_null(const char* what);

// What a pointer argument points to.
template <typename T>
T& required(T* pointer, const char* what = "the pointer for the result") {
  if (pointer == nullptr) reject_null(what);
  return *pointer;
}

// What a pointer and a count describe.
template <typename T>
std::span<T> list_of(T* first, size_t count, const char* what = "the list of nodes") {
  if (count != 0) required(first, what);
  return {first, count};
}

void check_flags(uint64_t flags, uint64_t known);

}  // namespace anywarp::api

// "T0 a, T1 b" from the names "a, b" and the type of a function with at most 16 parameters.
#define ANYWARP_PARAMETERS(Function, ...) \
  __VA_OPT__(ANYWARP_RESCAN(ANYWARP_PARAMETER(Function, 0, __VA_ARGS__)))
#define ANYWARP_PARAMETER(Function, index, name, ...)                    \
  ::anywarp::api::Signature<Function>::Parameter<index> name __VA_OPT__( \
      , ANYWARP_NEXT_PARAMETER ANYWARP_PARENTHESES(Function, index + 1, __VA_ARGS__))
#define ANYWARP_NEXT_PARAMETER() ANYWARP_PARAMETER
#define ANYWARP_PARENTHESES ()
#define ANYWARP_RESCAN(...) ANYWARP_RESCAN4(ANYWARP_RESCAN4(ANYWARP_RESCAN4(ANYWARP_RESCAN4(__VA_ARGS__))))
#define ANYWARP_RESCAN4(...) ANYWARP_RESCAN1(ANYWARP_RESCAN1(ANYWARP_RESCAN1(ANYWARP_RESCAN1(__VA_ARGS__))))
#define ANYWARP_RESCAN1(...) __VA_ARGS__

#define ANYWARP_STRING(text) ANYWARP_STRING_AS_IS(text)
#define ANYWARP_STRING_AS_IS(text) #text
#define ANYWARP_JOIN(a, b) ANYWARP_JOIN_AS_IS(a, b)
#define ANYWARP_JOIN_AS_IS(a, b) a##b

// A table's `kind` column: the implementation's result, and the suffix of the per-thread-stream twin.
#define ANYWARP_RESULT_Plain void
#define ANYWARP_RESULT_Ptds void
#define ANYWARP_RESULT_Ptsz void
#define ANYWARP_RESULT_Query bool
#define ANYWARP_RESULT_PtszQuery bool
#define ANYWARP_IF_TWIN_Plain(macro, ...)
#define ANYWARP_IF_TWIN_Query(macro, ...)
#define ANYWARP_IF_TWIN_Ptds(macro, ...) macro("_ptds", __VA_ARGS__)
#define ANYWARP_IF_TWIN_Ptsz(macro, ...) macro("_ptsz", __VA_ARGS__)
#define ANYWARP_IF_TWIN_PtszQuery ANYWARP_IF_TWIN_Ptsz

#define ANYWARP_DECLARE_IMPLEMENTATION(function, kind) \
  ::anywarp::api::Signature<decltype(::function)>::Returning<ANYWARP_RESULT_##kind> function;

// Defines export_FUNCTION under the name `symbol`, and twin_FUNCTION if the kind has one.
// `Library` and the implementation must be in scope.
#define ANYWARP_DEFINE_EXPORTS(name, symbol, function, kind, ...)                                    \
  ANYWARP_DEFINE_EXPORT(ANYWARP_JOIN(export_, function), name, symbol, false, function, __VA_ARGS__) \
  ANYWARP_IF_TWIN_##kind(ANYWARP_DEFINE_TWIN, name, symbol, function, __VA_ARGS__)
#define ANYWARP_DEFINE_TWIN(suffix, name, symbol, function, ...) \
  ANYWARP_DEFINE_EXPORT(ANYWARP_JOIN(twin_, function), name, symbol suffix, true, function, __VA_ARGS__)
#define ANYWARP_DEFINE_EXPORT(wrapper, name, symbol, per_thread, function, ...)                            \
  ANYWARP_EXPORT Library::Status wrapper(ANYWARP_PARAMETERS(decltype(function), __VA_ARGS__)) asm(symbol); \
  Library::Status wrapper(ANYWARP_PARAMETERS(decltype(function), __VA_ARGS__)) {                           \
    static ::anywarp::api::EntryPoint entry_point = {name, #__VA_ARGS__, per_thread};                      \
    return ::anywarp::api::enter<Library, function>(entry_point __VA_OPT__(, ) __VA_ARGS__);               \
  }
