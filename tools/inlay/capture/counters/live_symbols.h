/* SPDX-License-Identifier: GPL-2.0-only */
/* Names the running kernel's addresses, also those of modules that are loaded meanwhile. */
#ifndef INLAY_CAPTURE_COUNTERS_LIVE_SYMBOLS_H
#define INLAY_CAPTURE_COUNTERS_LIVE_SYMBOLS_H

#include "trace/info.h"
#include "trace/refs.h"

struct live_symbols;

/*
 * Sets info->stext, which stays 0 if /proc/kallsyms hides the addresses. @info comes from
 * machine_identify(), must outlive the result, and gets the modules that are loaded later.
 */
int live_symbols_new(struct trace_info *info, struct live_symbols **ret);
/* Accepts NULL. */
void live_symbols_free(struct live_symbols *symbols);

/* @time_ns is when @addr was sampled, which must be a short while ago. NULL if out of memory. */
const struct site_ref *live_symbols_site(struct live_symbols *symbols, uint64_t addr,
					 uint64_t time_ns);

#endif
