/* Checks single values against their settings, and converts them for the case's options. */
#pragma once

#include "node.h"
#include "settings.h"

/* Checks a value that is not a group, and stores it at `target`. The node owns any string or array
 * stored, and is left in its standard spelling. An error names no place or setting. */
Error *value_store(const Setting *setting, Node *node, void *target);

/* Returns the error for a value that a setting does not take, which says what it does take. */
Error *value_refuse(const Setting *setting, const Node *node);

/* Returns the path that a string node names, as seen from the working folder; the caller frees it.
 * A path in a file counts from that file's folder. If a recorded case has been moved away from what
 * it names, the path counts from where the case was written. */
char *value_resolve_path(const Node *item);
