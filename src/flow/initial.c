#include "lbm3d/flow/initial.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/flow/formula.h"
#include "lbm3d/lbm/fluid.h"

enum { MEAN_SAMPLE_SIDE = 64 };
_Static_assert(MEAN_SAMPLE_SIDE *MEAN_SAMPLE_SIDE *MEAN_SAMPLE_SIDE <= FLUID_CHUNK_CELLS,
               "the sample for the mean is one chunk");

/* The formulas' values in one chunk of cells. */
typedef struct {
    double velocity[3][FLUID_CHUNK_CELLS], pressure[FLUID_CHUNK_CELLS];
} Values;

enum { MAX_SPEED, MAX_PRESSURE, MAX_MINUS_PRESSURE, EXTREMES };

static Error *sample_pressure(const InitialOptions *options, const Domain *domain, const Box *chunk,
                              Values *values)
{
    return error_locate(formula_sample(options->pressure, domain, chunk, values->pressure), NULL,
                        "initial.pressure");
}

static Error *sample(const InitialOptions *options, const Domain *domain, const Box *chunk,
                     Values *values)
{
    for (int axis = 0; axis < 3; axis++)
        TRY(error_locate(
            formula_sample(options->velocity[axis], domain, chunk, values->velocity[axis]), NULL,
            "initial.velocity"));
    return sample_pressure(options, domain, chunk, values);
}

static Error *find_extremes(const InitialOptions *options, const Domain *domain, const Box *box,
                            double extremes[EXTREMES])
{
    unsigned axes = formula_axes(options->pressure);
    for (int axis = 0; axis < 3; axis++)
        axes |= formula_axes(options->velocity[axis]);
    const Box distinct = formula_collapse(box, axes);

    g_autofree Values *values = g_new(Values, 1);
    for (int64_t index = 0; index < box_chunk_count(&distinct, FLUID_CHUNK_CELLS); index++) {
        const Box chunk = box_chunk(&distinct, FLUID_CHUNK_CELLS, index);
        TRY(sample(options, domain, &chunk, values));
        const int count = (int)box_volume(&chunk);
#pragma omp parallel for reduction(max : extremes[:EXTREMES])
        for (int i = 0; i < count; i++) {
            const double u[3] = {values->velocity[0][i], values->velocity[1][i],
                                 values->velocity[2][i]};
            extremes[MAX_SPEED] = fmax(extremes[MAX_SPEED], vector_length(u));
            extremes[MAX_PRESSURE] = fmax(extremes[MAX_PRESSURE], values->pressure[i]);
            extremes[MAX_MINUS_PRESSURE] = fmax(extremes[MAX_MINUS_PRESSURE], -values->pressure[i]);
        }
    }
    return NULL;
}

/* Every rank takes the same coarse sample, so the mean does not depend on how the box is split. */
static Error *find_mean_pressure(const InitialOptions *options, const Domain *domain, double *mean)
{
    const Box whole = box_whole(domain->cells);
    const Box distinct = formula_collapse(&whole, formula_axes(options->pressure));
    const Box coarse = box_thin_out(&distinct, MEAN_SAMPLE_SIDE);
    const int count = (int)box_volume(&coarse);
    g_autofree Values *values = g_new(Values, 1);
    TRY(sample_pressure(options, domain, &coarse, values));
    *mean = 0;
    for (int i = 0; i < count; i++)
        *mean += values->pressure[i] / count;
    return NULL;
}

Error *initial_survey(const InitialOptions *options, const Domain *domain, const World *world,
                      const Box *box, InitialSurvey *survey)
{
    double extremes[EXTREMES] = {0, -INFINITY, -INFINITY};
    TRY(world_agree(world, find_extremes(options, domain, box, extremes)));
    world_max(world, extremes, EXTREMES);
    survey->max_speed = extremes[MAX_SPEED];
    survey->pressure_range = extremes[MAX_PRESSURE] + extremes[MAX_MINUS_PRESSURE];
    return find_mean_pressure(options, domain, &survey->mean_pressure);
}

Error *initial_apply(const InitialOptions *options, const Domain *domain, const Units *units,
                     Lattice *lattice)
{
    const Box *own = &lattice->options.partition.own;
    const SampleScale *scale = &units->scale;
    g_autofree Values *values = g_new(Values, 1);
    g_autofree FluidCell *cells = g_new(FluidCell, FLUID_CHUNK_CELLS);
    for (int64_t index = 0; index < box_chunk_count(own, FLUID_CHUNK_CELLS); index++) {
        const Box chunk = box_chunk(own, FLUID_CHUNK_CELLS, index);
        TRY(sample(options, domain, &chunk, values));
        const int count = (int)box_volume(&chunk);
#pragma omp parallel for
        for (int i = 0; i < count; i++) {
            cells[i].density_excess =
                (values->pressure[i] - scale->pressure_offset) / scale->pressure;
            for (int axis = 0; axis < 3; axis++)
                cells[i].velocity[axis] = values->velocity[axis][i] / scale->velocity;
        }
        TRY(fluid_set(lattice, &chunk, cells));
    }
    return NULL;
}
