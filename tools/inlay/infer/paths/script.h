/* SPDX-License-Identifier: GPL-2.0-only */
/* The traced calls that a path through one function has to make, in their order. */
#ifndef INLAY_INFER_PATHS_SCRIPT_H
#define INLAY_INFER_PATHS_SCRIPT_H

#include "infer/paths/findings.h"
#include "infer/program.h"
#include "util/containers/arena.h"

enum cue_kind {
	CUE_OWN, /* a call from a known site in the function */
	CUE_BEHIND, /* a call from a known site in an untraced function that it can reach */
	CUE_TAIL, /* a jump that ends the function */
	CUE_ANYWHERE, /* a call whose site the trace does not give */
	CUE_FAULT, /* an access to memory that failed */
	CUE_END,
};

struct cue {
	enum cue_kind kind;
	const struct path_call *call;
	struct routine *routine; /* of the callee; NULL if it is not known */
	const struct signature *signature;
	const struct object *object; /* of the site */
	uint64_t address;
	bool follows_exception; /* of any kind, since the cue before */
};

struct script {
	const struct path_call *call;
	bool is_lenient; /* the function may have made traced calls that have no cue */
	struct cue cues[]; /* up to a CUE_END */
};

int script_new(struct symbols *symbols, struct program *program, const struct path_call *call,
	       bool is_lenient, struct arena *arena, const struct script **ret);
/* Fills in what @cue says of its callee. */
int cue_describe(struct symbols *symbols, struct program *program, struct cue *cue);
/* The same for the signature alone. */
int cue_find_signature(struct symbols *symbols, struct cue *cue);
/* How many bytes of the register are the callee's result. */
unsigned int cue_result_size(const struct cue *cue);
/* If not, the register may hold anything that was left in it. */
bool cue_result_has_type(const struct cue *cue);

#endif
