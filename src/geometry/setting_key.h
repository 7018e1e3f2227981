#pragma once

#include <glib.h>

typedef struct {
    char text[48];
} SettingKey;

/* Returns the key of a setting of body `index`, as in "geometry.[2].file". `member` is empty, or
 * starts with a dot. */
static inline SettingKey key_of(int index, const char *member)
{
    SettingKey key;
    g_snprintf(key.text, sizeof key.text, "geometry.[%d]%s", index, member);
    return key;
}
