#include "meshes.h"

#include <sys/stat.h>

static const Space SPACE = {.cells = {8, 8, 8}};
static const char *const FILE_KEY = "geometry.[0].file";

static StlFacets *cube(void)
{
    return add_box(stl_facets_new(), XYZ(1.25, 1.25, 1.25), XYZ(6.5, 6.5, 6.5));
}

static GString *ascii_cube(void)
{
    g_autoptr(StlFacets) faces = cube();
    GString *text = g_string_new("solid cube\n");
    for (guint i = 0; i < faces->len; i++) {
        g_string_append(text, " facet normal 0 0 0\n  outer loop\n");
        for (int k = 0; k < 3; k++) {
            const float *x = g_array_index(faces, StlFacet, i).corner[k];
            g_string_append_printf(text, "   vertex %.2e %.2e %.2e\n", x[0], x[1], x[2]);
        }
        g_string_append(text, "  endloop\n endfacet\n");
    }
    return g_string_append(text, "endsolid cube\n");
}

static GString *binary_cube(const char *title)
{
    g_autoptr(StlFacets) faces = cube();
    return binary_stl(faces, title);
}

static void assert_is_the_cube(const GString *bytes)
{
    BodyOptions box = {.type = BODY_BOX, .min = {1.25, 1.25, 1.25}, .max = {6.5, 6.5, 6.5}};
    BodyOptions mesh = body_from_bytes(bytes->str, bytes->len);
    g_auto(Voxels) expected = voxelise(SPACE, &box, 1);
    g_auto(Voxels) read = voxelise(SPACE, &mesh, 1);
    assert_int_equal(solid_count(&read), 125);
    assert_same_voxels(&read, &expected, 0);
}

TEST(every_spelling_of_ascii_gives_the_same_cube)
{
    static const char *const edits[][2] = {
        {"\n", "\r\n"},
        {"\n", "\r"},
        {" ", "\t"},
        {"solid cube\n facet", "\xEF\xBB\xBFsolid cube\n facet"},
        {"solid cube\n facet", "\n\n  solid\n facet"},
        {"cube", "W\xC3\xBCrfel \xE4 facet normal vertex 1 endsolid"},
        {"endsolid cube\n", "endsolid"},
        {"endsolid cube\n", "endsolid\x1A\n\xFF\xFE stray"},
        {"endfacet\n facet", "endfacet\nendsolid a\nsolid b\n facet"},
        {"endfacet\n facet", "endfacet\nendsolid asolid b\n facet"},
        {"normal 0 0 0", "normal nan -1.#IND00 -NaN(ind)"},
        {" normal 0 0 0", ""},
        {"e+00", "D+00"},
        {"6.50e+00", "+.065+002"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(GString) text = ascii_cube();
        assert_true(g_string_replace(text, edits[i][0], edits[i][1], 0) > 0);
        assert_is_the_cube(text);
        assert_is_the_cube(g_string_ascii_up(text));
        assert_is_the_cube(g_string_append_len(text, "\0\0\0", 3));
    }
}

TEST(every_binary_header_and_tail_gives_the_same_cube)
{
    static const char *const titles[] = {"", "solid cube", "solid\nfacet vertex", "COLOR=\xFF\x80"};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++) {
        g_autoptr(GString) bytes = binary_cube(titles[i]);
        assert_is_the_cube(bytes);
        assert_is_the_cube(g_string_append(bytes, "\r\nendsolid\n"));
    }
}

TEST(a_file_cut_anywhere_is_refused)
{
    g_autoptr(GString) text = ascii_cube();
    for (size_t size = 1; size < text->len - strlen(" cube\n"); size++)
        assert_refused(SPACE, body_from_bytes(text->str, size), FILE_KEY, "truncated");
    g_autoptr(GString) bytes = binary_cube("solid cube");
    for (size_t size = 1; size < bytes->len; size++)
        assert_refused(SPACE, body_from_bytes(bytes->str, size), FILE_KEY, "truncated");
}

TEST(damaged_text_is_refused_with_its_line)
{
    static const char *const edits[][3] = {
        {"6.50e+00", "nan", "mesh.stl, line 5: found 'nan'"},
        {"6.50e+00", "1e999", "line 5: found '1e999'"},
        {"6.50e+00", "6,5", "line 5: found '6,5'"},
        {"  endloop\n", "vertex 0 0 0\r\nendloop\n", "line 7: found 'vertex' where endloop"},
        {"solid cube", "v 0 0 0", "not an STL"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(GString) text = ascii_cube();
        g_string_replace(text, edits[i][0], edits[i][1], 1);
        assert_refused(SPACE, body_from_bytes(text->str, text->len), FILE_KEY, edits[i][2]);
    }
    assert_refused(SPACE, body_from_bytes("solid\nendsolid\n", 15), FILE_KEY, "no triangles");
    assert_refused(SPACE, body_from_bytes("\xFF\xFEs\0o\0l\0i\0d\0", 12), FILE_KEY, "UTF-16");
}

TEST(a_damaged_binary_is_refused_with_its_cause)
{
    g_autoptr(GString) bytes = binary_cube("solid cube");
    g_string_overwrite_len(bytes, 84 + 2 * 50 + 16, (const char *)&(float){INFINITY}, 4);
    assert_refused(SPACE, body_from_bytes(bytes->str, bytes->len), FILE_KEY, "triangle 3");
    g_string_overwrite(bytes, 80, "\xFF\xFF\xFF\xFF");
    assert_refused(SPACE, body_from_bytes(bytes->str, bytes->len), FILE_KEY,
                   "declares 4294967295 triangles but has room for only 12");
    g_string_overwrite_len(bytes, 80, "\0\0\0\0", 4);
    assert_refused(SPACE, body_from_bytes(bytes->str, 84), FILE_KEY, "no triangles");
}

TEST(what_is_not_a_file_is_refused)
{
    BodyOptions body = body_from_bytes("", 0);
    assert_refused(SPACE, body, FILE_KEY, "is empty");
    assert_int_equal(g_remove(MESH_FILE), 0);
    assert_refused(SPACE, body, FILE_KEY, "cannot read mesh.stl");
    assert_int_equal(mkfifo(MESH_FILE, 0600), 0);
    assert_refused(SPACE, body, FILE_KEY, "a pipe");
    assert_int_equal(g_remove(MESH_FILE), 0);
    body.file = ".";
    assert_refused(SPACE, body, FILE_KEY, "a folder");
}

TEST(a_mesh_in_other_units_is_refused_with_both_boxes)
{
    g_autoptr(StlFacets) faces = add_box(stl_facets_new(), XYZ(1, 1, 1), XYZ(5, 5, 5));
    BodyOptions body = body_from_faces(faces);
    body.scale = 1000;
    assert_refused(
        SPACE, body, "geometry.[0]",
        "[1000, 1000, 1000] to [5000, 5000, 5000], and the domain [0, 0, 0] to [8, 8, 8]");
    static const struct {
        double scale, shift;
        const char *cause;
    } cases[] = {
        {1000, -996, "20 times the size"},
        {10, -20, "no surface within"},
        {0.001, 0, "smaller than a cell"},
        {1e30, -3e30, "1e9 cells"},
        {1e308, 0, "scale"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        body.scale = cases[i].scale;
        body.translate[0] = body.translate[1] = body.translate[2] = cases[i].shift;
        assert_refused(SPACE, body, "geometry.[0]", cases[i].cause);
    }
}

TEST(a_mesh_is_scaled_then_turned_about_x_y_and_z_then_moved)
{
    g_autoptr(StlFacets) faces = add_box(stl_facets_new(), XYZ(0, 0, 0), XYZ(1, 2, 3));
    BodyOptions mesh = body_from_faces(faces);
    mesh.scale = 2;
    memcpy(mesh.rotate, XYZ(90, 90, 180), sizeof mesh.rotate);
    memcpy(mesh.translate, XYZ(5, 1, 3), sizeof mesh.translate);
    BodyOptions box = {.type = BODY_BOX, .min = {1, 1, 1}, .max = {5, 7, 3}};
    g_auto(Voxels) placed = voxelise(SPACE, &mesh, 1);
    g_auto(Voxels) expected = voxelise(SPACE, &box, 1);
    assert_same_voxels(&placed, &expected, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_ascii_gives_the_same_cube),
        cmocka_unit_test(every_binary_header_and_tail_gives_the_same_cube),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(damaged_text_is_refused_with_its_line),
        cmocka_unit_test(a_damaged_binary_is_refused_with_its_cause),
        cmocka_unit_test(what_is_not_a_file_is_refused),
        cmocka_unit_test(a_mesh_in_other_units_is_refused_with_both_boxes),
        cmocka_unit_test(a_mesh_is_scaled_then_turned_about_x_y_and_z_then_moved),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
