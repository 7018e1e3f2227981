#include "target.h"
#include "run_case.h"

#include "lbm3d/base/clock.h"
#include "lbm3d/observers/stop_requests.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#ifdef LIBFUZZER
#include <sanitizer/lsan_interface.h>
/* Open MPI's leaks could otherwise be recognised only from whole stacks, which are slow to take. */
#define LEAKING(statement) (__lsan_disable(), (statement), __lsan_enable())
#else
#define LEAKING(statement) (statement)
#endif

enum { MAX_CELLS = 2048 };

static const World *the_world(void)
{
    static World world;
    if (!world.size) {
        LEAKING(world = world_start());
        atexit(world_finish);
    }
    return &world;
}

static char *scratch;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_tree(const char *path)
{
    nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void remove_scratch(void)
{
    remove_tree(scratch);
}

void target_write(const char *name, const void *content, size_t bytes)
{
    if (!scratch) {
        scratch = g_dir_make_tmp("lbm3d-fuzz-XXXXXX", NULL);
        const bool entered = scratch && chdir(scratch) == 0;
        g_assert(entered);
        atexit(remove_scratch);
    }
    FILE *file = fopen(name, "wb");
    const bool written = file && fwrite(content, 1, bytes, file) == bytes && fclose(file) == 0;
    g_assert(written);
}

Status target_run(bool check_only, const char *override, const char *restart)
{
    const char *overrides[] = {override, NULL};
    const RunRequest request = {"case.cfg", overrides,  "out",
                                restart,    DEVICE_CPU, .check_only = check_only};
    remove_tree(request.output);
    g_auto(Job) job = {.request = &request, .started = clock_now(), .world = *the_world()};
    g_auto(Log) log = log_open(true);
    g_autoptr(Error) error = run_case(&job, &log);
    stop_signals_restore();
    g_autofree char *message = error ? error_text(error) : NULL;
    g_assert(!error || *message);
    return error ? error->status : STATUS_OK;
}

bool target_is_quick(void)
{
    g_auto(Case) source = {0};
    Plan plan = {0};
    g_autoptr(Error) error = case_read("case.cfg", NULL, &source);
    if (!error)
        error = plan_domain(&source.options.flow, &plan);
    const bool quick = error || plan_cell_count(&plan) <= MAX_CELLS;
    plan_clear(&plan);
    return quick;
}
