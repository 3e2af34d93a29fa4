#pragma once

#include <cufftXt.h>

#include "api/cufft/transform.h"
#include "api/library/handles.h"

namespace anywarp::cufft {

struct Plan {
  static constexpr const char* kNoun = "plan";
  static constexpr cufftResult kBadHandle = CUFFT_INVALID_PLAN;

  cudaStream_t stream = nullptr;
  bool allocates = true;
  Transform transform = {};
  std::unique_ptr<Engine> engine;  // once it is made
  library::DeviceMemory own_work;
  std::byte* work = nullptr;
};

using Handle = library::Handle<cufftHandle, Plan>;

// A host array of either width, or null.
struct Extents {
  template <typename T>
  Extents(T* first) : data(first), is_wide(sizeof(T) == 8) {}
  int64_t operator[](int i) const {
    return is_wide ? static_cast<const int64_t*>(data)[i] : static_cast<const int*>(data)[i];
  }

  const void* data;
  bool is_wide;
};

// cuFFT's advanced layout, or its basic one if there are no extents.
struct Layout {
  Extents extents;
  int64_t step, distance;
};

struct Types {
  Types(cufftType type);
  Types(cudaDataType input, cudaDataType output, cudaDataType execution);

  Kind kind;
  cudaDataType real_format;
};

Transform describe(Types types, int rank, Extents sizes, const Layout& input, const Layout& output,
                   int64_t batch);
Transform describe_1d(int nx, Types types, int batch);
Transform describe_2d(int nx, int ny, Types types);
Transform describe_3d(int nx, int ny, int nz, Types types);
inline Transform describe_many(int rank, Extents n, Extents inembed, int64_t istride, int64_t idist,
                               Extents onembed, int64_t ostride, int64_t odist, Types types, int64_t batch) {
  return describe(types, rank, n, {inembed, istride, idist}, {onembed, ostride, odist}, batch);
}

// These return the size of the work area.
size_t make(Plan& plan, const Transform& transform);
size_t measure(Plan& plan, const Transform& transform);

// The four functions that take the arguments of `kDescribe`.
template <auto kDescribe>
struct Form;
template <typename... Arguments, Transform (*kDescribe)(Arguments...)>
struct Form<kDescribe> {
  static void create(cufftHandle* handle, Arguments... arguments) {
    cufftHandle& result = api::required(handle);
    auto plan = std::make_shared<Plan>();
    cufft::make(*plan, kDescribe(arguments...));
    result = Handle::insert(std::move(plan));
  }
  static void make(const Handle& plan, Arguments... arguments, size_t* work_bytes) {
    const size_t bytes = cufft::make(*plan, kDescribe(arguments...));
    if (work_bytes != nullptr) *work_bytes = bytes;
  }
  static void size(const Handle& plan, Arguments... arguments, size_t* work_bytes) {
    api::required(work_bytes) = measure(*plan, kDescribe(arguments...));
  }
  static void estimate(Arguments... arguments, size_t* work_bytes) {
    Plan plan;
    api::required(work_bytes) = measure(plan, kDescribe(arguments...));
  }
};

template <auto kUse>
void plan_typed(const Handle& plan, int rank, Extents n, Extents inembed, int64_t istride, int64_t idist,
                cudaDataType input, Extents onembed, int64_t ostride, int64_t odist, cudaDataType output,
                int64_t batch, size_t* work_bytes, cudaDataType execution) {
  size_t& result = api::required(work_bytes);
  result = kUse(*plan, describe_many(rank, n, inembed, istride, idist, onembed, ostride, odist,
                                     {input, output, execution}, batch));
}

inline int minor_version() { return library::kSoname == CUFFT_VER_MAJOR ? CUFFT_VER_MINOR : 4; }
inline void get_version(int* version) {
  api::required(version) = library::kSoname * 1000 + minor_version() * 100;
}
inline void get_property(libraryPropertyType property, int* value) {
  library::get_property(property, value, library::kSoname, minor_version());
}

inline void set_stream(const Handle& plan, cudaStream_t stream) { plan->stream = stream; }
inline void set_auto_allocation(const Handle& plan, int allocates) { plan->allocates = allocates != 0; }
void set_work_area(const Handle& plan, void* work);
void set_work_policy(const Handle& plan, cufftXtWorkAreaPolicy policy, size_t* work_bytes);
void get_size(const Handle& plan, size_t* work_bytes);

void execute(const Handle& plan, void* input, void* output, int direction);
void check_type(const Plan& plan, Types types);

template <cufftType kType>
void execute_complex(const Handle& plan, void* input, void* output, int direction) {
  check_type(*plan, kType);
  execute(plan, input, output, direction);
}

template <cufftType kType>
void execute_real(const Handle& plan, void* input, void* output) {
  execute_complex<kType>(plan, input, output, 0);
}

}  // namespace anywarp::cufft
