/* SPDX-License-Identifier: GPL-2.0-only */
/* Decides whether a trace's call sites are taken from its return addresses, or inferred. */
#ifndef INLAY_SESSION_CALL_SITES_H
#define INLAY_SESSION_CALL_SITES_H

#include "symbols/symbols.h"
#include "trace/info.h"

/* Returns 1 to infer them, or 0; or reports and fails if the trace lacks the @wanted kind. */
int call_sites_choose(enum call_sites wanted, const struct trace_info *info,
		      struct symbols *symbols);

#endif
