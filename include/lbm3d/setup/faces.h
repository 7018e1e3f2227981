/* The conditions on the six faces of the box. */
#pragma once

#include "lbm3d/setup/waveform.h"

typedef struct {
    const FaceOptions *options;
    double wall_velocity[3];
    Waveform *factor;   /* of a velocity face */
    Waveform *pressure; /* at the centre of a pressure face */

    /* What faces_sample finds, over the whole face at time zero and for a factor of one. Areas are
     * in the cells of level 0, and a refined block has only `fastest`. */
    double fluid_cells, fastest;
    double inflow;               /* the net volume per time */
    double gross_flow;           /* the volume per time if the fastest speed held everywhere */
    double momentum_coefficient; /* the normal velocity's mean square over its mean's; or zero */
    double lowest_pressure, highest_pressure;
    bool guarded;   /* against backflow; see inflow_guard_outlets */
    bool plug;      /* fluid enters it as a plug flow; see resolution_needs_plug */
    bool turbulent; /* some rms is not zero */
    double *rms;    /* of its turbulence, in the user's units and laid out as `values`; or NULL */
    double *values; /* this rank's, as LatticeOptions takes them */
} Face;

/* A face's name in case files, as a static string: "x_min" and so on. */
const char *face_name(int face);

/* Makes the error for one of a face's settings, which the caller owns. `member` may be NULL. */
Error *face_error(int face, const char *member, const char *format, ...) ERROR_CONSTRUCTOR(3);

/* Sets up the six faces from their options, which must outlive them. Refuses a periodic face
 * opposite a closed one, a wall that moves out of its plane, and a sponge that does not fit. Call
 * faces_clear even after a failure. */
Error *faces_read(const FaceOptions options[FACES], const Domain *domain, Face faces[FACES]);

/* Frees the faces' waveforms and values. */
void faces_clear(Face faces[FACES]);

/* Whether the box is periodic along an axis. */
static inline bool faces_periodic(const FaceOptions faces[FACES], int axis)
{
    return faces[X_MIN + 2 * axis].type == FACE_PERIODIC;
}

/* Whether a face is a velocity or a pressure face. */
static inline bool face_is_open(const FaceOptions *face)
{
    return face->type == FACE_VELOCITY || face->type == FACE_PRESSURE;
}

/* The mask of the faces of one type. */
unsigned faces_of_type(const FaceOptions faces[FACES], FaceType type);

/* The mask of the velocity faces whose formulas are constants, that have no turbulence, and that
 * slide towards no slip face.
 */
unsigned faces_uniform(const FaceOptions faces[FACES]);

/* The speed of the fastest sliding wall, in the user's units. */
double faces_fastest_wall(const Face faces[FACES]);
