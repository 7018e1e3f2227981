/* Linked into a build with the sanitizers, through MPI's profiling interface. Open MPI never frees
 * much of what it allocates as it starts and ends. To recognise those blocks by their stacks would
 * take slow unwinding at every allocation, so the leak check is told to ignore them. */
#include <dlfcn.h>
#include <mpi.h>
#include <sanitizer/lsan_interface.h>

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    __lsan_disable();
    const int status = PMPI_Init_thread(argc, argv, required, provided);
    __lsan_enable();
    return status;
}

int MPI_Finalize(void)
{
    __lsan_disable();
    const int status = PMPI_Finalize();
    __lsan_enable();
    return status;
}

/* Keeps Open MPI's plug-ins loaded, so that leaks.supp can name what their own threads lose. */
int dlclose(void *library)
{
    (void)library;
    return 0;
}
