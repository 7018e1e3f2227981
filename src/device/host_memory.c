#include "host_memory.h"

#include <glib.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>

static char *read_or_empty(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* The number after `label` in a file; infinite if there is none, as for a limit of "max". */
static double read_limit(const char *folder, const char *name, const char *label)
{
    g_autofree char *text = read_or_empty(folder, name);
    const char *found = strstr(text, label);
    const double limit = found ? g_ascii_strtod(found + strlen(label), NULL) : 0;
    return limit > 0 ? limit : INFINITY;
}

/* The tightest limit on the group or any group above it. */
static double group_limit(const char *root, const char *mount, const char *group, const char *name)
{
    g_autofree char *folder = g_build_filename(root, mount, group, NULL);
    double limit = INFINITY;
    for (char *slash = strchr(folder, '\0'); slash && strstr(folder, mount);
         slash = strrchr(folder, '/')) {
        *slash = '\0';
        limit = fmin(limit, read_limit(folder, name, ""));
    }
    return limit;
}

/* What a limit of this process leaves, beyond the use that its status gives under `label`. */
static double room_below(const char *root, int resource, const char *label)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    const double used = 1024 * read_limit(root, "proc/self/status", label);
    return fmax((double)limit.rlim_cur - (isinf(used) ? 0 : used), 0);
}

double host_free_bytes(const char *root, int sharers)
{
    double bytes = 1024 * read_limit(root, "proc/meminfo", "MemAvailable:");

    g_autofree char *groups = read_or_empty(root, "proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(groups, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) part = g_strsplit(*line, ":", 3); /* number:controller:group */
        if (g_strv_length(part) < 3)
            continue;
        if (g_str_equal(part[1], ""))
            bytes = fmin(bytes, group_limit(root, "sys/fs/cgroup", part[2], "memory.max"));
        if (g_str_equal(part[1], "memory"))
            bytes = fmin(
                bytes, group_limit(root, "sys/fs/cgroup/memory", part[2], "memory.limit_in_bytes"));
    }

    return fmin(bytes / sharers, fmin(room_below(root, RLIMIT_AS, "VmSize:"),
                                      room_below(root, RLIMIT_DATA, "VmData:")));
}
