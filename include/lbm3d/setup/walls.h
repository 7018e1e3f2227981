/* The wall model and the walls' normals, in a plan. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Collective. Gives the plan's lattice the wall model if the options have it, and the normals that
 * it and the tractions on bodies need. Refuses a wall model that the collision cannot have, and a
 * roughness that would be ignored or that is too large for the cells. */
Error *plan_walls(Plan *plan);

/* Whether the case gives any wall or body a roughness. */
bool walls_are_rough(const FlowOptions *options);

/* A body's length along the stream, if that body is smooth and stands in the flow, and so starts a
 * boundary layer of its own. Otherwise infinity. */
double walls_body_length(const Plan *plan, int index);

/* The Reynolds number of that length. */
double walls_body_reynolds(const Plan *plan, int index);
