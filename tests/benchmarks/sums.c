#include "sums.h"
#include "atomic_sums.h"
#include "testing.h"
#include "timing.h"

#include "lbm3d/base/box.h"
#include "lbm3d/base/hash.h"
#include "lbm3d/grid/field.h"
#include "lbm3d/parallel/segment_sums.h"

#include <stdio.h>

/* No place is both a source and a destination. */
typedef struct {
    const char *name;
    GatherScatterOptions options;
    Items items;
    int64_t numbers;       /* from the items' first on */
    GatherScatter *stages; /* of the grouped sum */
    int stage_count;
} Pattern;

static void run_grouped(void *context)
{
    const Pattern *pattern = context;
    for (int stage = 0; stage < pattern->stage_count; stage++)
        gather_scatter_run(&pattern->stages[stage], pattern->items, pattern->items);
}

/* Small whole numbers, whose sums are exact in any order. */
static double first_value(int64_t place)
{
    return (double)(hash_pair((uint64_t)place, 1) % 1000) + 1;
}

static void check(const Pattern *pattern, void (*run)(void *), void *context)
{
    const GatherScatterOptions *options = &pattern->options;
    const size_t bytes = (size_t)pattern->numbers * precision_bytes(options->precision);
    g_autofree void *values = g_malloc(bytes);
#pragma omp parallel for
    for (int64_t place = 0; place < pattern->numbers; place++)
        if (options->precision == PRECISION_FP64)
            ((double *)values)[place] = first_value(place);
        else
            ((float *)values)[place] = (float)first_value(place);
    assert_succeeds(device_copy(options->device, pattern->items.data, values, bytes));
    run(context);
    assert_succeeds(device_copy(options->device, values, pattern->items.data, bytes));

    g_autoptr(GArray) sorted = g_array_copy(options->local);
    g_array_sort(sorted, gather_entry_compare);
    const GatherEntry *first = (const GatherEntry *)sorted->data, *end = first + sorted->len;
    for (int64_t k = 0; k < options->components; k++)
        for (const GatherEntry *entry = first; entry < end;) {
            const int64_t shift = k * pattern->items.component_stride, to = entry->destination;
            double sum = entry->adds ? first_value(to + shift) : 0;
            for (; entry < end && entry->destination == to; entry++)
                sum += first_value(entry->source + shift);
            assert_near(precision_read(options->precision, values, to + shift), sum, 0);
        }
}

static void compare(Pattern *pattern)
{
    const GatherScatterOptions *options = &pattern->options;
    const int count = (int)options->local->len;
    const GatherEntry *entries = (const GatherEntry *)options->local->data;
    g_autofree int64_t *ends = g_new(int64_t, 2 * (size_t)count);
    for (int i = 0; i < count; i++) {
        ends[i] = entries[i].source;
        ends[count + i] = entries[i].destination;
    }
    g_auto(Buffer) lists = {0};
    assert_succeeds(buffer_upload(options->device, ends, 2 * sizeof *ends * count, &lists));
    const Groups *totals = &pattern->stages[pattern->stage_count - 1].local.groups;
    AtomicSums atomic = {.entries = count,
                         .source = lists.data,
                         .destination = (int64_t *)lists.data + count,
                         .cleared = entries->adds ? 0 : totals->count,
                         .cleared_places = totals->destination,
                         .items = pattern->items,
                         .components = options->components,
                         .of_doubles = options->precision == PRECISION_FP64};
    check(pattern, run_grouped, pattern);
    check(pattern, atomic_sums_run, &atomic);
    const double grouped_time = timing_median(options->device, run_grouped, pattern),
                 atomic_time = timing_median(options->device, atomic_sums_run, &atomic);
    printf("%-18s %8d entries: grouped %8.1f us, atomic %8.1f us, ratio %.2f\n", pattern->name,
           count, 1e6 * grouped_time, 1e6 * atomic_time, atomic_time / grouped_time);
}

/* The atomic rival keeps the entries in their own order, which follows the sources. */
static void compare_in_one_stage(Pattern pattern)
{
    g_autoptr(GArray) sorted = g_array_copy(pattern.options.local);
    GatherScatterOptions options = pattern.options;
    options.local = sorted;
    g_auto(GatherScatter) plan = {0};
    assert_succeeds(gather_scatter_create(&options, &plan));
    pattern.stages = &plan;
    pattern.stage_count = 1;
    compare(&pattern);
}

/* Each ghost cell of a periodic field copies its image, or those on the low sides add to theirs. */
static void compare_on_rim(const char *name, GatherScatterOptions options, int side, bool adds)
{
    g_auto(Field) field = {0};
    const FieldShape shape = {.cells = {side, side, side},
                              .components = options.components,
                              .precision = options.precision};
    assert_succeeds(field_create(options.device, &shape, &field));
    const int64_t bytes = (int64_t)precision_bytes(shape.precision),
                  origin = ((char *)field.view.data - (char *)field.buffer.data) / bytes;
    const int layers = side + (adds ? 1 : 2);
    const Box padded = {{-1, -1, -1}, {layers, layers, layers}, {1, 1, 1}};
    g_autoptr(GArray) entries = options.local = g_array_new(FALSE, FALSE, sizeof(GatherEntry));
    for (int64_t i = 0; i < (int64_t)box_volume(&padded); i++) {
        Cell cell, image;
        box_cell(&padded, i, cell.at);
        for (int axis = 0; axis < 3; axis++)
            image.at[axis] = (cell.at[axis] + side) % side;
        const int64_t ghost = origin + view_offset(&field.view, cell),
                      own = origin + view_offset(&field.view, image);
        const GatherEntry entry = {adds ? ghost : own, adds ? own : ghost, adds};
        if (ghost != own)
            g_array_append_val(entries, entry);
    }
    compare_in_one_stage((Pattern){name,
                                   options,
                                   {field.buffer.data, field.view.component_stride},
                                   .numbers = (int64_t)field_bytes(&shape) / bytes});
}

/* The force and the moment of each wall cell, summed over each of a few bodies. */
static void compare_on_forces(GatherScatterOptions options, int cells, int bodies)
{
    g_autoptr(GArray) body_of = g_array_new(FALSE, FALSE, sizeof(int));
    for (int cell = 0; cell < cells; cell++)
        g_array_append_vals(body_of, &(int){cell / pieces(cells, bodies)}, 1);
    SegmentSums sums;
    assert_succeeds(segment_sums_create(
        &(SegmentOptions){options.world, options.device, body_of, bodies, options.components},
        &sums));
    g_autoptr(GArray) entries = options.local = g_array_new(FALSE, FALSE, sizeof(GatherEntry));
    const int64_t width = options.components;
    for (int cell = 0; cell < cells; cell++) {
        const GatherEntry entry = {
            cell * width, sums.first_total + g_array_index(body_of, int, cell) * width, false};
        g_array_append_val(entries, entry);
    }
    compare(&(Pattern){"body forces",
                       options,
                       {sums.items.data, 1},
                       sums.first_total + bodies * width,
                       sums.levels,
                       SEGMENT_LEVELS});
    segment_sums_destroy(&sums);
}

/* A periodic cube of elements of 8^3 nodes. The nodes on their surfaces are summed into one number
 * for each point, and the points are numbered as they are met. */
static void compare_on_elements(GatherScatterOptions options, int side)
{
    const Box elements = box_whole((int[]){side, side, side}), nodes = box_whole((int[]){8, 8, 8}),
              points = box_whole((int[]){7 * side, 7 * side, 7 * side});
    const int64_t node_count = 512 * (int64_t)box_volume(&elements);
    g_autofree int64_t *place_of = g_new0(int64_t, (size_t)box_volume(&points));
    g_autoptr(GArray) entries = options.local = g_array_new(FALSE, FALSE, sizeof(GatherEntry));
    int64_t numbers = node_count;
    for (int64_t i = 0; i < node_count; i++) {
        int element[3], node[3], point[3];
        box_cell(&elements, i / 512, element);
        box_cell(&nodes, i % 512, node);
        if (node[0] % 7 && node[1] % 7 && node[2] % 7)
            continue;
        for (int axis = 0; axis < 3; axis++)
            point[axis] = (7 * element[axis] + node[axis]) % (7 * side);
        int64_t *place = &place_of[box_index(&points, point)];
        *place = *place ? *place : numbers++;
        const GatherEntry entry = {i, *place, false};
        g_array_append_val(entries, entry);
    }
    g_auto(Buffer) buffer = {0};
    assert_succeeds(buffer_create(options.device, (size_t)numbers * sizeof(double), &buffer));
    compare_in_one_stage(
        (Pattern){"spectral elements", options, {buffer.data, 1}, .numbers = numbers});
}

void sums_compare(const World *world, const Device *device)
{
    const GatherScatterOptions moments = {world, device, PRECISION_FP32, .components = 10},
                               doubles = {world, device, PRECISION_FP64, .components = 1},
                               loads = {world, device, PRECISION_FP64, .components = 6};
    compare_on_rim("lattice halo", moments, 384, false);
    compare_on_rim("level sums", doubles, 256, true);
    compare_on_forces(loads, 1000000, 4);
    compare_on_elements(doubles, 32);
}
