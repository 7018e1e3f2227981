#include "testing.h"

#include "lbm3d/base/box.h"

static const Box STRIDED = {.first = {2, 0, 5}, .cells = {7, 3, 4}, .stride = {3, 1, 2}};

TEST(chunks_list_every_cell_once_and_in_order)
{
    for (int max_cells = 1; max_cells < 100; max_cells++) {
        int64_t cell_index = 0;
        for (int64_t index = 0; index < box_chunk_count(&STRIDED, max_cells); index++) {
            const Box chunk = box_chunk(&STRIDED, max_cells, index);
            const int count = (int)box_volume(&chunk);
            assert_in_range(count, 1, max_cells);
            for (int i = 0; i < count; i++) {
                int cell[3], expected[3];
                box_cell(&chunk, i, cell);
                box_cell(&STRIDED, cell_index++, expected);
                assert_memory_equal(cell, expected, sizeof cell);
            }
        }
        assert_int_equal(cell_index, 7 * 3 * 4);
    }
}

TEST(clipping_keeps_the_stride_s_phase)
{
    const Box bounds = {.first = {6, 1, 0}, .cells = {9, 50, 6}, .stride = {1, 1, 1}};
    const Box clipped = box_clip(&STRIDED, &bounds);
    const Box expected = {.first = {8, 1, 5}, .cells = {3, 2, 1}, .stride = {3, 1, 2}};
    assert_memory_equal(&clipped, &expected, sizeof expected);
}

TEST(a_box_clipped_away_has_no_chunks)
{
    const Box bounds = {.first = {3, 0, 0}, .cells = {2, 9, 9}, .stride = {1, 1, 1}};
    const Box clipped = box_clip(&STRIDED, &bounds);
    assert_int_equal(box_chunk_count(&clipped, 10), 0);
}

TEST(thinning_keeps_cells_cubic)
{
    const Box whole = box_whole((int[]){1000, 11, 1}), thinned = box_thin_out(&whole, 100);
    const Box expected = {.cells = {100, 2, 1}, .stride = {10, 10, 10}};
    assert_memory_equal(&thinned, &expected, sizeof expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_list_every_cell_once_and_in_order),
        cmocka_unit_test(clipping_keeps_the_stride_s_phase),
        cmocka_unit_test(a_box_clipped_away_has_no_chunks),
        cmocka_unit_test(thinning_keeps_cells_cubic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
