// Counted references to a program's resources, which graphs and their launches keep alive.
#include <thread>

#include "api/driver/graphs.h"

namespace anywarp::driver {
namespace {

// Guarded by the graphs' lock.
struct UserObject {
  std::weak_ptr<void> resource;
  std::shared_ptr<void> held;  // while the program has references
  uint64_t references = 0;
};

auto& objects() {
  static auto* const table =
      new HandleTable<CUuserObject, std::shared_ptr<UserObject>>("user object", CUDA_ERROR_INVALID_VALUE);
  return *table;
}

void check_count(unsigned count, uint64_t limit = INT_MAX) {
  if (count == 0 || count > limit)
    reject(CUDA_ERROR_INVALID_VALUE, "the count of references is {}, but must be from 1 to {}", count, limit);
}

std::shared_ptr<void> resource_of(CUuserObject object) {
  const std::weak_ptr<void> resource = objects().at(object)->resource;
  if (resource.expired()) reject(CUDA_ERROR_INVALID_VALUE, "the user object has been destroyed");
  return resource.lock();
}

}  // namespace

void cuUserObjectCreate(CUuserObject* object, void* pointer, CUhostFn destroy, unsigned count,
                        unsigned flags) {
  required(object);
  required(destroy, "the destructor");
  check_count(count);
  if (flags != CU_USER_OBJECT_NO_DESTRUCTOR_SYNC)
    reject(CUDA_ERROR_INVALID_VALUE, "the flags must say that nothing waits for the destructor");
  const auto handle = new_handle<CUuserObject>();
  // The last reference may go under any of our locks, so the program's code gets a thread of its own.
  const std::shared_ptr<void> resource(pointer, [handle, destroy](void* last) {
    objects().take(handle);
    std::thread(destroy, last).detach();
  });
  *object = objects().insert(std::make_shared<UserObject>(UserObject{resource, resource, count}), handle);
}

void cuUserObjectRetain(CUuserObject object, unsigned count) {
  check_count(count);
  const auto lock = lock_graphs();
  const std::shared_ptr<UserObject> found = objects().at(object);
  found->held = resource_of(object);
  found->references += count;
}

void cuUserObjectRelease(CUuserObject object, unsigned count) {
  const auto lock = lock_graphs();
  const std::shared_ptr<UserObject> found = objects().at(object);
  check_count(count, found->references);
  found->references -= count;
  if (found->references == 0) found->held = nullptr;
}

void cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count, unsigned flags) {
  check_flags(flags, CU_GRAPH_USER_OBJECT_MOVE);
  check_count(count);
  const auto lock = lock_graphs();
  Graph& owner = Graph::at(graph);
  const std::shared_ptr<void> resource = resource_of(object);
  if (flags != 0) driver::cuUserObjectRelease(object, count);
  Graph::Reference& reference = owner.user_objects[object];
  reference = {resource, reference.count + count};
}

void cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned count) {
  const auto lock = lock_graphs();
  auto& references = Graph::at(graph).user_objects;
  const auto found = references.find(object);
  check_count(count, found != references.end() ? found->second.count : 0);
  found->second.count -= count;
  if (found->second.count == 0) references.erase(found);
}

}  // namespace anywarp::driver
