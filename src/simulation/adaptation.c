#include "lbm3d/simulation/adaptation.h"
#include "lbm3d/lbm/fault.h"
#include "lbm3d/lbm/rescale.h"
#include "lbm3d/setup/halving.h"
#include "lbm3d/setup/q16_ranges.h"

#include <math.h>

/* Widens the ranges of a plan that has been halved, for the cells as the halving will leave them.
 */
static Error *widen_for_halving(Simulation *simulation)
{
    FluidExtremes largest;
    double factors[RANGES];
    TRY(fluid_extremes(&simulation->lattice, true, &largest));
    rescale_halving_factors(simulation->lattice.options.physics.tau, factors);
    for (int kind = 0; kind < RANGES; kind++)
        largest.of[kind] *= fabs(factors[kind]);
    q16_ranges_widen(simulation->plan, largest.of);
    return NULL;
}

Error *simulation_halve_time_step(Simulation *simulation)
{
    Plan *plan = simulation->plan;
    TRY(plan_halve_time_step(plan, simulation->step));
    if (q16_ranges_adapt(plan))
        TRY(widen_for_halving(simulation));
    lattice_halve_time_step(&simulation->lattice, &plan->lattice.physics, plan->lattice.ranges);
    simulation_mark_changed(simulation);
    TRY(world_agree(plan_world(plan), boundary_upload_faces(&simulation->boundary)));
    return simulation_check_ranges(simulation);
}

void simulation_widen_ranges(Simulation *simulation, const FluidExtremes *largest)
{
    if (!q16_ranges_widen(simulation->plan, largest->of))
        return;
    lattice_requantise(&simulation->lattice, simulation->plan->lattice.ranges);
    simulation_mark_changed(simulation);
}

Error *simulation_fit_ranges(Simulation *simulation)
{
    FluidExtremes largest;
    if (!q16_ranges_adapt(simulation->plan))
        return NULL;
    TRY(fluid_extremes(&simulation->lattice, true, &largest));
    simulation_widen_ranges(simulation, &largest);
    return NULL;
}

/* Cells that overflow cannot be measured, so each try doubles all the ranges. */
Error *simulation_load_widening(Simulation *simulation, CellLoader *load, const void *context)
{
    Plan *plan = simulation->plan;
    Lattice *lattice = &simulation->lattice;
    for (;;) {
        bool overflow = false;
        TRY(load(simulation, context));
        TRY(lattice_find_overflow(lattice, &overflow));
        if (!overflow || !q16_ranges_adapt(plan) ||
            !q16_ranges_widen(plan, lattice->options.ranges))
            return NULL;
        lattice_set_physics(lattice, &plan->lattice.physics, plan->lattice.ranges);
        TRY(world_agree(plan_world(plan), lattice_forget_overflow(lattice)));
    }
}
