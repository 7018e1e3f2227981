/* The solid cells and cut links of shapes and meshes. */
#include "bodies.h"

static void assert_mesh(const StlFacets *faces, int solid, int open_edges)
{
    BodyOptions body = body_from_faces(faces);
    g_auto(Scene) scene = {0};
    assert_succeeds(load(CLOSED, &body, 1, &scene));
    assert_int_equal(scene.bodies[0].triangles, faces->len);
    assert_int_equal(scene.bodies[0].flaws.open_edges, open_edges);
    g_auto(Voxels) voxels = checked(CLOSED, body);
    assert_int_equal(solid_count(&voxels), solid);
}

/* Negative inside a sphere or a cylinder. */
static double depth(const BodyOptions *body, const int cell[3], int link, double fraction)
{
    const bool is_sphere = body->type == BODY_SPHERE;
    double squared = 0, along = 0, length = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double x = cell[axis] + 0.5 + fraction * link_velocity(link, axis) -
                         (is_sphere ? body->center : body->from)[axis];
        squared += x * x;
        along += x * (body->to[axis] - body->from[axis]);
        length = hypot(length, body->to[axis] - body->from[axis]);
    }
    if (is_sphere)
        return sqrt(squared) - body->radius;
    along /= length;
    return fmax(sqrt(fmax(squared - along * along, 0)) - body->radius,
                fmax(-along, along - length));
}

TEST(round_walls_are_where_links_first_meet_them)
{
    const BodyOptions bodies[] = {sphere(XYZ(7.3, 8.1, 8.6), 5.2), sphere(XYZ(8, 8, 8.5), 0.2),
                                  cylinder(XYZ(4.1, 5.3, 4), XYZ(12, 10.2, 11.4), 2.7),
                                  cylinder(XYZ(2, 3.1, 2), XYZ(14, 12.2, 9.4), 0.3)};
    for (const BodyOptions *body = bodies; body < bodies + G_N_ELEMENTS(bodies); body++) {
        g_auto(Voxels) voxels = checked(CLOSED, *body);
        assert_true(voxels.cuts->len > 0);
        for (int i = 0, cell[3]; i < 16 * 16 * 16; i++) {
            box_cell(&voxels.box, i, cell);
            assert_int_equal(voxels.body[i], depth(body, cell, REST, 0) < 0);
            const CutCell *cut = cut_at(&voxels, cell);
            for (int link = 0; link < LINKS && !voxels.body[i]; link++) {
                const double end = cut->body[link] ? cut->fraction[link] : 1;
                if (cut->body[link])
                    assert_near(depth(body, cell, link, end), 0, 2e-7);
                for (int k = 1; k < 8; k++)
                    assert_true(depth(body, cell, link, end * k / 8) > 0);
            }
        }
    }
}

TEST(slanted_triangles_are_met_at_their_true_distance)
{
    g_autoptr(StlFacets) faces = stl_facets_new();
    add_quad(faces, (double[4][3]){
                        {-8, -8, 0.3125}, {24, -8, 8.3125}, {24, 24, 20.3125}, {-8, 24, 12.3125}});
    g_auto(Voxels) voxels = checked(CLOSED, body_from_faces(faces));
    for (int i = 0, cell[3], other[3]; i < 16 * 16 * 16 * LINKS; i++) {
        const int link = i % LINKS;
        box_cell(&voxels.box, i / LINKS, cell);
        const double reach = neighbour(CLOSED, cell, link, other) ? 1 : 0.5;
        const double below = 5.125 + cell[0] / 4.0 + cell[1] * 0.375 - cell[2];
        if (below != 0)
            assert_int_equal(voxels.body[i / LINKS], below > 0);
        if (below > 0)
            continue;
        const double fraction = below / (link_velocity(link, 2) - link_velocity(link, 0) / 4.0 -
                                         link_velocity(link, 1) * 0.375);
        if (fraction > 0 && fraction < reach)
            assert_near(cut_at(&voxels, cell)->fraction[link], fraction, 2e-7);
        else if (fraction < 0 || fraction > reach)
            assert_false(cut_at(&voxels, cell)->body[link]);
    }
}

TEST(a_box_and_its_mesh_hold_the_centres_from_min_to_before_max)
{
    g_autoptr(StlFacets) faces =
        add_box(stl_facets_new(), XYZ(2.5, 3.5, 4.5), XYZ(9.5, 9.5, 9.500001));
    assert_mesh(faces, 7 * 6 * 5, 0);
    const BodyOptions body = box(XYZ(2.5, 3.5, 4.5), XYZ(9.5, 9.5, 9.5));
    assert_alike(CLOSED, body_from_faces(faces), body);
    g_auto(Voxels) voxels = checked(CLOSED, body);
    assert_true(voxels.body[box_index(&voxels.box, CELL(2, 3, 4))]);
    assert_near(cut_at(&voxels, CELL(1, 4, 5))->fraction[XP_YM], 1, 1e-7);
    assert_near(cut_at(&voxels, CELL(9, 5, 5))->fraction[XM], 0, 1e-7);
}

TEST(ties_keep_a_symmetric_body_symmetric)
{
    const BodyOptions bodies[] = {box(XYZ(4, 5, 6), XYZ(11, 10, 9)), sphere(XYZ(7.5, 7.5, 7.5), 5)};
    for (size_t k = 0; k < G_N_ELEMENTS(bodies); k++) {
        g_auto(Voxels) voxels = checked(CLOSED, bodies[k]);
        for (guint i = 0; i < voxels.cuts->len * LINKS; i++) {
            const CutCell *cut = &g_array_index(voxels.cuts, CutCell, i / LINKS);
            const int *at = cut->cell, link = (int)(i % LINKS);
            const CutCell *mirror = cut_at(&voxels, CELL(14 - at[0], 14 - at[1], 14 - at[2]));
            assert_int_equal(cut->body[link], mirror->body[link_opposite(link)]);
            assert_near(cut->fraction[link], mirror->fraction[link_opposite(link)], 1e-6);
        }
    }
}

static int terrain_height(int x, int y)
{
    return x <= 1 || y <= 1 || x >= 14 || y >= 14 ? 0 : (x * x + 3 * y + x * y) % 7;
}

TEST(a_terrain_with_vertices_on_centres_has_the_exact_count)
{
    g_autoptr(StlFacets) faces = stl_facets_new();
    int expected = 0;
    for (int i = 0; i < 2 * 13 * 13; i++) {
        const int x = 1 + i % 13, y = 1 + i / 13 % 13, top = i / (13 * 13);
        double corners[4][3];
        for (int k = 0; k < 4; k++) {
            const int u = x + (k == 1 || k == 2), v = y + k / 2;
            memcpy(corners[k], XYZ(u + 0.5, v + 0.5, 2 + top * terrain_height(u, v)),
                   sizeof corners[k]);
        }
        add_quad(faces, corners);
        expected += top * terrain_height(x, y);
    }
    assert_mesh(faces, expected, 0);
}

TEST(a_flawed_mesh_keeps_its_volume)
{
    g_autoptr(StlFacets) faces = ball();
    g_auto(Voxels) whole = checked(CLOSED, body_from_faces(faces));
    const int volume = solid_count(&whole);
    assert_near(volume / (4 * G_PI / 3 * pow(6.3, 3)), 0.98, 0.02);

    const StlFacet face = g_array_index(faces, StlFacet, 400);
    assert_mesh(g_array_remove_index(faces, 400), volume, 3);
    assert_mesh(g_array_prepend_val(faces, face), volume, 0);
    assert_mesh(g_array_prepend_val(faces, face), volume, 3);
    g_array_remove_index(faces, 0);
    for (guint i = 0; i < faces->len; i += 2) {
        float *x = g_array_index(faces, StlFacet, i).corner[i % 3];
        x[1] = nextafterf(x[1], 100);
    }
    assert_mesh(faces, volume, 0);
    g_autoptr(StlFacets) again = ball();
    assert_mesh(g_array_append_vals(faces, again->data, again->len), volume, 0);
}

TEST(the_parts_of_a_mesh_unite)
{
    static const struct {
        double min[3], max[3];
        int added;
    } others[] = {
        {{5, 5, 5}, {11, 11, 11}, 216 - 27}, /* overlapping */
        {{2, 2, 2}, {12, 5, 8}, 72},         /* overlapping, with an edge in common */
        {{8, 2, 2}, {14, 8, 8}, 216},        /* face to face */
        {{8, 8, 2}, {14, 14, 8}, 216},       /* edge to edge */
        {{4, 4, 4}, {6, 6, 6}, 0},           /* nested */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autoptr(StlFacets) faces = add_box(stl_facets_new(), XYZ(2, 2, 2), XYZ(8, 8, 8));
        assert_mesh(add_box(faces, others[i].min, others[i].max), 216 + others[i].added, 0);
    }
}

TEST(parts_that_touch_leave_no_wall_between_them)
{
    g_autoptr(StlFacets) faces = stl_facets_new();
    for (int i = 0, at[3]; i < 27; i++) {
        box_cell(&(Box){{2, 2, 2}, {3, 3, 3}, {4, 4, 4}}, i, at);
        add_box(faces, XYZ(at[0], at[1], at[2]), XYZ(at[0] + 4, at[1] + 4, at[2] + 4));
    }
    BodyOptions mesh = body_from_faces(faces), block = box(XYZ(2, 2, 2), XYZ(14, 14, 14));
    assert_alike(CLOSED, mesh, block);
    mesh.invert = block.invert = true;
    assert_alike(CLOSED, mesh, block);
}

/* Whether whole links lead from the first cell to the last. */
static bool leaks(Space space, BodyOptions body)
{
    g_auto(Voxels) voxels = checked(space, body);
    const int count = (int)box_volume(&voxels.box);
    g_autofree bool *reached = g_new0(bool, count);
    g_autofree int *queue = g_new0(int, count + 1);
    for (int next = 0, end = 1, cell[3], other[3]; next < end; next++) {
        box_cell(&voxels.box, queue[next], cell);
        for (int link = 0; link < LINKS; link++) {
            if (!neighbour(space, cell, link, other) || cut_at(&voxels, cell)->body[link])
                continue;
            const int place = (int)box_index(&voxels.box, other);
            if (!reached[place])
                reached[queue[end++] = place] = true;
        }
    }
    return reached[count - 1];
}

TEST(a_thin_plate_blocks_a_duct)
{
    const double angles[] = {0, 30, 45}, places[] = {8, 8.15, 8.35, 8.5, 8.77};
    for (int i = 0; i < 3 * 5 * 3 * 2; i++) {
        const Space duct = {.cells = {16, 6, 4}, .periodic = {false, false, i % 2}};
        const int kind = i / 2 % 3;
        const double half = kind == 0 ? 0.15 : 0, x = places[i / 6 % 5];
        g_autoptr(StlFacets) faces = add_box(stl_facets_new(), XYZ(-half, -9, 0), XYZ(half, 9, 4));
        if (kind == 2) /* one side, of a box with no thickness */
            g_array_set_size(faces, 2);
        BodyOptions plate = body_from_faces(faces);
        plate.rotate[2] = angles[i / 30];
        memcpy(plate.translate, XYZ(x, 3, 0), sizeof plate.translate);
        assert_false(leaks(duct, plate));
        assert_false(leaks(duct, box(XYZ(x - half, 0, 0), XYZ(x + half + 1e-9, 6, 4))));
        assert_true(leaks(duct, box(XYZ(x - half, 0, 0), XYZ(x + half + 1e-9, 5, 4))));
    }
}

TEST(the_nearest_wall_wins_and_ties_go_to_the_first_body)
{
    BodyOptions bodies[] = {box(XYZ(4.25, 2, 2), XYZ(8, 9, 9)), box(XYZ(4.25, 2, 2), XYZ(12, 9, 9)),
                            box(XYZ(3.75, 6, 2), XYZ(3.8, 9, 9))};
    g_auto(Voxels) voxels = voxelise(CLOSED, bodies, 3);
    assert_int_equal(voxels.body[box_index(&voxels.box, CELL(7, 4, 4))], 1);
    assert_int_equal(voxels.body[box_index(&voxels.box, CELL(8, 4, 4))], 2);
    assert_int_equal(cut_at(&voxels, CELL(3, 4, 4))->body[XP], 1);
    assert_near(cut_at(&voxels, CELL(3, 4, 4))->fraction[XP], 0.75, 1e-7);
    assert_int_equal(cut_at(&voxels, CELL(3, 7, 4))->body[XP], 3);
    assert_near(cut_at(&voxels, CELL(3, 7, 4))->fraction[XP], 0.25, 1e-7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_walls_are_where_links_first_meet_them),
        cmocka_unit_test(slanted_triangles_are_met_at_their_true_distance),
        cmocka_unit_test(a_box_and_its_mesh_hold_the_centres_from_min_to_before_max),
        cmocka_unit_test(ties_keep_a_symmetric_body_symmetric),
        cmocka_unit_test(a_terrain_with_vertices_on_centres_has_the_exact_count),
        cmocka_unit_test(a_flawed_mesh_keeps_its_volume),
        cmocka_unit_test(the_parts_of_a_mesh_unite),
        cmocka_unit_test(parts_that_touch_leave_no_wall_between_them),
        cmocka_unit_test(a_thin_plate_blocks_a_duct),
        cmocka_unit_test(the_nearest_wall_wins_and_ties_go_to_the_first_body),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
