#pragma once

#include <cupti.h>

#include "api/library/exports.h"

// Watches the runtime. Records wait in memory until the program flushes them.
namespace anywarp::cupti {

using namespace library;

void get_timestamp(uint64_t* timestamp);
void finalize();

void set_buffer_source(CUpti_BuffersCallbackRequestFunc request, CUpti_BuffersCallbackCompleteFunc complete);
void set_clock(CUpti_TimestampCallbackFunc clock);
void enable(CUpti_ActivityKind kind);
void disable(CUpti_ActivityKind kind);
void enable_runtime_call(CUpti_CallbackId id, uint8_t is_wanted);
void enable_driver_call(CUpti_CallbackId id, uint8_t is_wanted);
void push_external_id(CUpti_ExternalCorrelationKind kind, uint64_t id);
void pop_external_id(CUpti_ExternalCorrelationKind kind, uint64_t* id);
void flush(Unused flags);
void take_dropped_count(Unused context, Unused stream, size_t* count);

void subscribe(CUpti_SubscriberHandle* subscriber, CUpti_CallbackFunc callback, void* user_data);
void unsubscribe(CUpti_SubscriberHandle subscriber);
void enable_callback(uint32_t is_wanted, CUpti_SubscriberHandle subscriber, CUpti_CallbackDomain domain,
                     CUpti_CallbackId id);
void enable_domain(uint32_t is_wanted, CUpti_SubscriberHandle subscriber, CUpti_CallbackDomain domain);

}  // namespace anywarp::cupti
