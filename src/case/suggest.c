/* Guessing which setting a wrong name was meant to be. */
#include "node.h"
#include "settings.h"

#include <string.h>

enum { LONGEST_NAME = 40 };

/* The Damerau-Levenshtein distance: how many insertions, deletions, changes and swaps of letters
 * turn one name into the other. */
static int edit_distance(const char *a, const char *b)
{
    const int rows = (int)strnlen(a, LONGEST_NAME), columns = (int)strnlen(b, LONGEST_NAME);
    int d[LONGEST_NAME + 1][LONGEST_NAME + 1] = {0};
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            d[i][j] = i + j;
            if (i > 0 && j > 0)
                d[i][j] = MIN(d[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                              MIN(d[i - 1][j], d[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                d[i][j] = MIN(d[i][j], d[i - 2][j - 2] + 1);
        }
    return d[rows][columns];
}

typedef struct {
    const char *name, *group_key; /* as written */
    double best_distance;
    char *best_key;
} Search;

/* The edit distance, except that leaving off a name's last words counts as one error. */
static double typing_errors(const char *typed, const char *name)
{
    return g_str_has_prefix(name, typed) && name[strlen(typed)] == '_' ? 1
                                                                       : edit_distance(typed, name);
}

/* Looks for the nearest name in a group and those below it. A name from another group than the one
 * written counts a little more than one further error. */
static void search_group(Search *search, const Setting *group, const char *group_key)
{
    for (const Setting *member = group->members; member && member->name; member++) {
        g_autofree char *key = key_join(group_key, member->name);
        const double distance = typing_errors(search->name, member->name) +
                                (g_str_equal(group_key, search->group_key) ? 0 : 1.1);
        if (distance < search->best_distance) {
            search->best_distance = distance;
            g_free(search->best_key);
            search->best_key = g_strdup(key);
        }
        /* Only the table or the list's element that was written is searched. */
        if (member->type == SETTING_WAVEFORM && !g_str_equal(search->group_key, key))
            continue;
        if (member->type != SETTING_LIST)
            search_group(search, member, key);
        else if (g_str_has_prefix(search->group_key, key))
            search_group(search, member, search->group_key);
    }
}

Error *settings_unknown(const Setting *group, const char *group_key, const char *name)
{
    g_autofree char *key = key_join(group_key, name);
    g_autofree char *lower_case = g_ascii_strdown(name, -1);
    if (g_str_has_prefix(group_key, "openings.") && g_str_equal(lower_case, "velocity"))
        return error_in_setting(key, "unknown setting; give inflow, the volume per time");
    Search search = {lower_case, group_key, .best_distance = 1.2 + (double)strlen(name) / 5};
    search_group(&search, settings_root(), "");
    g_autofree char *meant = search.best_key;
    if (meant)
        return error_in_setting(key, "unknown setting; did you mean %s?", meant);

    g_autoptr(GString) known = g_string_new(NULL);
    for (const Setting *member = group->members; member && member->name; member++)
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", member->name);
    return error_in_setting(key, "unknown setting; %s has %s", *group_key ? group_key : "a case",
                            known->len ? known->str : "no members");
}
