/* Links sorted into groups by destination, on the device. */
#pragma once

#include "lbm3d/device/device.h"

typedef struct {
    int64_t source, destination;
    bool adds; /* to what the destination holds; alike for all its links */
} GatherEntry;

typedef struct {
    Groups groups;
    Buffer destination, start, source, adds;
} GroupPlan;

enum { GROUP_BYTES_PER_ENTRY = 2 * sizeof(int64_t) + sizeof(int) + sizeof(bool) }; /* at most */

/* Orders links by destination, for g_array_sort and g_array_binary_search. */
int gather_entry_compare(const void *one, const void *other);

/* Sorts `links`, keeping the order within a group. After a failure the plan must still be
 * destroyed. */
Error *group_plan_create(const Device *device, GArray *entries, GroupPlan *plan);
void group_plan_destroy(GroupPlan *plan);
