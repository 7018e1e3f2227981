/* Each rank unites its own runs of cells. Then all ranks learn which of those sets meet across
 * their borders, and unite them alike. */
#include "cell_runs.h"
#include "sets.h"

static void join(void *sets, int one, int other)
{
    sets_join(sets, one, other);
}

/* Replaces the region of each run by the number of its set, counted from zero. Returns how many
 * sets there are. */
static int number_sets(int *sets, int members, CellRuns runs)
{
    int count = 0;
    for (int i = 0; i < members; i++) /* a parent comes first, so it is numbered already */
        sets[i] = sets[i] == i ? count++ : sets[sets[i]];
    for (int64_t i = 0; i < runs.count; i++)
        runs.all[i].region = sets[runs.all[i].region];
    return count;
}

static void follow_borders(CellRuns runs, LinkKind kind, const Layout *layout,
                           void (*visit)(void *, int, int), void *context)
{
    CellRuns own, everyones;
    cell_runs_at_borders(runs, layout, &own, &everyones);
    cell_runs_follow(own, everyones, kind, layout, visit, context);
    g_free(own.all);
    g_free(everyones.all);
}

/* Returns the number of regions. */
static int unite(CellRuns runs, const Layout *layout)
{
    g_autofree int *own_sets = sets_new((int)runs.count);
    cell_runs_follow(runs, runs, OPEN_LINKS, layout, join, own_sets);
    const int own_count = number_sets(own_sets, (int)runs.count, runs);

    g_autoptr(GArray) numbers = g_array_new(FALSE, TRUE, sizeof(double));
    const int first =
        (int)gather_numbers(layout->world, g_array_set_size(numbers, (guint)own_count));
    const int count = (int)numbers->len;
    for (int64_t i = 0; i < runs.count; i++)
        runs.all[i].region += first;
    g_autofree int *sets = sets_new(count);
    follow_borders(runs, OPEN_LINKS, layout, join, sets);

    g_array_set_size(numbers, 0);
    for (int i = 0; i < count; i++)
        if (sets[i] != i)
            g_array_append_vals(numbers, ((double[]){i, sets[i]}), 2);
    gather_numbers(layout->world, numbers);
    for (guint i = 0; i < numbers->len; i += 2)
        sets_join(sets, (int)g_array_index(numbers, double, i),
                  (int)g_array_index(numbers, double, i + 1));
    return number_sets(sets, count, runs);
}

/* What is known of a region, as numbers of which the largest over all ranks holds. The first are
 * one for each face that it lies on. */
enum { BODY_PRIORITY = FACES, BEHIND_SHEET, TRAITS };

/* Sheets come before other walls, and then the bodies in their order. */
static double body_priority(const CutCell *cut)
{
    int priority = 0;
    for (int link = 0; link < LINKS; link++)
        if (cut->body[link])
            priority = MAX(priority, (int)(cut->sheet_links >> link & 1) << 16 |
                                         (UINT16_MAX + 1 - cut->body[link]));
    return priority;
}

static void mark_parted(void *context, int one, int other)
{
    double(*traits)[TRAITS] = context;
    if (one != other)
        traits[one][BEHIND_SHEET] = traits[other][BEHIND_SHEET] = 1;
}

static void describe(Regions *regions, const Voxels *voxels, const Layout *layout)
{
    const CellRuns runs = {regions->runs, regions->run_count};
    g_autofree double *cells = g_new0(double, regions->count + 1);
    g_autofree double *numbers = g_new0(double, (size_t)(regions->count + 1) * TRAITS);
    double(*traits)[TRAITS] = (void *)numbers;
    guint next_cut = 0;
    for (const CellRun *run = runs.all; run < runs.all + runs.count; run++) {
        double *own = traits[run->region];
        cells[run->region] += run->cells;
        for (int face = 0; face < FACES; face++)
            own[face] = own[face] > 0 || cell_run_on_face(run, &layout->whole, face);
        if (run->cut_links) {
            const double priority = body_priority(&g_array_index(voxels->cuts, CutCell, next_cut));
            own[BODY_PRIORITY] = MAX(own[BODY_PRIORITY], priority);
            next_cut++;
        }
    }
    cell_runs_follow(runs, runs, SHEET_LINKS, layout, mark_parted, traits);
    follow_borders(runs, SHEET_LINKS, layout, mark_parted, traits);
    world_sum(layout->world, cells, regions->count);
    world_max(layout->world, numbers, regions->count * TRAITS);

    regions->all = g_new0(Region, regions->count);
    for (int i = 0; i < regions->count; i++) {
        const int priority = (int)traits[i][BODY_PRIORITY];
        Region *region = &regions->all[i];
        *region = (Region){.cells = cells[i],
                           .body = priority ? UINT16_MAX - (priority & UINT16_MAX) : -1,
                           .behind_sheet = traits[i][BEHIND_SHEET] > 0};
        for (int face = 0; face < FACES; face++)
            region->faces |= traits[i][face] > 0 ? 1U << face : 0;
    }
}

Error *regions_find(const Voxels *voxels, const Layout *layout, Regions *regions)
{
    CellRuns runs = {0};
    Error *failure = cell_runs_list(voxels, &layout->whole, &runs);
    *regions = (Regions){.runs = runs.all, .run_count = runs.count};
    TRY(world_agree(layout->world, failure));
    regions->count = unite(runs, layout);
    describe(regions, voxels, layout);
    return NULL;
}

void regions_clear(Regions *regions)
{
    g_free(regions->all);
    g_free(regions->runs);
    *regions = (Regions){0};
}

int regions_at(const Regions *regions, const Layout *layout, const int cell[3])
{
    const CellRuns runs = {regions->runs, regions->run_count};
    const int64_t place = box_index(&layout->whole, cell), i = cell_runs_seek(runs, place, 0);
    double region = i < runs.count && runs.all[i].start <= place ? runs.all[i].region : -1;
    world_max(layout->world, &region, 1);
    return (int)region;
}

/* Every link from a region that is kept to one that is filled is cut already. */
void regions_fill(const Regions *regions, const bool *filled, const Layout *layout, Voxels *voxels)
{
    for (const CellRun *run = regions->runs; run < regions->runs + regions->run_count; run++) {
        int first[3];
        box_cell(&layout->whole, run->start, first);
        uint16_t *body = voxels->body + box_index(&voxels->box, first);
        for (int x = 0; x < run->cells && filled[run->region]; x++)
            body[x] = (uint16_t)(regions->all[run->region].body + 1);
    }
    guint kept = 0;
    for (guint i = 0; i < voxels->cuts->len; i++) {
        const CutCell cut = g_array_index(voxels->cuts, CutCell, i);
        if (!voxels->body[box_index(&voxels->box, cut.cell)])
            g_array_index(voxels->cuts, CutCell, kept++) = cut;
    }
    g_array_set_size(voxels->cuts, kept);
}
