/* SPDX-License-Identifier: GPL-2.0-only */
/* The inside of struct symbols. */
#ifndef INLAY_SYMBOLS_STATE_H
#define INLAY_SYMBOLS_STATE_H

#include "symbols/answers.h"
#include "symbols/candidates.h"
#include "util/containers/ordered_map.h"

struct kept_answer {
	struct question question;
	struct answer answer;
};

struct symbols {
	const struct debuginfo_config *config;
	struct kernel kernel;
	struct addresses addresses;
	struct arena arena;
	struct symbols_cache cache;

	/* All that was asked so far, or was stored. */
	struct ordered_map sites; /* site_ref: site_candidates */
	struct ordered_map funcs; /* func_ref: func_candidates */
	struct ordered_map answers[NR_QUESTION_KINDS]; /* symbol, and func or other: kept_answer */
	struct map generated; /* function: place */

	/* What came from the recording. No file is opened for a module that has stored symbols. */
	const struct symbol **stored;
	size_t nr_stored;
	struct map stored_modules; /* by name; NULL stands for vmlinux */
};

/* Whether @symbol lies in a module that has turned out to be of another build. */
static inline bool symbols_is_stale(const struct symbols *symbols, const struct symbol *symbol)
{
	const struct object *object = code_symbol_of(symbol)->object;

	return object && kernel_is_stale(&symbols->kernel, object);
}

static inline bool symbols_has_stored(const struct symbols *symbols, const char *module)
{
	return map_get(&symbols->stored_modules, map_key(module), 0);
}

#endif
