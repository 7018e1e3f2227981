/* The pressure and the shear on the bodies' walls, with their means. They are worked out for each
 * wall cell on its own rank, and gathered on the root in an order that no split changes. */
#pragma once

#include "lbm3d/simulation/simulation.h"

/* A WallElement along the user's axes, in the cells of its level over the whole domain. */
typedef struct {
    int rank, index; /* of its stencil, among those of all blocks */
    int level, cell[3];
    int body;
    float foot[3], normal[3], area; /* the foot is the wall's nearest point, from the cell */
} PlacedElement;

typedef struct {
    Simulation *simulation;
    GArray *elements; /* of the PlacedElements that blocks own, by level and cell; empty but on the
                         root */
    guint stencils;   /* that this rank samples */
    Buffer present, means;
    int64_t samples; /* in the means */
} Tractions;

/* The bytes of device memory that tractions_create takes at most. */
double tractions_bytes(const Plan *plan);

/* Collective. Lists the wall elements of a simulation whose lattice has a sampled scene. Destroy
 * the result even after a failure. */
Error *tractions_create(Simulation *simulation, Tractions *tractions);

/* Frees the memory of tractions. */
void tractions_destroy(Tractions *tractions);

/* On the root, the index of the element of a level's cell; negative if there is none. */
int tractions_find_element(const Tractions *tractions, int level, const int cell[3]);

/* Collective. Adds the present state to the means. */
Error *tractions_sample(Tractions *tractions);

/* Collective. Gives the root TRACTION_COMPONENTS for each element, in the user's units: of the
 * present state, or the means. The caller frees *values with g_free. */
Error *tractions_gather(Tractions *tractions, bool means, double **values);

/* Collective. Sets the means to the root's `values`, which are as tractions_gather gives them. */
Error *tractions_scatter(Tractions *tractions, const double *values, int64_t samples);
