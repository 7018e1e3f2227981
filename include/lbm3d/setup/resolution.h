/* Whether the grid resolves the flow, by the cell Reynolds number. The plan's units must be chosen.
 */
#pragma once

#include "lbm3d/setup/plan.h"

/* Smagorinsky's constant where the plan chooses LES, and the least that is stable at any Reynolds
 * number. */
#define DEFAULT_SMAGORINSKY 0.12
#define MIN_SMAGORINSKY 0.1

/* Above this Reynolds number at its peak, an inflow is taken to be turbulent. */
#define TURBULENT_REYNOLDS 4000

/* The speed times a block's spacing over the viscosity, by the typical speed or the narrowest
 * passage's. */
double resolution_block_reynolds(const Plan *plan, const Plan *block);

/* That of the block which comes nearest to its limit. */
double resolution_cell_reynolds(const Plan *plan);

/* The cell Reynolds number up to which that block's collision needs no LES. */
double resolution_limit(const Plan *plan);

/* The level from which every block keeps its limit; one more than the finest if none does. */
int resolution_resolved_level(const Plan *plan);

/* The Reynolds number of a laminar flow through a duct without obstacles; NaN for any other flow.
 */
double resolution_laminar_reynolds(const Plan *plan);

/* Whether a face must let its fluid in as a plug flow: whether it is an unguarded pressure face
 * that may supply a turbulent flow in LES. src/observers/plug_inflow.c says why. */
bool resolution_needs_plug(const Plan *plan, int face);

/* The largest magic parameter, up to 3/16, with which TRT stays stable. */
double resolution_stable_magic(const Plan *plan);

/* Whether BGK or TRT is so far beyond its limit that LES does not keep its noise down. */
bool resolution_exceeds_collision(const Plan *plan);
