/* The flow through a velocity face, as the lattice's links carry it. */
#pragma once

#include "face_layer.h"

/* The face's fastest speed, in lattice units. */
double face_flow_unit(const FaceLayer *layer);

/* The fraction of a link along the face at which it meets a resting wall; negative if it meets
 * none. For an axial link this is the kernels' site_resting_wall. */
double face_flow_wall(const FaceLayer *layer, const int cell[3], int link);

/* What face_flow_total sums: each cell's velocity; what slips past between the cell and a duct's
 * wall; or what its links and that wall carry of the velocity or of its size. */
typedef enum { CELL_FLOW, OVERHANG_FLOW, LINK_FLOW, LINK_SPEED } FlowKind;

/* Collective. Sums layer->values over the cells that the layer's block owns, in face_flow_unit and
 * with areas in the cells of level 0. Any split gives the same sum. */
double face_flow_total(const FaceLayer *layer, FlowKind kind);
