/* The bodies of a scene that are mesh files. */
#include "memory_check.h"
#include "scene_bodies.h"
#include "setting_key.h"
#include "shape.h"

#include "lbm3d/base/vector.h"

#include <inttypes.h>

/* A mesh this many times as long as the domain, and wider than it too, is in other units. */
static const double MAX_OVERSIZE = 20;

/* The round-off in a mesh file, as a share of its largest coordinate: a float's last few bits, or
 * the seventh digit of its text. */
static const double FILE_ROUND_OFF = 2e-6;

double mesh_place_facets(Facets *facets, Body *body)
{
    const BodyOptions *options = body->options;
    double cosine[3], sine[3], largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double angle = fmod(options->rotate[axis], 360) * G_PI / 180;
        cosine[axis] = cos(angle);
        sine[axis] = sin(angle);
        body->min[axis] = INFINITY;
        body->max[axis] = -INFINITY;
    }
    for (int i = 0; i < 3 * facets->count; i++) {
        double *x = facets->all[i / 3].corner[i % 3];
        for (int axis = 0; axis < 3; axis++) {
            /* Kept finite under rotation, for scene_check_bounds() to refuse. */
            x[axis] = CLAMP(x[axis] * options->scale, -G_MAXDOUBLE / 2, G_MAXDOUBLE / 2);
            largest = MAX(largest, fabs(x[axis]));
        }
        for (int axis = 0; axis < 3; axis++) {
            const double u = x[(axis + 1) % 3], v = x[(axis + 2) % 3];
            x[(axis + 1) % 3] = cosine[axis] * u - sine[axis] * v;
            x[(axis + 2) % 3] = sine[axis] * u + cosine[axis] * v;
        }
        for (int axis = 0; axis < 3; axis++) {
            x[axis] += options->translate[axis];
            body->min[axis] = MIN(body->min[axis], x[axis]);
            body->max[axis] = MAX(body->max[axis], x[axis]);
        }
    }
    return largest * FILE_ROUND_OFF;
}

/* A mesh file states no unit, so its size is the only sign of a wrong one. */
static Error *check_units(const Scene *scene, int index)
{
    const Body *body = &scene->bodies[index];
    const double side = domain_side(&scene->domain, longest_axis(scene->domain.cells));
    double longest = 0;
    int wider = 0;
    for (int axis = 0; axis < 3; axis++) {
        longest = fmax(longest, body->max[axis] - body->min[axis]);
        wider += body->max[axis] - body->min[axis] > side;
    }
    if (longest < ldexp(scene->domain.spacing, -scene->site.finer_levels) * (1 - SHAPE_CONTACT))
        return scene_misfit(scene, index, "is smaller than a cell");
    if (longest > MAX_OVERSIZE * side && wider >= 2)
        return scene_misfit(scene, index, "is more than 20 times the size of the domain");
    return NULL;
}

Error *mesh_read_placed(Body *body, int index, Facets *facets, double *round_off)
{
    TRY(error_locate(mesh_file_read(body->options->file, facets), NULL,
                     key_of(index, ".file").text));
    body->triangles = facets->count;
    *round_off = mesh_place_facets(facets, body);
    return NULL;
}

static Error *read_mesh(Scene *scene, int index)
{
    Body *body = &scene->bodies[index];
    g_auto(Facets) facets = {0};
    double round_off = 0;
    TRY(mesh_read_placed(body, index, &facets, &round_off));
    TRY(scene_check_bounds(scene, index));
    TRY(check_units(scene, index));
    shape_weld_mesh(&scene->domain, &facets, round_off, body->shape);
    return NULL;
}

Error *scene_load_mesh(Scene *scene, int index)
{
    Body *body = &scene->bodies[index];
    TRY(read_mesh(scene, index));
    TRY(error_locate(memory_check(shape_closing_bytes(body->shape),
                                  "export it more coarsely, or with its triangles joined",
                                  "closing %s, with %" PRId64 " triangles,", body->options->file,
                                  body->triangles),
                     NULL, key_of(index, ".file").text));
    body->flaws =
        shape_close_mesh(&scene->domain, &scene->site, body->options->invert, body->shape);
    if (!shape_surface_enters(body->shape, &scene->domain))
        return scene_misfit(scene, index, "has no surface within the domain");
    if (body->options->invert && !shape_has_inside(body->shape))
        return error_in_setting(key_of(index, ".invert").text,
                                "%s is an open surface with no inside to hold the fluid; close its "
                                "ends, or remove invert and give domain.fluid_at",
                                body->options->file);
    if (body->options->invert && !scene->site.coarse)
        shape_find_obstacles(body->shape, &scene->domain, &body->flaws);
    return NULL;
}
