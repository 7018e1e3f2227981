/* Runs on any number of ranks. With the argument "gpu", on the GPU. */
#include "machine.h"

#include "lbm3d/parallel/gather_scatter.h"

enum { PLACES = 50, COMPONENTS = 3, LINK_COUNT = 400, STRIDE = 64 };
static const double UNTOUCHED = -7;

typedef struct {
    int from_rank, to_rank, source, destination;
    bool local;
} Wire;

/* The same on every rank. Some ranks write to themselves through MPI, and the last places get
 * nothing. */
static void draw_wires(int ranks, Wire wires[LINK_COUNT])
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (Wire *wire = wires; wire < wires + LINK_COUNT; wire++) {
        wire->from_rank = g_rand_int_range(random, 0, ranks);
        wire->to_rank = g_rand_int_range(random, 0, ranks);
        wire->source = g_rand_int_range(random, 0, PLACES);
        wire->destination = g_rand_int_range(random, 0, PLACES - 2);
        wire->local = g_rand_boolean(random) && wire->from_rank == wire->to_rank;
    }
}

/* Of many magnitudes, so that the order of a sum shows. */
static double value_at(int rank, int place, int component)
{
    return sin(1 + rank + 7 * place + 13 * component) * pow(10, place % 9);
}

static double expected_sum(const World *world, const Wire wires[LINK_COUNT], int place,
                           int component)
{
    double sums[2] = {0, 0}; /* remote and local */
    bool touched = false;
    for (int rank = 0; rank < world->size; rank++)
        for (const Wire *wire = wires; wire < wires + LINK_COUNT; wire++)
            if (wire->from_rank == rank && wire->to_rank == world->rank &&
                wire->destination == place) {
                sums[wire->local] += value_at(rank, wire->source, component);
                touched = true;
            }
    return touched ? sums[1] + sums[0] : UNTOUCHED;
}

static void create(const Machine *machine, const Wire wires[LINK_COUNT], GatherScatter *plan)
{
    g_autoptr(GArray) local = g_array_new(FALSE, FALSE, sizeof(GatherEntry));
    g_autoptr(GArray) sends = g_array_new(FALSE, FALSE, sizeof(RemoteItem));
    g_autoptr(GArray) receives = g_array_new(FALSE, FALSE, sizeof(RemoteItem));
    const int rank = machine->world.rank;
    for (const Wire *wire = wires; wire < wires + LINK_COUNT; wire++) {
        if (wire->local && wire->to_rank == rank)
            g_array_append_vals(local, &(GatherEntry){wire->source, wire->destination, false}, 1);
        if (!wire->local && wire->from_rank == rank)
            g_array_append_vals(sends, &(RemoteItem){wire->to_rank, wire->source}, 1);
        if (!wire->local && wire->to_rank == rank)
            g_array_append_vals(receives, &(RemoteItem){wire->from_rank, wire->destination}, 1);
    }
    const GatherScatterOptions options = {
        &machine->world, &machine->device,    PRECISION_FP64, COMPONENTS, local,
        sends,           .receives = receives};
    assert_succeeds(gather_scatter_create(&options, plan));
}

TEST(each_destination_is_the_sum_of_its_sources_in_a_fixed_order)
{
    const Machine *machine = *test_state;
    Wire wires[LINK_COUNT];
    draw_wires(machine->world.size, wires);
    g_auto(GatherScatter) plan = {0};
    create(machine, wires, &plan);

    struct {
        double from[COMPONENTS][STRIDE], to[COMPONENTS][PLACES];
    } host = {0};
    for (int k = 0; k < COMPONENTS; k++)
        for (int place = 0; place < PLACES; place++) {
            host.from[k][place] = value_at(machine->world.rank, place, k);
            host.to[k][place] = UNTOUCHED;
        }
    g_auto(Buffer) buffer = {0};
    assert_succeeds(buffer_create(&machine->device, sizeof host, &buffer));
    assert_succeeds(device_copy(&machine->device, buffer.data, &host, sizeof host));
    const Items from = {buffer.data, STRIDE}, to = {(char *)buffer.data + sizeof host.from, PLACES};
    for (int repeat = 0; repeat < 2; repeat++) {
        gather_scatter_begin(&plan, from, to, NULL);
        gather_scatter_end(&plan, to, NULL);
    }
    assert_succeeds(device_copy(&machine->device, &host, buffer.data, sizeof host));
    for (int k = 0; k < COMPONENTS; k++)
        for (int place = 0; place < PLACES; place++)
            assert_near(host.to[k][place], expected_sum(&machine->world, wires, place, k), 0);
}

int main(int argc, char **argv)
{
    Machine machine;
    if (!machine_open(argc, argv, &machine))
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(each_destination_is_the_sum_of_its_sources_in_a_fixed_order,
                                  &machine),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    world_finish();
    return failures;
}
