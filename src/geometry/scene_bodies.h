/* The loaders of a scene's bodies. */
#pragma once

#include "mesh_file.h"
#include "round.h"

#include "lbm3d/geometry/scene.h"

/* The sphere or cylinder of a body, in the user's units. */
static inline Round round_of_body(const BodyOptions *options)
{
    const bool sphere = options->type == BODY_SPHERE;
    return round_between(sphere ? options->center : options->from,
                         sphere ? options->center : options->to, options->radius);
}

/* Scales, rotates and translates facets as a body's options say, and sets the body's bounds to
 * theirs. Returns their round-off. */
double mesh_place_facets(Facets *facets, Body *body);

/* Reads the mesh of body `index`, scales, rotates and translates it, and sets the body's bounds.
 * Gives the facets' round-off too. The caller clears the facets, after a failure too. */
Error *mesh_read_placed(Body *body, int index, Facets *facets, double *round_off);

/* Reads, places and closes the mesh of body `index`, which so far has only its options and an empty
 * shape. The scene owns the result. */
Error *scene_load_mesh(Scene *scene, int index);

/* Opens the image of body `index`, which so far has only its options and an empty shape. The scene
 * owns the result. */
Error *scene_load_image(Scene *scene, int index);
