/* STL files and scenes for the geometry tests. Cells have side 1, and the domain starts at 0. */
#pragma once

#include "testing.h"

#include "lbm3d/geometry/scene_load.h"
#include "lbm3d/geometry/voxels.h"

#include <glib/gstdio.h>
#include <string.h>

typedef struct {
    float corner[3][3];
} StlFacet;

typedef GArray StlFacets;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StlFacets, g_array_unref)

static inline StlFacets *stl_facets_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(StlFacet));
}

static inline void add_quad(StlFacets *faces, double corners[4][3])
{
    for (int half = 0; half < 2; half++) {
        StlFacet face;
        for (int k = 0; k < 9; k++)
            face.corner[k / 3][k % 3] = (float)corners[(2 * half + k / 3) % 4][k % 3];
        g_array_append_val(faces, face);
    }
}

/* Opposite sides are wound the same way, so half of them point inwards. */
static inline StlFacets *add_box(StlFacets *faces, const double min[3], const double max[3])
{
    for (int side = 0; side < 6; side++) {
        const int normal = side / 2, u = (normal + 1) % 3, v = (normal + 2) % 3;
        double corners[4][3];
        for (int k = 0; k < 4; k++) {
            corners[k][normal] = side % 2 ? max[normal] : min[normal];
            corners[k][u] = k == 1 || k == 2 ? max[u] : min[u];
            corners[k][v] = k >= 2 ? max[v] : min[v];
        }
        add_quad(faces, corners);
    }
    return faces;
}

#define XYZ(x, y, z) ((const double[3]){x, y, z})

static inline GString *binary_stl(const StlFacets *faces, const char *title)
{
    GString *bytes = g_string_new(NULL);
    g_string_printf(bytes, "%-80s", title);
    g_string_append_len(bytes, (const char *)&faces->len, 4);
    for (guint i = 0; i < faces->len; i++) {
        g_string_append_len(bytes, (const char *)(float[]){NAN, NAN, NAN}, 12);
        g_string_append_len(bytes, (const char *)&g_array_index(faces, StlFacet, i), 36);
        g_string_append(bytes, "\x1F\x7C");
    }
    return bytes;
}

/* The tests run in a folder of their own, with this one file. */
#define MESH_FILE "mesh.stl"

static inline int enter_folder(void **folder)
{
    *folder = g_dir_make_tmp("lbm3d-XXXXXX", NULL);
    return *folder ? g_chdir(*folder) : -1;
}

static inline int remove_folder(void **folder)
{
    g_autofree char *path = *folder;
    g_remove(MESH_FILE);
    return g_rmdir(path);
}

static inline BodyOptions body_from_bytes(const char *bytes, size_t size)
{
    g_remove(MESH_FILE); /* replacing a file would wait for the disk */
    assert_true(g_file_set_contents(MESH_FILE, bytes, (gssize)size, NULL));
    return (BodyOptions){.type = BODY_STL, .file = MESH_FILE, .scale = 1};
}

static inline BodyOptions body_from_faces(const StlFacets *faces)
{
    g_autoptr(GString) bytes = binary_stl(faces, "");
    return body_from_bytes(bytes->str, bytes->len);
}

typedef struct {
    int cells[3];
    bool periodic[3];
} Space;

static inline Error *load(Space space, BodyOptions *bodies, int count, Scene *scene)
{
    const Domain domain = {.cells = {space.cells[0], space.cells[1], space.cells[2]}, .spacing = 1};
    return scene_load(&(GeometryOptions){bodies, count}, &domain, space.periodic, scene);
}

static inline void assert_refused(Space space, BodyOptions body, const char *setting,
                                  const char *cause)
{
    g_auto(Scene) scene = {0};
    g_autoptr(Error) error = load(space, &body, 1, &scene);
    if (!error || error->status != STATUS_INPUT || g_strcmp0(error->setting, setting) != 0 ||
        !strstr(error->message, cause))
        fail_msg("expected %s: %s, got %s", setting, cause, error ? error_text(error) : "success");
}

static inline Voxels voxelise(Space space, BodyOptions *bodies, int count)
{
    g_auto(Scene) scene = {0};
    assert_succeeds(load(space, bodies, count, &scene));
    const Box box = box_whole(space.cells);
    Voxels voxels;
    assert_succeeds(voxels_build(&scene, &box, &voxels));
    return voxels;
}

static inline int solid_count(const Voxels *voxels)
{
    int count = 0;
    for (int i = 0; i < (int)box_volume(&voxels->box); i++)
        count += voxels->body[i] != 0;
    return count;
}

static inline void assert_same_voxels(const Voxels *a, const Voxels *b, double tolerance)
{
    assert_memory_equal(a->body, b->body, (size_t)box_volume(&a->box) * sizeof(uint16_t));
    assert_int_equal(a->cuts->len, b->cuts->len);
    for (guint i = 0; i < a->cuts->len; i++) {
        const CutCell *left = &g_array_index(a->cuts, CutCell, i);
        const CutCell *right = &g_array_index(b->cuts, CutCell, i);
        assert_memory_equal(left->cell, right->cell, sizeof left->cell);
        assert_memory_equal(left->body, right->body, sizeof left->body);
        for (int link = 0; link < LINKS; link++)
            assert_near(left->fraction[link], right->fraction[link], tolerance);
    }
}
