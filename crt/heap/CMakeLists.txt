crtheap_add_layer(heap BOTH
    bitmap.c commit.c digest.c heap.c hollow.c large.c ledger.c map.c queue.c range.c reclaim.c refill.c region.c
    runway.c size_class.c span.c thread_heap.c walk.c)

# ThreadSanitizer cannot see the order of a vector load, so it checks the portable scan.
if(CRTHEAP_INSTRUMENT STREQUAL thread)
    target_compile_options(crtheap_heap PRIVATE -U__SSE2__)
endif()
