#pragma once

#include <cupti.h>

#include <optional>
#include <string_view>

#include "runtime/profile/observer.h"

// What the runtime reports, in CUPTI's forms.
namespace anywarp::cupti {

union Record {
  CUpti_ActivityKernel10 kernel;  // first, since it is the largest
  CUpti_Activity any;
  CUpti_ActivityAPI call;
  CUpti_ActivityExternalCorrelation external;
  CUpti_ActivityMemcpy6 copy;
  CUpti_ActivityMemset4 fill;
};

// A reading of the runtime's clock and of the program's, at one moment.
struct Moment {
  uint64_t own = 0;
  uint64_t programs = 0;
};

// Turns the runtime's nanoseconds into the program's time, which can have another unit.
struct TimeScale {
  uint64_t operator()(uint64_t own) const;

  Moment first, last;
};

struct CallId {
  CUpti_ActivityKind kind;
  CUpti_CallbackId number;

  auto operator<=>(const CallId&) const = default;
};

std::optional<CallId> find_call(std::string_view function);

// A library's host work counts as a kernel.
CUpti_ActivityKind kind_of(const runtime::QueuedWork& work);
Record describe(const runtime::QueuedWork& work, CUpti_ActivityKind kind, uint32_t correlation,
                uint64_t start, uint64_t end);

}  // namespace anywarp::cupti
