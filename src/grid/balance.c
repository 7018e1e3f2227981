/* Each grid of ranks gets the cuts that share the fluid evenly along each axis alone. The grid
 * whose busiest rank then has the least work wins. */
#include "lbm3d/grid/balance.h"

#include <math.h>

/* Other cuts must shorten a step to this share, since the bodies are then put on the cells again.
 */
static const double WORTHWHILE = 0.97;

/* A row of the patch: how many of its cells before each one are fluid, up to its end. */
typedef struct {
    int first[3];
    int *before;
} FluidRow;

static void count_row(const Box *patch, const uint16_t *solid, int64_t index, FluidRow *row)
{
    box_cell(patch, index * patch->cells[0], row->first);
    for (int x = 0; x < patch->cells[0]; x++)
        row->before[x + 1] = row->before[x] + !solid[index * patch->cells[0] + x];
}

/* Collective. The fluid cells in each layer across x, then across y and then across z. */
static double *count_layers(const Layout *layout, const uint16_t *solid)
{
    const Box *patch = &layout->patch;
    const int *cells = layout->whole.cells, count = cells[0] + cells[1] + cells[2];
    double *layers = g_new0(double, count);
    g_autofree int *before = g_new0(int, patch->cells[0] + 1);
    FluidRow row = {.before = before};
    for (int64_t index = 0; index < (int64_t)patch->cells[1] * patch->cells[2]; index++) {
        count_row(patch, solid, index, &row);
        for (int x = 0; x < patch->cells[0]; x++)
            layers[row.first[0] + x] += before[x + 1] - before[x];
        layers[cells[0] + row.first[1]] += before[patch->cells[0]];
        layers[cells[0] + cells[1] + row.first[2]] += before[patch->cells[0]];
    }
    world_sum(layout->world, layers, count);
    return layers;
}

/* Each rank keeps at least one layer. */
static void cut_evenly(const double *layers, int cells, int ranks, int *cuts)
{
    double total = 0, passed = 0;
    for (int layer = 0; layer < cells; layer++)
        total += layers[layer];
    cuts[0] = 0;
    for (int place = 1, layer = 0; place <= ranks; place++) {
        do
            passed += layers[layer++];
        while (layer < cells - (ranks - place) &&
               (place == ranks || passed + layers[layer] / 2 < total * place / ranks));
        cuts[place] = layer;
    }
}

typedef struct {
    LayoutOptions split;
    int *cuts; /* that `split` points into */
} TrialSplit;

static void trial_clear(void *trial)
{
    g_free(((TrialSplit *)trial)->cuts);
}

static void add_trial(const Layout *layout, const double *layers, const int ranks[3],
                      GArray *trials)
{
    const int *cells = layout->whole.cells;
    if (ranks[0] > cells[0] || ranks[1] > cells[1] || ranks[2] > cells[2])
        return;
    TrialSplit trial = {layout->options, g_new(int, ranks[0] + ranks[1] + ranks[2] + 3)};
    int *cuts = trial.cuts;
    for (int axis = 0; axis < 3; layers += cells[axis], cuts += ranks[axis++] + 1) {
        cut_evenly(layers, cells[axis], ranks[axis], cuts);
        trial.split.ranks[axis] = ranks[axis];
        trial.split.cuts[axis] = cuts;
    }
    g_array_append_val(trials, trial);
}

static GArray *list_trials(const Layout *layout, const double *layers, bool keeps_grid)
{
    const int count = layout->world->size;
    GArray *trials = g_array_new(FALSE, FALSE, sizeof(TrialSplit));
    g_array_set_clear_func(trials, trial_clear);
    for (int x = 1; x <= count; x++)
        for (int y = 1; count % x == 0 && y <= count / x; y++) {
            const int ranks[3] = {x, y, count / x / y};
            if (count / x % y == 0 &&
                (!keeps_grid || cell_compare(ranks, layout->options.ranks) == 0))
                add_trial(layout, layers, ranks, trials);
        }
    return trials;
}

static int place_of(const LayoutOptions *split, int axis, int layer)
{
    int low = 0;
    for (int high = split->ranks[axis]; high - low > 1;) {
        const int middle = (low + high) / 2;
        *(split->cuts[axis][middle] > layer ? &high : &low) = middle;
    }
    return low;
}

static void deal_row(const FluidRow *row, int width, const LayoutOptions *split, double *loads)
{
    const int *ranks = split->ranks, *cuts = split->cuts[0], left = row->first[0];
    loads += (ptrdiff_t)(place_of(split, 2, row->first[2]) * ranks[1] +
                         place_of(split, 1, row->first[1])) *
             ranks[0];
    for (int x = place_of(split, 0, left); x < ranks[0] && cuts[x] < left + width; x++)
        loads[x] +=
            row->before[MIN(cuts[x + 1] - left, width)] - row->before[MAX(cuts[x] - left, 0)];
}

/* Collective. The fluid cells of each rank in each trial, and lastly in the layout. */
static double *count_loads(const Layout *layout, const uint16_t *solid, const GArray *trials)
{
    const Box *patch = &layout->patch;
    const size_t ranks = (size_t)layout->world->size;
    double *loads = g_new0(double, (trials->len + 1) * ranks);
    g_autofree int *before = g_new0(int, patch->cells[0] + 1);
    FluidRow row = {.before = before};
    for (int64_t index = 0; index < (int64_t)patch->cells[1] * patch->cells[2]; index++) {
        count_row(patch, solid, index, &row);
        for (guint i = 0; i < trials->len && before[patch->cells[0]]; i++)
            deal_row(&row, patch->cells[0], &g_array_index(trials, TrialSplit, i).split,
                     loads + i * ranks);
        loads[trials->len * ranks + (size_t)layout->world->rank] += before[patch->cells[0]];
    }
    world_sum(layout->world, loads, (int)((trials->len + 1) * ranks));
    return loads;
}

/* A list has no strided faces, so no axis costs more. */
static double step_cost(const LayoutOptions *split, const double *loads)
{
    int sides[3];
    double most = 0;
    for (int axis = 0; axis < 3; axis++)
        sides[axis] = pieces(split->cells[axis], split->ranks[axis]);
    for (int rank = 0; rank < split->ranks[0] * split->ranks[1] * split->ranks[2]; rank++)
        most = fmax(most, loads[rank]);
    return most * (1 + layout_overhead(sides, split->ranks, -1));
}

int *balance_fluid(const Layout *layout, const uint16_t *solid, bool keeps_grid,
                   LayoutOptions *split)
{
    const size_t ranks = (size_t)layout->world->size;
    g_autofree double *layers = count_layers(layout, solid);
    g_autoptr(GArray) trials = list_trials(layout, layers, keeps_grid);
    g_autofree double *loads = count_loads(layout, solid, trials);
    double least = WORTHWHILE * step_cost(&layout->options, loads + trials->len * ranks);
    TrialSplit *best = NULL;
    for (guint i = 0; i < trials->len; i++) {
        TrialSplit *trial = &g_array_index(trials, TrialSplit, i);
        const double cost = step_cost(&trial->split, loads + i * ranks);
        best = cost < least ? trial : best;
        least = fmin(least, cost);
    }
    if (!best)
        return NULL;
    *split = best->split;
    return g_steal_pointer(&best->cuts);
}
