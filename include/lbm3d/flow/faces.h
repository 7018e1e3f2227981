/* The conditions on the six faces of the box. */
#pragma once

#include "lbm3d/flow/options.h"

/* "x_min" and so on. */
const char *face_name(int face);

/* Refuses a periodic face opposite a wall, and a wall that moves out of its plane. */
Error *faces_check(const FaceOptions faces[FACES]);

static inline bool faces_periodic(const FaceOptions faces[FACES], int axis)
{
    return faces[X_MIN + 2 * axis].type == FACE_PERIODIC;
}

double faces_fastest(const FaceOptions faces[FACES]);
