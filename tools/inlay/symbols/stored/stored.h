/* SPDX-License-Identifier: GPL-2.0-only */
/* The symbols in a recording. Documentation/stored-symbols.rst describes the format. */
#ifndef INLAY_SYMBOLS_STORED_STORED_H
#define INLAY_SYMBOLS_STORED_STORED_H

#include "symbols/symbols.h"

#define STORED_MAGIC "INLAYSYM"
#define STORED_VERSION 1

/* In the order of the file. A record refers only to those before it. */
enum stored_section {
	STORED_STRINGS,
	STORED_FUNCTIONS,
	STORED_SYMBOLS,
	STORED_INLINED,
	STORED_PLACES,
	STORED_SITES,
	STORED_FUNCS,
	STORED_ANSWERS,
	STORED_FIT,
	NR_STORED_SECTIONS,
};

/* Makes @symbols know what the trace stored. Reports. */
int stored_load(struct symbols *symbols, const struct trace_info *info);

#endif
