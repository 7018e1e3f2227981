/* How a box is laid out in memory, and cut into tiles. */
#include "testing.h"

#include "lbm3d/device/open.h"
#include "lbm3d/lbm/lattice.h"

static double bytes_per_cell(const int cells[3], bool periodic)
{
    const LayoutOptions split = {
        {cells[0], cells[1], cells[2]}, {periodic, periodic, periodic}, .ranks = {1, 1, 1}};
    const LatticeOptions options = {.layout = layout_create(&(World){.size = 1}, &split)};
    return lattice_bytes(&options) / box_volume(&options.layout.whole);
}

TEST(a_large_box_takes_under_90_bytes_a_cell)
{
    assert_near(bytes_per_cell((int[]){512, 512, 512}, true), 80, 0.1);
    assert_near(bytes_per_cell((int[]){512, 512, 512}, false), 85.7, 0.1);
}

TEST(a_thin_box_does_not_pay_for_its_shape)
{
    const int shapes[][3] = {{1, 1, 50000000}, {1, 50000000, 1}, {1, 4096, 4096}, {4096, 4096, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        assert_near(bytes_per_cell(shapes[i], true), 80, 1);
}

TEST(rows_are_aligned_and_ghosts_are_inside_the_buffer)
{
    Device device;
    assert_succeeds(device_open(DEVICE_CPU, (NodeShare){0, 1, 1}, &device));
    const FieldShape shape = {.cells = {31, 3, 2}, .components = 2, .precision = PRECISION_FP64};
    g_auto(Field) field = {0};
    assert_succeeds(field_create(&device, &shape, &field));
    const FieldView *view = &field.view;
    const double *data = view->data, *start = field.buffer.data;
    assert_int_equal(
        (uintptr_t)(data + view_offset(view, (Cell){{0, 2, 1}}) + view->component_stride) % 128, 0);
    assert_true(data + view_offset(view, (Cell){{-1, -1, -1}}) >= start);
    assert_true(data + view_offset(view, (Cell){{31, 3, 2}}) + view->component_stride <
                start + (size_t)field_bytes(&shape) / sizeof *start);
}

TEST(tiles_fit_the_shared_memory_and_the_grid)
{
    const StepKernel steps[] = {{128, 5, 1, 1, 32, 116480, NULL, true},
                                {64, 5, 1, 2, 32, 59136, NULL, false}};
    const BulkKernels table = {.steps = steps, .step_count = 2};
    const Device hopper = {.processors = 132, .shared_bytes = 232448};
    const Device turing = {.processors = 40, .shared_bytes = 65536};
    const FieldShape large = {.cells = {512, 512, 512}, .wraps = {true}},
                     small = {.cells = {64, 64, 64}}, odd = {.cells = {511, 512, 512}},
                     odd_and_periodic = {.cells = {511, 512, 512}, .wraps = {true}},
                     thin = {.cells = {128, 1, 9000000}};
    assert_ptr_equal(tiling_choose(&hopper, &table, &large, false).kernel, &steps[0]);
    assert_ptr_equal(tiling_choose(&hopper, &table, &large, true).kernel, &steps[1]);
    assert_ptr_equal(tiling_choose(&turing, &table, &large, false).kernel, &steps[1]);
    assert_ptr_equal(tiling_choose(&hopper, &table, &small, false).kernel, &steps[1]);
    assert_ptr_equal(tiling_choose(&hopper, &table, &odd, false).kernel, &steps[0]);
    assert_ptr_equal(tiling_choose(&hopper, &table, &odd_and_periodic, false).kernel, &steps[1]);
    assert_true(pieces(9000000, tiling_choose(&hopper, &table, &thin, false).depth) <= 65535);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_box_takes_under_90_bytes_a_cell),
        cmocka_unit_test(a_thin_box_does_not_pay_for_its_shape),
        cmocka_unit_test(rows_are_aligned_and_ghosts_are_inside_the_buffer),
        cmocka_unit_test(tiles_fit_the_shared_memory_and_the_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
