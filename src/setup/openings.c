#include "lbm3d/setup/openings.h"
#include "lbm3d/setup/faces.h"

Error *opening_error(int index, const char *member, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *key =
        g_strdup_printf("openings.[%d]%s%s", index, member ? "." : "", member ? member : "");
    return error_in_setting(key, "%s", message);
}

static Error *check_settings(const OpeningOptions *options, int index)
{
    const CapOptions *cap = &options->cap;
    if (cap->has_at + (cap->solid != NULL) + (cap->file != NULL) != 1)
        return opening_error(
            index, NULL,
            "give one of at, solid and file, to say where it lies; --check lists a mesh's rims");
    if (options->has_resistance && options->has_windkessel)
        return opening_error(index, "windkessel", "conflicts with resistance; remove one of them");
    if (options->has_inflow && (options->has_resistance || options->has_windkessel))
        return opening_error(
            index, options->has_resistance ? "resistance" : "windkessel",
            "is for an outlet, and this opening has an inflow; remove one of them");
    if (options->has_profile && !options->has_inflow)
        return opening_error(index, "profile",
                             "applies only to an inflow; give inflow, or remove it");
    return NULL;
}

static Error *read_opening(const OpeningOptions *options, int index, Opening *opening)
{
    *opening =
        (Opening){options, OPENING_OUTLET, .proximal = options->resistance + options->windkessel[0],
                  .compliance = options->windkessel[1], .distal = options->windkessel[2]};
    TRY(check_settings(options, index));
    g_autofree char *key =
        g_strdup_printf("openings.[%d].%s", index, options->has_inflow ? "inflow" : "pressure");
    TRY(waveform_open(options->has_inflow ? &options->inflow : &options->pressure, key,
                      &opening->waveform));
    double first = 0;
    if (!waveform_varies(opening->waveform))
        TRY(waveform_value(opening->waveform, 0, &first));
    if (options->has_inflow)
        opening->kind =
            waveform_varies(opening->waveform) || first != 0 ? OPENING_INLET : OPENING_SHUT;
    return NULL;
}

/* Faces, openings and sections all write flow_<name>.csv, and some file systems ignore case. */
static Error *check_names(const FlowOptions *options)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int face = 0; face < FACES; face++)
        g_hash_table_add(taken, g_strdup(face_name(face)));
    for (int i = 0; i < options->openings.count + options->sections.count; i++) {
        const int section = i - options->openings.count;
        const char *name = section < 0 ? options->openings.openings[i].name
                                       : options->sections.sections[section].name;
        g_autofree char *key = g_strdup_printf(
            "%s.[%d].name", section < 0 ? "openings" : "sections", section < 0 ? i : section);
        if (!g_hash_table_add(taken, g_utf8_casefold(name, -1)))
            return error_in_setting(
                key, "\"%s\" is also the name of a face or an opening; give each its own", name);
    }
    return NULL;
}

Error *openings_read(const FlowOptions *options, Openings *openings)
{
    const OpeningList *list = &options->openings;
    if (list->count > MAX_OPENINGS)
        return error_in_setting("openings", "has %d entries, and the limit is %d", list->count,
                                MAX_OPENINGS);
    TRY(check_names(options));
    /* The spare entry keeps an empty list from being NULL, to which C may not add its count. */
    *openings = (Openings){.all = g_new0(Opening, list->count + 1), .count = list->count};
    for (int i = 0; i < list->count; i++) {
        TRY(read_opening(&list->openings[i], i, &openings->all[i]));
        openings->inlets += openings->all[i].kind == OPENING_INLET;
        openings->outlets += openings->all[i].kind == OPENING_OUTLET;
    }
    if (openings_are_open(openings) && options->refine.count)
        return error_in_setting(
            "openings", "do not work with refine%s; remove one of the two",
            options->tunnel.given ? ", which a tunnel has unless domain.spacing is given" : "");
    if (openings_are_open(openings) && options->pressure_step.every_steps)
        return error_in_setting("pressure_step.every_steps",
                                "does not work with openings; set it to 0");
    return NULL;
}

void openings_clear(Openings *openings)
{
    for (int i = 0; i < openings->count; i++) {
        g_clear_pointer(&openings->all[i].waveform, waveform_free);
        cap_clear(&openings->all[i].cap);
    }
    g_free(openings->all);
    g_clear_pointer(&openings->spare_rims, g_array_unref);
}
