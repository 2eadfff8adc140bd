/* SPDX-License-Identifier: GPL-2.0-only */
/* Sites as other profilers print them: without a size, and perhaps without an offset or a module. */
#ifndef INLAY_SYMBOLS_PRINTED_H
#define INLAY_SYMBOLS_PRINTED_H

#include "symbols/symbols.h"

/*
 * Makes a SITE_PRINTED @site fit for symbols_resolve(). Returns 1, or 0 if too little is known or
 * the debug info does not fit it. Fails with -ESTALE once too many sites have not. Ask once for each.
 */
int symbols_complete_site(struct symbols *symbols, const struct site_ref *site, bool interrupted,
			  struct site_ref *ret);

#endif
