/* Which workloads each table holds, and in what order. */
#include "base/attributes.h"
#include "workloads/workload.h"

#include <string.h>

extern const struct workload pair_workload, churn_small_workload, churn_wide_workload, churn_many_workload,
    calloc_workload, aligned_workload, sized_delete_workload, churn_2_threads_workload,
    churn_64_threads_workload, trees_workload, aged_list_workload, large_workload, realloc_workload,
    handoff_workload, inherit_workload, short_threads_workload, lifetimes_workload, shifting_workload,
    latency_workload, first_block_workload, idle_thread_workload, load_workload;

#define DEFINE_LIST(list, ...)                                          \
    static const struct workload *const list##_items[] = {__VA_ARGS__}; \
    const struct workload_list list = {list##_items, COUNT_OF(list##_items)}

DEFINE_LIST(suite_workloads, &pair_workload, &churn_small_workload, &churn_wide_workload,
            &churn_many_workload, &trees_workload, &aged_list_workload, &large_workload, &realloc_workload,
            &calloc_workload, &handoff_workload, &inherit_workload, &short_threads_workload,
            &aligned_workload, &sized_delete_workload, &lifetimes_workload, &shifting_workload,
            &latency_workload);
DEFINE_LIST(quick_workloads, &pair_workload, &churn_small_workload, &churn_wide_workload, &trees_workload,
            &realloc_workload, &calloc_workload, &handoff_workload);
DEFINE_LIST(footprint_workloads, &first_block_workload, &idle_thread_workload, &load_workload);
DEFINE_LIST(thread_count_workloads, &churn_small_workload, &churn_2_threads_workload,
            &churn_64_threads_workload);
DEFINE_LIST(redirect_workloads, &pair_workload, &churn_small_workload, &calloc_workload, &realloc_workload);
DEFINE_LIST(debug_churn_workloads, &pair_workload, &churn_small_workload, &churn_2_threads_workload);

const struct workload *find_workload(const char *name)
{
    static const struct workload_list *const lists[] = {
        &suite_workloads,  &footprint_workloads,  &thread_count_workloads,
        &export_workloads, &inspection_workloads,
    };
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            if (strcmp(lists[list]->items[i]->name, name) == 0)
                return lists[list]->items[i];
    return strcmp(name, replay_workload.name) == 0 ? &replay_workload : NULL;
}
