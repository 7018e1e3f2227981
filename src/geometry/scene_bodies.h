/* What the loaders of a scene's bodies share. */
#pragma once

#include "lbm3d/geometry/scene.h"

typedef struct {
    char text[48];
} SettingKey;

/* Returns the key of a setting of body `index`, as in "geometry.[2].file". `member` is empty, or
 * starts with a dot. */
static inline SettingKey key_of(int index, const char *member)
{
    SettingKey key;
    g_snprintf(key.text, sizeof key.text, "geometry.[%d]%s", index, member);
    return key;
}

/* Refuses body `index` if its bounds miss the domain, reach over 1e9 cells from it, or wrap onto it
 * over 10,000 times. Call this before making the shape, so that the shape's numbers stay in
 * range. */
Error *scene_check_bounds(const Scene *scene, int index);

/* Reads, places and closes the mesh of body `index`, which so far has only its options and an empty
 * shape. The scene owns the result. */
Error *scene_load_mesh(Scene *scene, int index);

/* Opens the image of body `index`, which so far has only its options and an empty shape. The scene
 * owns the result. */
Error *scene_load_image(Scene *scene, int index);
