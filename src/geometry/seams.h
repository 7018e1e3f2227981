/* CAD programs mesh each face by itself, so neighbours may not share their corners or edges. */
#pragma once

#include "mesh.h"

/* In cells. Open edges this near to one another are a seam. */
#define SEAM_WIDTH 0.1

/* An edge that only one triangle of a part uses. Open edges that touch form the rim of one hole. */
typedef struct {
    int part, hole, ends[2];
} OpenEdge;

/* Joins the ends of open edges that are within SEAM_WIDTH, and drops the triangles that collapse.
 * `open` is an array of OpenEdge, and is stale afterwards. */
void seams_weld(Mesh *mesh, const GArray *open);

/* Closes T-junctions: where the end of one open edge lies along another, adds a sliver triangle
 * that divides the second edge there. `open` is an array of OpenEdge, and is stale afterwards. */
void seams_stitch(Mesh *mesh, const GArray *open);
