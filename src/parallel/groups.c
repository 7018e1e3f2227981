#include "lbm3d/parallel/groups.h"

int gather_entry_compare(const void *one, const void *other)
{
    const GatherEntry *a = one, *b = other;
    return (a->destination > b->destination) - (a->destination < b->destination);
}

Error *group_plan_create(const Device *device, GArray *entries, GroupPlan *plan)
{
    *plan = (GroupPlan){0};
    if (entries->len == 0)
        return NULL;
    g_array_sort(entries, gather_entry_compare);
    g_autofree int64_t *source = g_new(int64_t, entries->len);
    g_autofree int64_t *destination = g_new(int64_t, entries->len);
    g_autofree int *start = g_new(int, entries->len + 1);
    g_autofree bool *adds = g_new(bool, entries->len);
    size_t count = 0;
    for (unsigned i = 0; i < entries->len; i++) {
        const GatherEntry *entry = &g_array_index(entries, GatherEntry, i);
        source[i] = entry->source;
        if (count > 0 && entry->destination == destination[count - 1])
            continue;
        destination[count] = entry->destination;
        adds[count] = entry->adds;
        start[count++] = (int)i;
    }
    start[count] = (int)entries->len;

    TRY(buffer_upload(device, destination, count * sizeof *destination, &plan->destination));
    TRY(buffer_upload(device, start, (count + 1) * sizeof *start, &plan->start));
    TRY(buffer_upload(device, source, entries->len * sizeof *source, &plan->source));
    TRY(buffer_upload(device, adds, count * sizeof *adds, &plan->adds));
    plan->groups = (Groups){(int)count, plan->destination.data, plan->start.data, plan->source.data,
                            plan->adds.data};
    return NULL;
}

void group_plan_destroy(GroupPlan *plan)
{
    buffer_destroy(&plan->destination);
    buffer_destroy(&plan->start);
    buffer_destroy(&plan->source);
    buffer_destroy(&plan->adds);
}
