/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The functions of a kernel and its modules as machine code. It reads no DWARF, so that following
 * calls from function to function stays cheap.
 */
#ifndef INLAY_INFER_PROGRAM_H
#define INLAY_INFER_PROGRAM_H

#include "infer/decoder.h"
#include "infer/patches.h"

/* What reading the code of one object takes. */
struct object_code {
	struct object *object;
	struct decoder *decoder;
	struct patches patches;
};

enum routine_role {
	ROLE_FUNCTION,
	ROLE_RETURN, /* a return thunk */
	ROLE_RETPOLINE,
	ROLE_STATIC_CALL, /* its trampoline */
	ROLE_TRACEPOINT, /* its trampoline, or the loop over its probes */
	ROLE_HOOK, /* where the tracer is entered */
	ROLE_PREEMPTION, /* may also strike in the tracer's hooks, so no site is to blame */
};

struct routine {
	const char *name; /* interned */
	struct object_code *code; /* NULL for an import that was not found */
	uint64_t address;
	enum routine_role role;
	bool has_hook; /* the tracer can see it; assumed where there is no code */
	const struct flow *flow; /* see flow_get() */
};

struct program;

/* NULL if out of memory. */
struct program *program_new(struct symbols *symbols);
void program_free(struct program *program);
/* Memory that lasts as long as @program. */
struct arena *program_arena(struct program *program);

/* Why the code of @object cannot be read, for a message; NULL if it can. */
const char *program_obstacle(const struct object *object);

/* *@ret is NULL if the code of @symbol cannot be read. */
int program_routine_of(struct program *program, const struct symbol *symbol, struct routine **ret);
/* *@ret is NULL unless a function starts at @address. A .cold part is none. */
int program_routine_at(struct program *program, struct object_code *code, uint64_t address,
		       struct routine **ret);

/* Where a direct call or jump leads: to a routine, or else to an address in the same object. */
struct destination {
	struct routine *routine;
	uint64_t address;
};

/* Decodes the instruction at @address. Its operand is relocated, and unknown if that is an import. */
bool code_decode(const struct object_code *code, uint64_t address, struct instruction *ret);
/* Follows the direct operand of @insn, which was decoded at @address. */
int program_follow(struct program *program, struct object_code *code, uint64_t address,
		   const struct instruction *insn, struct destination *ret);

#endif
