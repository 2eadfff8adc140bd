/* SPDX-License-Identifier: GPL-2.0-only */
/* inlay catch: waits for slow calls, or reads them from a file, and explains each. */
#ifndef INLAY_SESSION_CATCH_CATCH_H
#define INLAY_SESSION_CATCH_CATCH_H

#include "session/catch/options.h"

/* Reports its errors. */
int catch_command(struct catch_options *options);

#endif
