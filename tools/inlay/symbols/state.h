/* SPDX-License-Identifier: GPL-2.0-only */
/* The inside of struct symbols, for the files that implement symbols.h. */
#ifndef INLAY_SYMBOLS_STATE_H
#define INLAY_SYMBOLS_STATE_H

#include "symbols/candidates.h"
#include "util/containers/ordered_map.h"

struct symbols {
	struct kernel kernel;
	struct arena arena;

	/* All that was asked so far, or was stored. */
	struct ordered_map sites; /* site_ref: site_candidates */
	struct ordered_map funcs; /* func_ref: func_candidates */
	struct ordered_map answers; /* symbol, and func or other: answer */
	struct map generated; /* function: place */
	struct map printed_fits; /* object: how well printed.c has found it to fit */

	/* What came from the recording. No file is opened for a module that has stored symbols. */
	const struct symbol **stored;
	size_t nr_stored;
	struct map stored_modules; /* by name; NULL stands for vmlinux */
};

/* Whether @symbol lies in a module that has turned out to be of another build. */
static inline bool symbols_is_stale(const struct symbols *symbols, const struct symbol *symbol)
{
	return kernel_is_stale(&symbols->kernel, code_symbol_of(symbol)->object);
}

static inline bool symbols_has_stored(const struct symbols *symbols, const char *module)
{
	return map_get(&symbols->stored_modules, map_key(module), 0);
}

#endif
