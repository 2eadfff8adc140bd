/* SPDX-License-Identifier: GPL-2.0-only */
/* For the files of symbols/ that answer further questions about a trace's code. */
#ifndef INLAY_SYMBOLS_ANSWERS_H
#define INLAY_SYMBOLS_ANSWERS_H

#include "symbols/symbols.h"

/* Recordings store these numbers. */
enum question_kind {
	QUESTION_TAIL_JUMP, /* where does the symbol jump to func? */
	QUESTION_ONLY_CALL, /* which is the only place where the symbol calls other? */
	NR_QUESTION_KINDS,
};

/* Exactly one of @func and @other is set. */
struct question {
	enum question_kind kind;
	const struct symbol *symbol;
	const struct func_ref *func;
	const struct symbol *other;
};

struct answer {
	const struct place *const *places;
	size_t nr_places;
	unsigned int value; /* means what the kind of question says */
};

/*
 * NULL if @question has no answer yet. symbols_export() stores the answers, so ask this first: a
 * stored symbol has no object to work one out from.
 */
const struct answer *symbols_recall(const struct symbols *symbols, const struct question *question);
/* Returns a copy of @answer and its list that lives as long as @symbols. NULL if out of memory. */
const struct answer *symbols_remember(struct symbols *symbols, const struct question *question,
				      const struct answer *answer);

/* Room for one cache, which starts zeroed. symbols_free() calls @free first of all. */
struct symbols_cache {
	void *data;
	void (*free)(void *data);
};

struct symbols_cache *symbols_get_cache(struct symbols *symbols);

/* What a module's import of @name leads to: in vmlinux, else in a module that is open. Or NULL. */
int symbols_find_global(struct symbols *symbols, const char *name, const struct symbol **ret);

struct object;

/* The object with the code of @symbol; NULL if it is stored, generated or in a stale module. */
struct object *symbols_object_of(const struct symbols *symbols, const struct symbol *symbol);

/* vmlinux, if the trace says that @func lies there, and it has no such symbol; else NULL. */
const struct object *symbols_lacking(const struct symbols *symbols, const struct func_ref *func);

/*
 * Acts on @evidence that @object is of another build than the trace. Returns -ESTALE for vmlinux,
 * reported unless it was a guess. Returns 0 for a module, which is dropped with a warning; under
 * --force; and if the build IDs are equal, which outweighs other evidence.
 */
int symbols_mismatch(struct symbols *symbols, const struct object *object, const char *evidence);

#endif
