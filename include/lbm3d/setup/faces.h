/* The conditions on the six faces of the box. */
#pragma once

#include "lbm3d/setup/formula.h"
#include "lbm3d/setup/options.h"
#include "lbm3d/setup/solids.h"

typedef struct {
    const FaceOptions *options;
    double wall_velocity[3];
    Formula *factor; /* of a velocity face */

    /* What faces_sample finds, over the whole face and for a factor of one. */
    double fluid_cells, fastest;
    double inflow;     /* the net volume per time */
    double gross_flow; /* the same if the fastest speed held everywhere */
    double lowest_pressure, highest_pressure;
    bool guarded;   /* against backflow; see inflow_guard_outlets */
    double *values; /* this rank's, as LatticeOptions takes them */
} Face;

/* "x_min" and so on. */
const char *face_name(int face);

/* The error for one of a face's settings; `member` may be NULL. */
Error *face_error(int face, const char *member, const char *format, ...) ERROR_CONSTRUCTOR(3);

/* Refuses a periodic face opposite a closed one, a wall that moves out of its plane, and a sponge
 * that does not fit. After a failure the faces must still be cleared. */
Error *faces_read(const FaceOptions options[FACES], const Domain *domain, Face faces[FACES]);
void faces_clear(Face faces[FACES]);

static inline bool faces_periodic(const FaceOptions faces[FACES], int axis)
{
    return faces[X_MIN + 2 * axis].type == FACE_PERIODIC;
}

static inline bool face_is_open(const FaceOptions *face)
{
    return face->type == FACE_VELOCITY || face->type == FACE_PRESSURE;
}

/* A mask. */
unsigned faces_of_type(const FaceOptions faces[FACES], FaceType type);

/* The mask of the velocity faces whose formulas are constants. */
unsigned faces_uniform(const FaceOptions faces[FACES]);

double faces_fastest_wall(const Face faces[FACES]);

/* Collective. Evaluates the formulas: in every cell, or with `coarse` in a bounded sample, which
 * serves only the plan. */
Error *faces_sample(Face faces[FACES], const Solids *solids, const Layout *layout, bool coarse);

/* Turns the values into lattice units. */
void faces_convert(Face faces[FACES], const Layout *layout, const SampleScale *scale);
