/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints each spike of a watch as it comes, and at the end what they came to. */
#ifndef INLAY_SESSION_CATCH_PRINTER_H
#define INLAY_SESSION_CATCH_PRINTER_H

#include "session/catch/options.h"
#include "session/catch/spikes.h"

/* Also runs --exec. Of a file, takes only what the options select. Reports its errors. */
int print_spikes(const struct catch_options *options, struct source *source,
		 struct symbols *symbols);

#endif
