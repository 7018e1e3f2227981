#include "lbm3d/setup/inlets.h"

/* A smaller net flow through a face, as a share of its gross flow, is only rounding. */
static const double MIN_NET_FLOW = 1e-6;

int inlet_direction(const Face *face)
{
    const double least = MIN_NET_FLOW * face->gross_flow;
    return (face->inflow > least) - (face->inflow < -least);
}

static unsigned outlets_of(const Face faces[FACES], int inlet)
{
    const bool pushes = inlet_direction(&faces[inlet]) > 0;
    const bool has_pressure = faces[inlet].options->type == FACE_PRESSURE;
    unsigned outlets = 0;
    for (int face = 0; face < FACES && (pushes || has_pressure); face++) {
        const bool lets_out =
            faces[face].options->type == FACE_PRESSURE &&
            (pushes || faces[face].highest_pressure < faces[inlet].highest_pressure);
        outlets |= lets_out || inlet_direction(&faces[face]) < 0 ? 1U << face : 0;
    }
    return outlets;
}

InletReach inlet_reach(const Plan *plan, int face)
{
    if (openings_are_open(&plan->openings)) /* fluid without an outlet has then been made solid */
        return (InletReach){0};
    const unsigned outlets = outlets_of(plan->faces, face);
    InletReach reach = {.is_inlet =
                            !plan->coarse && (outlets || inlet_direction(&plan->faces[face]) > 0)};
    if (!plan->lattice.voxels) {
        reach.outlets = outlets;
        reach.sealed_cells = outlets ? 0 : plan->faces[face].fluid_cells;
    }
    for (unsigned reached = 0; reached < 1U << FACES; reached++) {
        const double cells = plan->solids.face_cells[face][reached];
        reach.outlets |= cells > 0 ? reached & outlets : 0;
        reach.sealed_cells += reached & outlets ? 0 : cells;
    }
    return reach;
}
