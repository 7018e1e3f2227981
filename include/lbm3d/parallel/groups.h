/* The entries of a gather-scatter, sorted into groups by destination, on the device. */
#pragma once

#include "lbm3d/device/device.h"

typedef struct {
    int64_t source, destination;
    bool adds; /* to what the destination holds; alike for all entries of a destination */
} GatherEntry;

typedef struct {
    Groups groups;
    Buffer destination, start, source, adds;
} GroupPlan;

enum { GROUP_BYTES_PER_ENTRY = 2 * sizeof(int64_t) + sizeof(int) + sizeof(bool) }; /* at most */

/* Orders two of GatherEntry by destination, for g_array_sort and g_array_binary_search. */
int gather_entry_compare(const void *one, const void *other);

/* Sorts `entries`, an array of GatherEntry that stays the caller's, and uploads their groups. The
 * order within a group is kept. Free the plan with group_plan_destroy, even after a failure. */
Error *group_plan_create(const Device *device, GArray *entries, GroupPlan *plan);

/* Frees a group plan's device memory. */
void group_plan_destroy(GroupPlan *plan);
