/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What is known of the registers, the flags and the stack at one point of a path. Other memory is
 * not followed. Values are never changed once a state has them, so states share them.
 */
#ifndef INLAY_INFER_PATHS_STATE_H
#define INLAY_INFER_PATHS_STATE_H

#include "infer/paths/steps.h"
#include "infer/paths/value.h"

#define MAX_FRAMES 24
#define MAX_SLOTS 64
#define FRAME_SIZE 0x10000

/*
 * A location is the number of a register, or a stack address. Each frame has addresses of its own,
 * around the one that its stack pointer had before the call.
 */
static inline int32_t frame_origin(unsigned int frame)
{
	return (frame + 1) * FRAME_SIZE + FRAME_SIZE / 2;
}

static inline unsigned int frame_of(uint64_t address)
{
	return address / FRAME_SIZE - 1;
}

struct stack_slot {
	const struct value *value;
	int32_t address;
	uint8_t size;
};

/* The last comparison. */
struct cpu_flags {
	const struct path_step *step; /* NULL if the flags are not known */
	const struct value *a, *b;
	uint8_t kind; /* enum op_kind, from OP_COMPARE on */
	uint8_t size;
};

/* Only the slots in use are kept, so it is copied with state_copy(). */
struct path_state {
	const struct value *regs[NR_REGS]; /* NULL if nothing is known */
	struct cpu_flags flags;
	/* From each frame's origin. */
	int16_t variables_at[MAX_FRAMES];
	int16_t shared_from[MAX_FRAMES]; /* code that is not followed may write from here upwards */
	unsigned int nr_slots;
	struct stack_slot slots[MAX_SLOTS];
};

/* What all the states of one search share. */
struct machine {
	struct arena arena;
	struct map constants; /* their makers, by activation and step */
	int64_t sought;
	uint32_t last_copy;
	int32_t syscall_args_at[NR_SYSCALL_ARGS];
	uint8_t syscall_args_read; /* a bit for each */
	bool is_out_of_memory; /* values are then unknown, and the search is to be dropped */
};

/* Where a step is executed. Some can be executed in several ways, of which @choice picks one. */
struct execution {
	struct machine *machine;
	const struct activation *activation;
	const struct object *object;
	const struct path_step *step;
	bool trusts_shared_slots;
	unsigned int choice, nr_choices;
};

/* A lasting copy of @value. Unless it has a maker, or cannot be what is sought, it gets @maker. */
const struct value *machine_keep(struct machine *machine, struct value value,
				 const struct maker *maker);
/* The same, and it is no longer known to equal any other value. */
const struct value *machine_keep_apart(struct machine *machine, struct value value,
				       const struct maker *maker);
void machine_clear(struct machine *machine);

static inline bool is_specific(const struct value *value)
{
	return value && value->maker && value->maker->kind != MAKER_VAGUE;
}

static inline bool is_stack_pointer(const struct value *value)
{
	return value && value->base == BASE_STACK;
}

void state_init(struct path_state *state);
void state_copy(struct path_state *to, const struct path_state *from);
/* A lasting copy, which has no room for more slots. NULL if out of memory. */
struct path_state *state_keep(struct machine *machine, const struct path_state *state);

/* NULL if nothing is known. */
const struct value *state_get(const struct path_state *state, int32_t location);
const struct stack_slot *state_slot(const struct path_state *state, int32_t address);
/* With a @value of NULL, it forgets what was there. */
void state_store(struct path_state *state, int32_t address, unsigned int size,
		 const struct value *value);
/* Puts @new, which has fewer numbers, in the place of @old, and lets its copies learn from it. */
bool state_narrow(struct machine *machine, struct path_state *state, const struct value *old,
		  struct value new);

/* Notes that code which is not followed may know @value, if that points into the stack. */
void state_share(struct path_state *state, const struct value *value);
bool state_is_shared(const struct path_state *state, int32_t address);
/* Whether what is sought was left where other code may have written over it. */
bool state_has_shared_result(const struct path_state *state);
/* Whether what @maker has made lies in a variable that other functions can reach. */
bool state_holds_in_memory(const struct path_state *state, const struct maker *maker);
/* Forgets the registers and flags that are not @live. */
void state_keep_live(struct path_state *state, uint64_t live);

/* Whether the two have what is sought in the same places, from the same makers. */
bool state_has_same_makers(const struct path_state *a, const struct path_state *b);
/* Whether all that @other allows, @state allows too. */
bool state_covers(const struct path_state *state, const struct path_state *other);
/* Makes it so. The two have the same makers. */
void state_widen(struct machine *machine, struct path_state *state, const struct path_state *other);

#endif
