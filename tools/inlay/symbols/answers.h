/* SPDX-License-Identifier: GPL-2.0-only */
/* What infer/ has worked out from machine code. A recording stores it, as it holds no code. */
#ifndef INLAY_SYMBOLS_ANSWERS_H
#define INLAY_SYMBOLS_ANSWERS_H

#include "symbols/symbols.h"

/* Recordings store these numbers. */
enum question_kind {
	QUESTION_TAIL_JUMP, /* where does the symbol jump to func? */
	QUESTION_ONLY_CALL, /* which is the only place where the symbol calls other? */
	/* In these, func stands for a site on a stack: see infer/site_question.h. */
	QUESTION_SKIPPED, /* through which places did its call get to the symbol? */
	QUESTION_SKIPPED_TO_INTERRUPTED, /* the same, if the symbol may not have had a frame yet */
	QUESTION_IRQ_ENABLE, /* have interrupts just been turned on there? Any answer is a yes */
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
	struct question question;
	size_t nr_places;
	const struct place *places[];
};

/*
 * NULL if @question has no answer yet. symbols_export() stores the answers, so ask this first: a
 * stored symbol has no object to work one out from.
 */
const struct answer *symbols_recall(const struct symbols *symbols, const struct question *question);
/* Keeps a copy of the @count @places as the answer. NULL if out of memory. */
const struct answer *symbols_remember(struct symbols *symbols, const struct question *question,
				      const struct place *const *places, size_t count);

#endif
