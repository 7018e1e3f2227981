/* How two recorded cases differ. */
#pragma once

#include <glib.h>

typedef enum {
    EFFECT_ON_SCHEDULE, /* on how many ranks the run goes, and when it checkpoints or pauses */
    EFFECT_ON_LENGTH,   /* how far it goes */
    EFFECT_ON_OUTPUT,   /* what is measured and written, or only how the run began */
    EFFECT_ON_FLOW,     /* the flow from here on */
} SettingEffect;

typedef struct {
    SettingEffect effect;
    char *description; /* "fluid.viscosity was 0.01 and is now 0.1" */
} SettingChange;

/* Compares two texts of case_text, and returns an array of SettingChange that the caller frees. A
 * setting that both leave to its default is no change, even if the defaults differ. Nor is a path,
 * since the geometry's checksum stands for a file. NULL if `earlier` is NULL or cannot be read. */
GArray *case_changes(const char *earlier, const char *later);
