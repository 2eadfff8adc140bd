/* SPDX-License-Identifier: GPL-2.0-only */
/* Works out where calls were made from their order and their parent's code. */
#ifndef INLAY_INFER_INFER_H
#define INLAY_INFER_INFER_H

#include "infer/route.h"

/* Why nothing can be inferred with @symbols, for a message; NULL if it can. */
const char *inference_obstacle(struct symbols *symbols);

/* For one pass over one trace. */
struct inference;

/* With @filtered, it is known from the start that traced functions may be hidden. */
int inference_new(struct symbols *symbols, bool filtered, struct inference **ret);
void inference_free(struct inference *inference);

/*
 * Notes that @func is not hidden. Cheap. Do so for every call, as early as can be. Fails as
 * inference_guess() does.
 */
int inference_see(struct inference *inference, const struct func_ref *func);
/* Whether functions are taken to be hidden. If that changes, earlier guesses are best made again. */
bool inference_is_filtered(const struct inference *inference);

/* Whether the code of @parent calls @func, itself or through untraced functions; or an error. */
int inference_can_call(struct inference *inference, const struct symbol *parent,
		       const struct func_ref *func);

/* Interned. */
struct guess {
	const struct func_ref *func;
	const struct symbol *symbol; /* NULL if not known */
	const struct route *route; /* NULL if the call may have come from anywhere, or nowhere */
};

struct callees {
	const struct symbol *parent; /* NULL if there is none, or it is not known */
	const struct func_ref **funcs; /* in order, without interrupts */
	size_t count;
	bool from_entry, to_exit; /* no callee of the parent is missing at that end */
};

/*
 * Fills @guesses with one for each callee. Fails with -ESTALE once the calls show that vmlinux is of
 * another build.
 */
int inference_guess(struct inference *inference, const struct callees *callees,
		    const struct guess **guesses);

#endif
