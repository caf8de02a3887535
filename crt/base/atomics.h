/* Short names for C11 loads and stores. An atomic access written any other way is sequentially consistent. */
#pragma once

#include <stdatomic.h>

#define load_relaxed(object) atomic_load_explicit(object, memory_order_relaxed)
#define store_relaxed(object, value) atomic_store_explicit(object, value, memory_order_relaxed)
#define load_acquire(object) atomic_load_explicit(object, memory_order_acquire)
#define store_release(object, value) atomic_store_explicit(object, value, memory_order_release)
