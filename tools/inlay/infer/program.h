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
	struct map patches; /* by site */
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

/* A function as machine code. Unlike a struct symbol, it costs no DWARF to make one. */
struct routine {
	const char *name; /* interned */
	struct object_code *code; /* NULL for an import that was not found */
	uint64_t address;
	enum routine_role role;
	bool has_hook; /* the tracer can see it; assumed where there is no code */
	const struct flow *flow; /* see flow_get() */
};

/* Set the symbols, and zero the rest. */
struct program {
	struct symbols *symbols;
	struct arena arena; /* lasts as long as the program */

	/* Private. */
	struct map codes; /* by object */
	struct map routines; /* by code and address, or by 0 and the name of an import */
};

void program_clear(struct program *program);

/* Why the code of @object cannot be read, for a message; NULL if it can. */
const char *program_obstacle(const struct object *object);

/* *@ret is NULL if the code of @symbol cannot be read. */
int program_routine_of(struct program *program, const struct symbol *symbol, struct routine **ret);
/* *@ret is NULL unless a function starts at @address. A .cold part is none. */
int program_routine_at(struct program *program, struct object_code *code, uint64_t address,
		       struct routine **ret);

/* The name that routines know @func by, whichever alias the trace has. Also finds its symbol. */
int routine_name_of(struct symbols *symbols, const struct func_ref *func, const char **name,
		    const struct symbol **symbol);

/* Decodes the instruction at @address. Its operand is relocated, and unknown if that is an import. */
bool code_decode(const struct object_code *code, uint64_t address, struct instruction *ret);
/* The routine that the direct operand of @insn, at @address, leads to. NULL if none starts there. */
int program_follow(struct program *program, struct object_code *code, uint64_t address,
		   const struct instruction *insn, struct routine **ret);

#endif
