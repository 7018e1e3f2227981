#include "lbm3d/parallel/segment_sums.h"

enum { GROUP_SIZE = 64 };

double segment_sums_item_bytes(int components)
{
    return (double)components * sizeof(double) + sizeof(int64_t);
}

/* Appends the entries that sum the items from `first` on in groups within their segments. The
 * groups' sums are the next items, and are appended to `segment_of`. */
static void add_group_entries(GArray *segment_of, unsigned first, const SegmentOptions *options,
                              GArray *entries)
{
    g_autofree int *members = g_new0(int, options->segments);
    g_autofree int64_t *open_group = g_new0(int64_t, options->segments);
    for (unsigned item = first, end = segment_of->len; item < end; item++) {
        const int segment = g_array_index(segment_of, int, item);
        if (members[segment]++ % GROUP_SIZE == 0) {
            open_group[segment] = segment_of->len;
            g_array_append_val(segment_of, segment);
        }
        const GatherEntry entry = {(int64_t)item * options->components,
                                   open_group[segment] * options->components, false};
        g_array_append_val(entries, entry);
    }
}

static void add_total_entries(const GArray *segment_of, unsigned first, int components,
                              GArray *entries)
{
    for (unsigned item = first; item < segment_of->len; item++) {
        const int64_t total = (int64_t)segment_of->len + g_array_index(segment_of, int, item);
        const GatherEntry entry = {(int64_t)item * components, total * components, false};
        g_array_append_val(entries, entry);
    }
}

Error *segment_sums_create(const SegmentOptions *options, SegmentSums *sums)
{
    *sums = (SegmentSums){.options = *options};
    g_autoptr(GArray) segment_of = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_vals(segment_of, options->segment_of->data, options->segment_of->len);
    for (unsigned level = 0, first = 0; level < SEGMENT_LEVELS; level++) {
        g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(GatherEntry));
        const unsigned end = segment_of->len;
        if (level + 1 < SEGMENT_LEVELS)
            add_group_entries(segment_of, first, options, entries);
        else
            add_total_entries(segment_of, first, options->components, entries);
        first = end;
        const GatherScatterOptions plan = {options->world, options->device, PRECISION_FP64,
                                           options->components, .local = entries};
        TRY(gather_scatter_create(&plan, &sums->levels[level]));
    }
    sums->first_total = (int64_t)segment_of->len * options->components;
    const int64_t numbers = sums->first_total + (int64_t)options->segments * options->components;
    return buffer_create(options->device, (size_t)numbers * sizeof(double), &sums->items);
}

void segment_sums_destroy(SegmentSums *sums)
{
    for (int level = 0; level < SEGMENT_LEVELS; level++)
        gather_scatter_destroy(&sums->levels[level]);
    buffer_destroy(&sums->items);
}

Error *segment_sums_take(SegmentSums *sums, double *totals)
{
    const SegmentOptions *options = &sums->options;
    const Items items = {sums->items.data, 1};
    for (int level = 0; level < SEGMENT_LEVELS; level++)
        gather_scatter_run(&sums->levels[level], items, items);
    const int count = options->segments * options->components;
    TRY(world_agree(options->world,
                    device_copy(options->device, totals, (double *)items.data + sums->first_total,
                                (size_t)count * sizeof *totals)));
    world_sum(options->world, totals, count);
    return NULL;
}
