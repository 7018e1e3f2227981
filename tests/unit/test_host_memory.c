#include "testing.h"

#include "host_memory.h"

#include <ftw.h>
#include <stdio.h>

static void put(const char *root, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(root, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

TEST(the_tightest_limit_counts)
{
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    put(root, "proc/meminfo", "MemTotal: 9000 kB\nMemFree: 10 kB\nMemAvailable:   8000 kB\n");
    assert_near(host_free_bytes(root, 1), 8000 * 1024, 0);

    put(root, "proc/self/cgroup", "4:memory:/old\n0::/job/step\n");
    put(root, "sys/fs/cgroup/job/step/memory.max", "max\n");
    put(root, "sys/fs/cgroup/job/memory.max", "5000000\n");
    assert_near(host_free_bytes(root, 1), 5000000, 0);

    put(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "4000000\n");
    assert_near(host_free_bytes(root, 1), 4000000, 0);
    assert_near(host_free_bytes(root, 4), 1000000, 0);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tightest_limit_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
