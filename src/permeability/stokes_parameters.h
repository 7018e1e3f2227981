/* The numbers with which a creeping flow through the pores is best found, in lattice units. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Above this Reynolds number a flow is not taken to creep. */
#define STOKES_MAX_REYNOLDS 0.01

/* Refuses a box in which nothing holds the flow back. */
Error *stokes_check(const FlowOptions *options);

/* The fluid's volume over the area that it wets, which in a slit is half the width. */
double stokes_pore_radius(const Plan *plan);

/* With which the flow should settle soonest. TRT gives the same permeability with any. */
double stokes_tau(const Plan *plan);

/* That is expected to give a hundredth of that Reynolds number, or less. */
double stokes_acceleration(const Plan *plan);

/* By the top speed, and by the width of the slit in which the force would give that speed. */
double stokes_reynolds(double top_speed, double acceleration, double viscosity);

static inline double stokes_viscosity(const Plan *plan)
{
    return (plan->units.tau - 0.5) / 3;
}
