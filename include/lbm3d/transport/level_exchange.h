/* The scalars between a refined block and its parent.
 *
 * The child's margin holds the values of the parent's cells through the child's two steps. The
 * child works out what passes the interface, and the parent then gives up exactly that. The
 * parent's covered cells hold NaN. */
#pragma once

#include "lbm3d/transport/scalar_transport.h"

/* Collective, with a result of this rank's own. Plans the exchange of two blocks that have their
 * borders. */
Error *level_exchange_create(const ScalarTransport *parent, ScalarTransport *child);

/* Frees the memory of an exchange. A zeroed one is allowed. */
void level_exchange_destroy(LevelExchange *exchange);

/* Collective. Queues the parent's loss of what the child has gained in its last two steps. */
void level_exchange_reflux(const ScalarTransport *parent, ScalarTransport *child, Stream stream);

/* Collective. Queues the copying of the parent's present values into the child's margin. */
void level_exchange_fill_margin(const ScalarTransport *parent, ScalarTransport *child,
                                Stream stream);
