/* What the loaders of a scene's bodies share. */
#pragma once

#include "lbm3d/geometry/scene.h"

typedef struct {
    char text[48];
} Key;

/* The key of a body's setting. `member` is empty, or starts with a dot. */
static inline Key key_of(int index, const char *member)
{
    Key key;
    g_snprintf(key.text, sizeof key.text, "geometry.[%d]%s", index, member);
    return key;
}

/* Refuses a body whose bounds are out of reach. It comes before a shape is made, so that the
 * shape's numbers stay in range. */
Error *scene_check_bounds(const Scene *scene, int index);

/* Each reads the file of body `index`, which has its options and an empty shape. */
Error *scene_load_mesh(Scene *scene, int index);
Error *scene_load_image(Scene *scene, int index);
