#include "lbm3d/simulation/advance.h"
#include "lbm3d/lbm/fault.h"
#include "lbm3d/lbm/step.h"
#include "lbm3d/setup/inflow_schedule.h"
#include "lbm3d/setup/remedies.h"
#include "lbm3d/simulation/carried_scalars.h"
#include "lbm3d/simulation/moving_bodies.h"
#include "lbm3d/simulation/opening_signals.h"

#include <inttypes.h>
#include <math.h>

/* The factors of a level's step number `index`, counted from the start of the flow's step.
 * Populations meet a face half-way through a step. */
static Error *factors_of_step(const Simulation *simulation, int level, int index,
                              FaceFactors *factors)
{
    const Plan *plan = simulation->plan;
    const double tick = (double)plan_tick(plan, simulation->step) + ldexp(index + 0.5, -level);
    TRY(inflow_factors(plan->faces, tick * plan->units.time_step, factors));
    TRY(inflow_pressure_rises(plan->faces, tick * plan->units.time_step, &(double){0},
                              factors->rise));
    for (int face = 0; face < FACES; face++)
        factors->rise[face] =
            factors->rise[face] / plan->units.scale.pressure + simulation->plug_rise[face];
    factors->suction =
        inflow_suction(plan->faces, factors, plan->domain.spacing) / plan->units.scale.velocity;
    return NULL;
}

Error *simulation_fill_block_ghosts(Simulation *simulation, int block)
{
    const Plan *plan = simulation->plan;
    const int level = plan_nesting(plan->blocks[block])->level;
    FaceFactors factors;
    g_autoptr(Error) beyond_end = factors_of_step(simulation, level, 0, &factors);
    Boundary *boundary = &simulation->blocks[block].boundary;
    if (!beyond_end)
        beyond_end = opening_signals_prepare(plan, boundary, simulation->step, &(int){1});
    if (beyond_end) { /* a waveform need only hold for the steps that are taken */
        const int back = simulation->step ? -1 : 0;
        TRY(factors_of_step(simulation, level, back, &factors));
        TRY(opening_signals_prepare(plan, boundary, simulation->step + back, &(int){1}));
    }
    TRY(turbulent_inlets_prepare(&simulation->inlets, simulation->step, &(int){1}));
    TRY(moving_bodies_prepare(plan, simulation->blocks[block].plan,
                              &simulation->blocks[block].boundary.motions, simulation->step,
                              &(int){1}));
    lattice_fill_ghosts(&simulation->blocks[block].lattice, simulation->step << level, &factors);
    return NULL;
}

Error *simulation_fill_ghosts(Simulation *simulation)
{
    if (simulation->ghosts_step == simulation->step)
        return NULL;
    for (int i = 0; i < simulation->plan->block_count; i++)
        TRY(simulation_fill_block_ghosts(simulation, i));
    simulation->ghosts_step = simulation->step;
    return simulation_check_ranges(simulation);
}

/* A batch of steps on each level. */
typedef struct {
    Simulation *simulation;
    Steps levels[MAX_LEVEL + 1];
} Cycle;

static void cycle_clear(Cycle *cycle)
{
    for (int level = 0; level <= MAX_LEVEL; level++)
        g_free((void *)cycle->levels[level].factors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cycle, cycle_clear)

/* Brings each child of a block up to the end of that block's step number `index`. A child steps on
 * its own stream, beside its parent, whose small kernels would otherwise leave a GPU idle. */
static void queue_children(Cycle *cycle, int parent, int index, Stream stream)
{
    for (int i = parent + 1; i < cycle->simulation->plan->block_count; i++) {
        Block *child = &cycle->simulation->blocks[i];
        const Device *device = child->lattice.options.device;
        Stream own = child->lattice.interior_stream;
        if (child->plan->parent != parent)
            continue;
        for (int half = 2 * index; half < 2 * index + 2; half++) {
            lattice_queue_step(&child->lattice, &cycle->levels[plan_nesting(child->plan)->level],
                               half, own);
            queue_children(cycle, i, half, own);
        }
        stream_follow(device, stream, own);
        interpolation_queue(&child->interface.restriction, stream);
        interpolation_queue(&child->interface.prolongation, stream);
        if (child->lattice.scalars)
            carried_scalars_queue_exchange(&cycle->simulation->blocks[parent], child, stream);
        stream_follow(device, own, stream);
    }
}

/* A batch forks the blocks' streams from level 0's, and joins them again, as a CUDA graph needs. */
static void queue_finer(void *context, int index, Stream stream)
{
    Cycle *cycle = context;
    const Block *blocks = cycle->simulation->blocks;
    const Device *device = blocks->lattice.options.device;
    const int count = cycle->simulation->plan->block_count;
    for (int i = 1; i < count && index == 0; i++)
        stream_follow(device, blocks[i].lattice.interior_stream, stream);
    queue_children(cycle, 0, index, stream);
    for (int i = 1; i < count && index == cycle->levels[0].count - 1; i++)
        stream_follow(device, stream, blocks[i].lattice.interior_stream);
}

static Error *queue_cycle(Simulation *simulation, int steps)
{
    g_auto(Cycle) cycle = {.simulation = simulation};
    bool varies = simulation->inlets.plan;
    for (int level = 0; level <= plan_depth(simulation->plan); level++) {
        const int count = steps << level;
        FaceFactors *factors = g_new(FaceFactors, count);
        cycle.levels[level] = (Steps){simulation->step << level, count, .factors = factors};
        for (int i = 0; i < count; i++)
            TRY(factors_of_step(simulation, level, i, &factors[i]));
        varies |= face_factors_vary(factors, count) ||
                  face_factors_vary((FaceFactors[]){factors[0], cycle.levels[0].factors[0]}, 2);
    }
    cycle.levels[0].queue_finer = queue_finer;
    cycle.levels[0].context = &cycle;
    cycle.levels[0].varies = varies;
    lattice_queue_steps(&simulation->blocks->lattice, cycle.levels);
    return NULL;
}

/* Collective. Finds the earliest fault in any block, with its steps counted on level 0. `block` is
 * left alone if there is none. */
static Error *find_fault(const Simulation *simulation, Fault *first, const Plan **block)
{
    double earliest = INFINITY;
    for (int i = 0; i < simulation->plan->block_count; i++) {
        Fault fault;
        TRY(lattice_find_fault(&simulation->blocks[i].lattice, &fault));
        const double steps = ldexp(fault.steps, -plan_nesting(simulation->blocks[i].plan)->level);
        if (!fault.steps || steps >= earliest)
            continue;
        earliest = steps;
        *first = fault;
        first->steps = (int)ceil(steps);
        *block = simulation->blocks[i].plan;
    }
    return NULL;
}

static Error *refuse_fault(const Simulation *simulation, const Plan *block, const Fault *fault)
{
    const Plan *plan = simulation->plan;
    g_autofree char *cell = domain_describe_cell(&block->domain, fault->cell);
    g_autofree char *place =
        plan->block_count > 1 ? g_strdup_printf("%s, on level %d", cell, plan_nesting(block)->level)
                              : g_strdup(cell);
    if (plan->lattice.precision == PRECISION_Q16)
        return simulation_range_error(simulation, place);
    g_autofree char *remedy = remedy_for_divergence(plan);
    return error_new(STATUS_DIVERGED, "the flow diverged at step %" PRId64 " (time %.6g) in %s; %s",
                     simulation->step, plan_time(plan, simulation->step), place, remedy);
}

Error *simulation_advance(Simulation *simulation, int steps)
{
    for (const int64_t end = simulation->step + steps; simulation->step < end;) {
        Fault fault = {.steps = (int)(end - simulation->step)};
        const Plan *faulty = NULL;
        TRY(turbulent_inlets_prepare(&simulation->inlets, simulation->step, &fault.steps));
        TRY(opening_signals_prepare(simulation->plan, &simulation->blocks->boundary,
                                    simulation->step, &fault.steps));
        for (int i = 0; i < simulation->plan->block_count; i++)
            TRY(moving_bodies_prepare(simulation->plan, simulation->blocks[i].plan,
                                      &simulation->blocks[i].boundary.motions, simulation->step,
                                      &fault.steps));
        if (simulation->blocks->lattice.scalars)
            TRY(carried_scalars_prepare(simulation->plan, simulation->blocks, simulation->step));
        TRY(queue_cycle(simulation, fault.steps));
        TRY(find_fault(simulation, &fault, &faulty));
        simulation->step += fault.steps;
        if (faulty)
            return refuse_fault(simulation, faulty, &fault);
    }
    return simulation_check_ranges(simulation);
}
