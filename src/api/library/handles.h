#pragma once

#include <memory>

#include "api/library/exports.h"
#include "runtime/handle_table.h"

namespace anywarp::library {

// What a handle of type `Key` converts to, as an argument of an implementation. `Object` has the constants
// kNoun, for messages, and kBadHandle, the library's status for a handle that does not exist.
template <typename Key, typename Object>
class Handle {
 public:
  Handle(Key key) : key_(key), object_(find(key)) {
    if (object_ == nullptr) {
      refuse(Object::kBadHandle, "invalid {} {:#x}: it was never created, or has been destroyed",
             Object::kNoun, (uintptr_t)key);
    }
  }

  static std::shared_ptr<Object> find(Key key) { return table().find(key).value_or(nullptr); }
  static Key insert(std::shared_ptr<Object> object) { return table().insert(std::move(object), new_key()); }
  static void create(Key* key) { required(key) = insert(std::make_shared<Object>()); }
  static void destroy(const Handle& handle) { table().take(handle.key_); }

  Object* operator->() const { return object_.get(); }
  Object& operator*() const { return *object_; }
  const std::shared_ptr<Object>& shared() const { return object_; }
  Key key() const { return key_; }

 private:
  // Never destroyed, so that it serves static destructors too.
  static auto& table() {
    static auto* const table = new runtime::HandleTable<Key, std::shared_ptr<Object>>(Object::kNoun);
    return *table;
  }

  static Key new_key() {
    if constexpr (std::is_pointer_v<Key>) {
      return runtime::new_handle<Key>();
    } else {
      static std::atomic<Key> last = 0;
      return ++last;
    }
  }

  Key key_;
  std::shared_ptr<Object> object_;
};

// The implementation of a function that gives one member of an object.
template <typename Handle, auto kMember>
inline constexpr auto kGet = [](const Handle& handle, auto* value) { required(value) = (*handle).*kMember; };

}  // namespace anywarp::library
