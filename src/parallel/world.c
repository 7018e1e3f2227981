#include "lbm3d/parallel/world.h"

#include <string.h>

/* Defaults for Open MPI; the user's own settings win. */
static void prepare_environment(void)
{
    /* This MPI-IO component overflows a buffer on paths of 245 characters or more. */
    g_setenv("OMPI_MCA_sharedfp", "^lockedfile", FALSE);
    /* Without a launcher there is no need for a helper daemon or a search for networks. */
    if (!g_getenv("PMIX_RANK") && !g_getenv("PMI_RANK") && !g_getenv("OMPI_COMM_WORLD_SIZE")) {
        g_setenv("OMPI_MCA_ess_singleton_isolated", "1", FALSE);
        g_setenv("OMPI_MCA_pml", "ob1", FALSE);
        g_setenv("OMPI_MCA_btl", "self", FALSE);
        /* Such runs would all share one session folder, and remove it under one another. */
        g_autofree char *session =
            g_strdup_printf("%s/ompi.lbm3d.%08x", g_get_tmp_dir(), g_random_int());
        g_setenv("OMPI_MCA_orte_top_session_dir", session, FALSE);
    }
}

World world_start(void)
{
    prepare_environment();
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    World world = {.comm = MPI_COMM_WORLD};
    MPI_Comm_rank(world.comm, &world.rank);
    MPI_Comm_size(world.comm, &world.size);
    return world;
}

void world_finish(void)
{
    MPI_Finalize();
}

/* Gives every rank the string of rank `from`, which may be NULL. */
static void share_string(const World *world, int from, char **string)
{
    int bytes = *string ? (int)strlen(*string) + 1 : 0;
    MPI_Bcast(&bytes, 1, MPI_INT, from, world->comm);
    if (world->rank != from)
        *string = g_malloc((size_t)bytes);
    MPI_Bcast(*string, bytes, MPI_CHAR, from, world->comm);
}

Error *world_agree(const World *world, Error *own)
{
    int first = own ? world->rank : world->size;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, world->comm);
    if (first == world->size)
        return NULL;

    Error *error = own;
    if (!own || world->rank != first) {
        error_free(own);
        error = g_new0(Error, 1);
    }
    MPI_Bcast(&error->status, sizeof error->status, MPI_BYTE, first, world->comm);
    share_string(world, first, &error->where);
    share_string(world, first, &error->setting);
    share_string(world, first, &error->message);
    return error;
}

void world_max(const World *world, double *values, int count)
{
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_MAX, world->comm);
}

/* In the order of the ranks, which MPI's own sum does not promise. */
void world_merge_tally(const World *world, Tally *tally)
{
    g_autofree Tally *all = g_new(Tally, world->size);
    MPI_Allgather(tally, sizeof *tally, MPI_BYTE, all, sizeof *tally, MPI_BYTE, world->comm);
    *tally = (Tally){0};
    for (int rank = 0; rank < world->size; rank++)
        tally_merge(tally, &all[rank]);
}
