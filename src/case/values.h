#pragma once

#include "node.h"
#include "settings.h"

/* Checks a value that is not a group, and stores it at `target`. The node keeps any string, and is
 * left in its standard spelling. An error is not located. */
Error *value_store(const Setting *setting, Node *node, void *target);

/* The error for a value that is not what the setting takes. */
Error *value_refuse(const Setting *setting, const Node *node);

/* The path that a string names, from the working folder; the caller frees it. A path in a file
 * counts from that file's folder. If a recorded case has been moved away from what it names, the
 * path counts from where the case was written. */
char *value_resolve_path(const Node *item);
