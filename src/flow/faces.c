#include "lbm3d/flow/faces.h"
#include "lbm3d/base/vector.h"

const char *face_name(int face)
{
    static const char *const names[FACES] = {"x_min", "x_max", "y_min", "y_max", "z_min", "z_max"};
    return names[face];
}

Error *faces_check(const FaceOptions faces[FACES])
{
    for (int face = 0; face < FACES; face++) {
        const int opposite = face ^ 1, normal = face / 2;
        g_autofree char *key = g_strconcat("boundaries.", face_name(face), NULL);
        g_autofree char *velocity_key = g_strconcat(key, ".velocity", NULL);
        if (faces[face].type != FACE_PERIODIC && faces[opposite].type == FACE_PERIODIC)
            return error_in_setting(key,
                                    "the opposite face is periodic, which takes both; add "
                                    "%s = { type = \"wall\"; }; or make this face periodic too",
                                    face_name(opposite));
        if (faces[face].velocity[normal] != 0)
            return error_in_setting(
                velocity_key, "a wall can only slide in its own plane; make the %c component 0",
                AXIS_NAMES[normal]);
    }
    return NULL;
}

double faces_fastest(const FaceOptions faces[FACES])
{
    double fastest = 0;
    for (int face = 0; face < FACES; face++)
        fastest = fmax(fastest, vector_length(faces[face].velocity));
    return fastest;
}
