/* How ranks share out their GPUs' memory. It runs on any number of ranks, and needs no GPU. */
#include "testing.h"

#include "lbm3d/parallel/world.h"

static const double GPU_BYTES = 6e10;

/* What device_open gives for a GPU. The UUIDs differ only in their last byte. */
static Device open_gpu(int number)
{
    Device device = {.is_gpu = true, .free_bytes = GPU_BYTES, .sharers = 1};
    device.uuid[sizeof device.uuid - 1] = (char)number;
    return device;
}

static void a_rank_with_its_own_gpu_has_all_of_it(void **state)
{
    const World *world = *state;
    Device device = open_gpu(world->rank);
    world_share_gpu(world, &device);
    assert_int_equal(device.sharers, 1);
    assert_near(device.free_bytes, GPU_BYTES, 0);
}

static void ranks_on_one_gpu_have_equal_parts(void **state)
{
    const World *world = *state;
    Device device = open_gpu(world->rank == 1);
    world_share_gpu(world, &device);
    const int sharers = world->rank == 1 ? 1 : MAX(world->size - 1, 1);
    assert_int_equal(device.sharers, sharers);
    assert_near(device.free_bytes, GPU_BYTES / sharers, 0);
}

int main(void)
{
    World world = world_start();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_rank_with_its_own_gpu_has_all_of_it, &world),
        cmocka_unit_test_prestate(ranks_on_one_gpu_have_equal_parts, &world),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    world_finish();
    return failures;
}
