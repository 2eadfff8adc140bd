/* SPDX-License-Identifier: GPL-2.0-only */
/* A function as a graph with a step for each instruction, and for each way in which it is patched. */
#ifndef INLAY_INFER_PATHS_STEPS_H
#define INLAY_INFER_PATHS_STEPS_H

#include "infer/paths/effect.h"
#include "infer/program.h"

enum step_kind {
	STEP_UNKNOWN, /* it could not be decoded */
	STEP_PLAIN, /* with a condition, it is a move or a comparison that depends on that */
	STEP_BRANCH, /* to @other if the condition holds */
	STEP_KEY, /* a static key: the same, with a condition that nothing tells */
	STEP_ALTERNATIVE, /* the kernel has put either @next or @other here */
	STEP_FIXUP, /* to @other if @next faults */
	STEP_CALL,
	STEP_COMPUTED_JUMP, /* a switch; else a jump to another function, which is @other */
	STEP_RETURN,
	STEP_WARNING,
};

enum step_callee {
	CALLEE_DIRECT,
	CALLEE_POINTER,
	CALLEE_PATCHED, /* a static call or a tracepoint: any function, or none */
	CALLEE_PARAVIRT, /* the same, but it changes only the registers of the result */
};

/* What made the value that is sought. */
struct maker {
	enum maker_kind {
		MAKER_VAGUE, /* the step got it from somewhere; with no step, it was passed in */
		MAKER_CONSTANT, /* the step has it in its code */
		MAKER_CHOICE, /* the step computes it from a truth value, without a branch */
		MAKER_CALL, /* @callee, which the step calls, left it in @location */
	} kind;
	const struct path_step *step;
	const struct activation *owner, *callee;
	struct maker *next; /* with the same callee */
	const struct path_node *exit; /* of the callee; NULL if that is yet to be explored */
	int32_t location;
};

/* Beside the registers, in a mask of what is live. */
#define LIVE_FLAGS (1ULL << NR_REGS)

struct path_step {
	struct path_step *next, *other; /* NULL where the path ends */
	uint64_t address; /* where it runs */
	uint64_t live; /* the registers that may be read from here on, before they are written */
	const struct op *ops;
	struct input jump_target;
	struct routine *callee;
	struct maker vague;
	uint32_t rank; /* most steps lead to one of a lower rank */
	uint8_t size, nr_ops;
	uint8_t kind; /* enum step_kind */
	uint8_t condition; /* enum cpu_condition */
	uint8_t callee_kind; /* enum step_callee */
	bool is_tail;
	bool is_junction; /* several steps lead here */
	bool is_in_loop;
	bool loads, loads_switch_table;

	/* Private. */
	bool is_reached;
	struct path_step *ranked_from;
};

/* The steps of one routine. */
struct steps {
	struct routine *routine;
	const struct abi *abi;
	struct path_step *entry;
	/* Where the variables start: from a register, or else from the stack pointer before the call. */
	struct input variables_base;
	int32_t variables_at;
	bool is_from_clang;

	/* Private. */
	struct step_store *store;
	struct path_step exit;
	struct map by_address; /* and by the alternative that the address lies in */
	struct path_step **by_rank;
	size_t count, capacity;
};

struct step_store;

/* NULL if out of memory. */
struct step_store *step_store_new(struct program *program);
void step_store_free(struct step_store *store);

/* @routine must have code. */
int steps_get(struct step_store *store, struct routine *routine, struct steps **ret);
/* The step at a target of a switch. *@ret is NULL if @address is not inside the routine. */
int steps_find_case(struct steps *steps, uint64_t address, struct path_step **ret);

/*
 * The forks with one way on which @goal is sure to come, and one on which it is not. Of a switch, only
 * the cases count that a search has come to. Returns their number, or -ENOMEM. The caller frees *@ret.
 */
int steps_forks_to(const struct steps *steps, const struct path_step *goal,
		   const struct path_step ***ret);

/* NULL unless only one step leads to @step. */
static inline const struct path_step *step_before(const struct path_step *step)
{
	return step->is_junction ? NULL : step->ranked_from;
}

static inline bool step_holds(const struct path_step *step, uint64_t address)
{
	return address - step->address < step->size;
}

#endif
