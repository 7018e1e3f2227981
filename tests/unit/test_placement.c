/* Bodies at the faces of the domain, through periodic ones, and on a part of its cells. */
#include "bodies.h"

#include <omp.h>

/* Every layer along x is like that of a long body, but for links that end at a face. */
static void assert_endless(Space space, BodyOptions body, const Voxels *longer)
{
    g_auto(Voxels) voxels = checked(space, body);
    for (int i = 0, cell[3], other[3]; i < (int)box_volume(&voxels.box); i++) {
        box_cell(&voxels.box, i, cell);
        const int middle[3] = {8, cell[1], cell[2]};
        assert_int_equal(voxels.body[i], longer->body[box_index(&longer->box, middle)]);
        const CutCell *cut = cut_at(&voxels, cell), *model = cut_at(longer, middle);
        for (int link = 0; link < LINKS; link++) {
            const bool seen = neighbour(space, cell, link, other) || model->fraction[link] < 0.5;
            assert_int_equal(cut->body[link], seen ? model->body[link] : 0);
            assert_near(cut->fraction[link], seen ? model->fraction[link] : 0, 1e-6);
        }
    }
}

TEST(caps_in_the_faces_of_the_domain_are_no_walls)
{
    for (int i = 0; i < 32; i++) {
        const int length = i & 1 ? 16 : 1;
        const Space space = {.cells = {length, 16, 16}, .periodic = {i & 2}};
        BodyOptions bodies[2];
        Voxels longer;
        for (int k = 0; k < 2; k++) {
            const double from = k ? 5e-4 : -50, to = k ? length - 5e-4 : 50;
            g_autoptr(StlFacets) faces =
                lathe((double[][2]){{from, 0}, {from, 6.3}, {to, 6.3}, {to, 0}}, 4);
            bodies[k] =
                i & 4 ? body_from_faces(faces) : cylinder(XYZ(from, 8, 8), XYZ(to, 8, 8), 6.3);
            bodies[k].invert = i & 8;
            bodies[k].wrap = i & 16;
            if (k == 0)
                longer = checked(CLOSED, bodies[0]);
        }
        assert_endless(space, bodies[1], &longer);
        voxels_clear(&longer);
    }
}

TEST(a_sheet_in_a_face_is_no_wall)
{
    g_autoptr(StlFacets) faces = add_box(stl_facets_new(), XYZ(4, 4, 4), XYZ(8, 8, 8));
    add_quad(faces, (double[4][3]){{0, 0, 0}, {16, 0, 0}, {16, 16, 0}, {0, 16, 0}});
    assert_alike(PERIODIC, body_from_faces(faces), box(XYZ(4, 4, 4), XYZ(8, 8, 8)));
}

TEST(a_clipped_solid_is_a_wall_across_a_periodic_face)
{
    const double thicknesses[] = {0.2, 3};
    for (int i = 0; i < 2; i++) {
        const BodyOptions slab = box(XYZ(-1e300, -1e300, -5), XYZ(thicknesses[i], 1e300, 99));
        g_auto(Voxels) periodic = checked(PERIODIC, slab);
        assert_near(cut_at(&periodic, CELL(15, 0, 0))->fraction[XP_YM], 0.5, 0);
        g_auto(Voxels) closed = checked(CLOSED, slab);
        assert_false(cut_at(&closed, CELL(15, 4, 4))->body[XP]);
    }
}

TEST(a_wrapped_body_is_the_same_body_moved)
{
    g_autoptr(StlFacets) faces = ball();
    BodyOptions bodies[] = {sphere(XYZ(8.1, 7.7, 8.3), 5), body_from_faces(faces)};
    const int shift[3] = {7, -8, 16 * 5 + 9};
    for (int k = 0; k < 4; k++) {
        BodyOptions body = bodies[k / 2];
        body.invert = k % 2;
        g_auto(Voxels) inside = checked(PERIODIC, body);
        body.wrap = true;
        for (int axis = 0; axis < 3; axis++) {
            body.center[axis] += shift[axis];
            body.translate[axis] += shift[axis];
        }
        g_auto(Voxels) moved = checked(PERIODIC, body);
        assert_int_equal(solid_count(&moved), solid_count(&inside));
        assert_int_equal(moved.cuts->len, inside.cuts->len);
        for (guint i = 0; i < inside.cuts->len; i++) {
            const CutCell *cut = &g_array_index(inside.cuts, CutCell, i);
            int cell[3];
            for (int axis = 0; axis < 3; axis++)
                cell[axis] = (cut->cell[axis] + shift[axis] + 16) % 16;
            for (int link = 0; link < LINKS; link++)
                assert_near(cut_at(&moved, cell)->fraction[link], cut->fraction[link], 1e-6);
        }
    }
}

TEST(a_wrapped_body_may_be_longer_than_the_period)
{
    BodyOptions pipe = cylinder(XYZ(-20.3, 8, 8), XYZ(30.4, 8, 8), 6.3);
    pipe.invert = pipe.wrap = true;
    g_auto(Voxels) longer = checked(CLOSED, pipe);
    assert_endless(PERIODIC, pipe, &longer);
    assert_endless((Space){.cells = {1, 16, 16}, .periodic = {true}}, pipe, &longer);
}

static void assert_part_of(const Voxels *whole, const Scene *scene, const Box *part)
{
    g_auto(Voxels) voxels = {0};
    assert_succeeds(voxels_build(scene, part, &voxels));
    for (int i = 0, cell[3]; i < (int)box_volume(part); i++) {
        box_cell(part, i, cell);
        assert_int_equal(voxels.body[i], whole->body[box_index(&whole->box, cell)]);
        assert_memory_equal(cut_at(&voxels, cell), cut_at(whole, cell), sizeof(CutCell));
    }
}

TEST(any_box_and_any_thread_count_give_the_same_bits)
{
    const int threads = omp_get_max_threads();
    g_autoptr(StlFacets) faces = ball();
    add_quad(faces, (double[4][3]){{0, 0, 1}, {20, 0, 3}, {20, 9, 17}, {0, 9, 15}});
    BodyOptions bodies[] = {body_from_faces(faces), cylinder(XYZ(-9, 1, 2), XYZ(50, 30, 19), 0.4),
                            box(XYZ(40, -2, 30), XYZ(50, 3.5, 30.3)), sphere(XYZ(20, 22, 19), 29)};
    bodies[0].translate[1] = -5;
    bodies[3].invert = true;
    for (int i = 0; i < 4; i++) {
        const Space space = {.cells = {47, 45, 37}, .periodic = {i > 0, i > 1, i > 1}};
        for (size_t k = 0; k < G_N_ELEMENTS(bodies); k++)
            bodies[k].wrap = i % 2;
        omp_set_num_threads(3);
        g_auto(Voxels) whole = voxelise(space, bodies, G_N_ELEMENTS(bodies));
        assert_links_agree(space, &whole);
        omp_set_num_threads(1);
        g_auto(Scene) scene = {0};
        assert_succeeds(load(space, bodies, G_N_ELEMENTS(bodies), &scene));
        assert_part_of(&whole, &scene, &whole.box);
        for (int corner = 0; corner < 8; corner++) {
            const int cut[3] = {1, 20, 36};
            Box part = whole.box;
            for (int axis = 0; axis < 3; axis++) {
                const bool upper = corner >> axis & 1;
                part.first[axis] = upper ? cut[axis] : 0;
                part.cells[axis] = upper ? space.cells[axis] - cut[axis] : cut[axis];
            }
            assert_part_of(&whole, &scene, &part);
        }
    }
    omp_set_num_threads(threads);
}

TEST(a_small_box_of_a_vast_domain_costs_little)
{
    BodyOptions body = sphere(XYZ(5e5, 5e5, 5e5), 1e5 + 0.25);
    g_auto(Scene) scene = {0};
    assert_succeeds(load((Space){.cells = {1000000, 1000000, 1000000}}, &body, 1, &scene));
    g_auto(Voxels) voxels = {0};
    assert_succeeds(
        voxels_build(&scene, &(Box){{599996, 499998, 499998}, {8, 4, 4}, {1, 1, 1}}, &voxels));
    assert_int_equal(solid_count(&voxels), 64);
    assert_near(cut_at(&voxels, CELL(600000, 500000, 500000))->fraction[XM], 0.2500025, 1e-7);
}

TEST(a_bad_body_is_refused_by_its_setting)
{
    assert_refused(CLOSED, box(XYZ(1, 2, 3), XYZ(4, 2, 6)), "geometry.[0].max", "along y");
    assert_refused(CLOSED, cylinder(XYZ(1, 2, 3), XYZ(1, 2, 3), 1), "geometry.[0].to", "from");
    assert_refused(CLOSED, sphere(XYZ(8, 8, 8), 0), "geometry.[0].radius", "more than 0");
    assert_refused(CLOSED, sphere(XYZ(8, 8, 8), 1e300), "geometry.[0]", "1e9 cells");
    assert_refused(PERIODIC, sphere(XYZ(30, 8, 8), 2), "geometry.[0]",
                   "outside the domain: it spans [28, 6, 6] to [32, 10, 10], and the domain");
    BodyOptions body = sphere(XYZ(8, 8, 8), 1e6);
    body.wrap = true;
    assert_refused(PERIODIC, body, "geometry.[0]", "wraps");

    g_autoptr(StlFacets) faces = add_box(stl_facets_new(), XYZ(4, 4, 4), XYZ(8, 8, 8));
    body = body_from_faces(g_array_set_size(faces, 2));
    body.invert = true;
    assert_refused(CLOSED, body, "geometry.[0].invert", "no inside");

    g_auto(Scene) scene = {0};
    g_autoptr(Error) error = load(CLOSED, &body, SCENE_MAX_BODIES + 1, &scene);
    assert_string_equal(error ? error->setting : "", "geometry");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(caps_in_the_faces_of_the_domain_are_no_walls),
        cmocka_unit_test(a_sheet_in_a_face_is_no_wall),
        cmocka_unit_test(a_clipped_solid_is_a_wall_across_a_periodic_face),
        cmocka_unit_test(a_wrapped_body_is_the_same_body_moved),
        cmocka_unit_test(a_wrapped_body_may_be_longer_than_the_period),
        cmocka_unit_test(any_box_and_any_thread_count_give_the_same_bits),
        cmocka_unit_test(a_small_box_of_a_vast_domain_costs_little),
        cmocka_unit_test(a_bad_body_is_refused_by_its_setting),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
