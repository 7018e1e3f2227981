/* A cap is the piece of a body's surface that an opening replaces. Lengths are in cells, and the
 * centre of cell (i, j, k) is the point (i, j, k). */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A square grid in a cap's plane. */
typedef struct {
    double corner[3], axes[2][3]; /* its first node, and the steps to the next along each side */
    int size[2];
    uint8_t *kinds; /* a CapNode for each node */
    double *speeds; /* see cap_solve_profile; NULL until then */
} CapGrid;

/* A MIRROR lies beyond a slip or periodic face of the domain. */
typedef enum { CAP_NODE_WALL, CAP_NODE_FLUID, CAP_NODE_MIRROR } CapNode;

/* Where a cap has fluid. */
typedef enum {
    CAP_WETTED,  /* on one side */
    CAP_BURIED,  /* on both sides, or on neither */
    CAP_OUTSIDE, /* nowhere, since it lies in or beyond the domain's faces */
} CapContact;

typedef struct {
    GArray *facets;              /* of Facet */
    double center[3], normal[3]; /* the normal of a wetted cap points out of the fluid */
    double area;                 /* of a wetted cap, only what touches the fluid */
    double width;
    int body, hole; /* the indices of the body, and of its Hole that the cap closes; or -1 */
    CapContact contact;
    CapGrid grid;
} Cap;

/* Frees a cap's arrays. A zeroed cap is allowed. */
void cap_clear(Cap *cap);

/* Whether a point lies on a cap. */
bool cap_holds(const Cap *cap, const double point[3]);

/* The position of a node of a cap's grid. */
void cap_node_position(const Cap *cap, int node, double position[3]);

/* A wetted cap's hydraulic diameter: four times its area over the length of its walls. Each step of
 * the grid's rim counts, so that of a disc is a fifth too small. Infinite without walls. */
double cap_hydraulic_diameter(const Cap *cap);

/* Works out the speed across a wetted cap, with a peak of one: that of laminar flow along a duct of
 * the cap's shape, or a `uniform` one that comes to rest within a cell of the walls. */
void cap_solve_profile(Cap *cap, bool uniform);

/* The speed of cap_solve_profile at a point, as seen along the cap's normal. */
double cap_profile_at(const Cap *cap, const double point[3]);

/* The mean of that speed to the power `exponent`. */
double cap_profile_mean(const Cap *cap, double exponent);
