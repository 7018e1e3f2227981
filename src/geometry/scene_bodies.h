/* The loaders of the bodies that come from files. */
#pragma once

#include "lbm3d/geometry/scene.h"

/* Reads, places and closes the mesh of body `index`, which so far has only its options and an empty
 * shape. The scene owns the result. */
Error *scene_load_mesh(Scene *scene, int index);

/* Opens the image of body `index`, which so far has only its options and an empty shape. The scene
 * owns the result. */
Error *scene_load_image(Scene *scene, int index);
