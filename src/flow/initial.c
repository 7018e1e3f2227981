#include "lbm3d/flow/initial.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/flow/formula.h"
#include "lbm3d/lbm/fluid.h"

enum { MEAN_SAMPLE_SIDE = 64 };
_Static_assert(MEAN_SAMPLE_SIDE *MEAN_SAMPLE_SIDE *MEAN_SAMPLE_SIDE <= FLUID_CHUNK_CELLS,
               "the sample for the mean is one chunk");

enum { PRESSURE = 3, FORMULAS }; /* after the velocity's three */

/* The formulas, and their values in one chunk of cells. */
typedef struct {
    const Domain *domain;
    Formula *formulas[FORMULAS];
    double values[FORMULAS][FLUID_CHUNK_CELLS];
} Sampler;

enum { MAX_SPEED, MAX_PRESSURE, MAX_MINUS_PRESSURE, EXTREMES };

static Sampler *sampler_new(const InitialOptions *options, const Domain *domain)
{
    Sampler *sampler = g_new(Sampler, 1);
    sampler->domain = domain;
    for (int i = 0; i < FORMULAS; i++)
        sampler->formulas[i] =
            formula_new(i == PRESSURE ? options->pressure : options->velocity[i]);
    return sampler;
}

static void sampler_free(Sampler *sampler)
{
    for (int i = 0; i < FORMULAS; i++)
        formula_free(sampler->formulas[i]);
    g_free(sampler);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sampler, sampler_free)

static Error *sample_one(Sampler *sampler, int i, const Box *chunk)
{
    return error_locate(
        formula_sample(sampler->formulas[i], sampler->domain, chunk, sampler->values[i]), NULL,
        i == PRESSURE ? "initial.pressure" : "initial.velocity");
}

static Error *sample(Sampler *sampler, const Box *chunk)
{
    for (int i = 0; i < FORMULAS; i++)
        TRY(sample_one(sampler, i, chunk));
    return NULL;
}

static Error *find_extremes(Sampler *sampler, const Box *box, double extremes[EXTREMES])
{
    unsigned axes = 0;
    for (int i = 0; i < FORMULAS; i++)
        axes |= formula_axes(sampler->formulas[i]);
    const Box distinct = formula_collapse(box, axes);

    const double *pressure = sampler->values[PRESSURE];
    for (int64_t index = 0; index < box_chunk_count(&distinct, FLUID_CHUNK_CELLS); index++) {
        const Box chunk = box_chunk(&distinct, FLUID_CHUNK_CELLS, index);
        TRY(sample(sampler, &chunk));
        const int count = (int)box_volume(&chunk);
#pragma omp parallel for reduction(max : extremes[:EXTREMES])
        for (int i = 0; i < count; i++) {
            const double u[3] = {sampler->values[0][i], sampler->values[1][i],
                                 sampler->values[2][i]};
            extremes[MAX_SPEED] = fmax(extremes[MAX_SPEED], vector_length(u));
            extremes[MAX_PRESSURE] = fmax(extremes[MAX_PRESSURE], pressure[i]);
            extremes[MAX_MINUS_PRESSURE] = fmax(extremes[MAX_MINUS_PRESSURE], -pressure[i]);
        }
    }
    return NULL;
}

/* Every rank takes the same coarse sample, so the mean does not depend on how the box is split. */
static Error *find_mean_pressure(Sampler *sampler, double *mean)
{
    const Box whole = box_whole(sampler->domain->cells);
    const Box distinct = formula_collapse(&whole, formula_axes(sampler->formulas[PRESSURE]));
    const Box coarse = box_thin_out(&distinct, MEAN_SAMPLE_SIDE);
    const int count = (int)box_volume(&coarse);
    TRY(sample_one(sampler, PRESSURE, &coarse));
    *mean = 0;
    for (int i = 0; i < count; i++)
        *mean += sampler->values[PRESSURE][i] / count;
    return NULL;
}

Error *initial_survey(const InitialOptions *options, const Domain *domain, const World *world,
                      const Box *box, InitialSurvey *survey)
{
    g_autoptr(Sampler) sampler = sampler_new(options, domain);
    double extremes[EXTREMES] = {0, -INFINITY, -INFINITY};
    TRY(world_agree(world, find_extremes(sampler, box, extremes)));
    world_max(world, extremes, EXTREMES);
    survey->max_speed = extremes[MAX_SPEED];
    survey->pressure_range = extremes[MAX_PRESSURE] + extremes[MAX_MINUS_PRESSURE];
    return find_mean_pressure(sampler, &survey->mean_pressure);
}

Error *initial_apply(const InitialOptions *options, const Domain *domain, const Units *units,
                     Lattice *lattice)
{
    const Box *own = &lattice->options.partition.own;
    const SampleScale *scale = &units->scale;
    g_autoptr(Sampler) sampler = sampler_new(options, domain);
    g_autofree FluidCell *cells = g_new(FluidCell, FLUID_CHUNK_CELLS);
    for (int64_t index = 0; index < box_chunk_count(own, FLUID_CHUNK_CELLS); index++) {
        const Box chunk = box_chunk(own, FLUID_CHUNK_CELLS, index);
        TRY(sample(sampler, &chunk));
        const int count = (int)box_volume(&chunk);
#pragma omp parallel for
        for (int i = 0; i < count; i++) {
            cells[i].density_excess =
                (sampler->values[PRESSURE][i] - scale->pressure_offset) / scale->pressure;
            for (int axis = 0; axis < 3; axis++)
                cells[i].velocity[axis] = sampler->values[axis][i] / scale->velocity;
        }
        TRY(fluid_set(lattice, &chunk, cells));
    }
    return NULL;
}
