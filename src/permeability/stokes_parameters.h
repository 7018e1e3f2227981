/* The parameters with which Stokes flow through the pores is best computed, in lattice units. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Above this Reynolds number a flow does not count as Stokes flow. */
#define STOKES_MAX_REYNOLDS 0.01

/* Refuses a box in which nothing holds the flow back. */
Error *stokes_check(const FlowOptions *options);

/* The hydraulic radius in cells: the fluid's volume over the area that it wets, which in a slit is
 * half the width. It is at most the box's longest side. */
double stokes_pore_radius(const Plan *plan);

/* The relaxation time, in steps, with which the flow should converge soonest. TRT gives the same
 * permeability with any. */
double stokes_tau(const Plan *plan);

/* The driving acceleration, in lattice units, that is expected to give a Reynolds number of
 * STOKES_MAX_REYNOLDS / 100 or less. */
double stokes_acceleration(const Plan *plan);

/* The Reynolds number by the top speed, and by the width of the slit in which the acceleration
 * would give that speed. */
double stokes_reynolds(double top_speed, double acceleration, double viscosity);

/* The plan's kinematic viscosity, in lattice units. */
static inline double stokes_viscosity(const Plan *plan)
{
    return (plan->units.tau - 0.5) / 3;
}
