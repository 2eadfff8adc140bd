// SPDX-License-Identifier: GPL-2.0-only
/* Decodes what can be reached from a routine's entry, ranks it, and finds the live registers. */
#include "infer/paths/steps.h"

#include <string.h>

#include "infer/paths/bugs.h"
#include "symbols/dwarf/variables.h"

/* Far above any function in the kernel. Data that is taken for code ends here. */
#define MAX_STEPS 100000
/* A switch jumps within this many instructions of reading its table. */
#define SWITCH_LENGTH 5

/* A step that is yet to be decoded. */
struct undecoded {
	struct path_step *step;
	uint64_t address; /* in the image */
	const struct patch *within; /* the alternative whose code this is, or NULL */
};

/* Where a jump leads: to a routine, or else to an address in the same object. */
struct destination {
	struct routine *routine;
	uint64_t address;
};

struct step_store {
	struct program *program;
	struct x86_reader *x86;
	struct bugs bugs;
	struct map by_routine;
	struct arena arena;

	/* Of the routine at hand. */
	struct undecoded *todo;
	size_t nr_todo, todo_capacity;
	int err; /* the first; the steps are then of no use */
};

struct step_store *step_store_new(struct program *program)
{
	struct step_store *store = calloc(1, sizeof(*store));

	if (store)
		store->program = program;
	return store;
}

void step_store_free(struct step_store *store)
{
	if (!store)
		return;
	map_for_each(entry, &store->by_routine) {
		struct steps *steps = entry->value;

		map_clear(&steps->by_address);
		free(steps->by_rank);
	}
	map_clear(&store->by_routine);
	bugs_clear(&store->bugs);
	x86_reader_free(store->x86);
	arena_clear(&store->arena);
	free(store->todo);
	free(store);
}

static void note_error(struct steps *steps, int err)
{
	if (!steps->store->err)
		steps->store->err = err;
}

/* After an error it gives the routine's exit, so that no caller need check. */
static struct path_step *new_step(struct steps *steps, uint64_t address)
{
	struct path_step *step = arena_alloc(&steps->store->arena, sizeof(*step));

	if (!step) {
		note_error(steps, -ENOMEM);
		return &steps->exit;
	}
	step->address = address;
	step->condition = COND_NONE;
	step->vague.step = step;
	return step;
}

static struct path_step *step_at(struct steps *steps, uint64_t address, const struct patch *within)
{
	struct step_store *store = steps->store;
	struct path_step *step;

	if (within && address - within->target >= within->target_size) {
		if (address == within->target + within->target_size)
			address = within->site + within->site_size;
		within = NULL;
	}
	step = map_get(&steps->by_address, address, map_key(within));
	if (step)
		return step;

	step = new_step(steps, within ? address - within->target + within->site : address);
	note_error(steps, map_put(&steps->by_address, address, map_key(within), step));
	note_error(steps, array_reserve(&store->todo, &store->todo_capacity, store->nr_todo + 1));
	if (!store->err && steps->by_address.count < MAX_STEPS)
		store->todo[store->nr_todo++] = (struct undecoded){ step, address, within };
	return step;
}

/* NULL at the end of a function: the instruction before that does not come back. */
static struct path_step *step_after(struct steps *steps, const struct undecoded *at,
				    unsigned int size)
{
	const struct elf_symbol *part = symtab_at(&steps->routine->code->object->symtab,
						  at->address);

	if (!at->within && part && part->type == STT_FUNC &&
	    at->address + size == part->address + part->size)
		return NULL;
	return step_at(steps, at->address + size, at->within);
}

/* Makes @step a call of @callee. Thunks are no calls, but stand for something else. */
static void make_call(struct path_step *step, struct routine *callee)
{
	step->kind = STEP_CALL;
	if (!callee || callee->role == ROLE_RETPOLINE)
		step->callee_kind = CALLEE_POINTER;
	else if (callee->role == ROLE_STATIC_CALL || callee->role == ROLE_TRACEPOINT)
		step->callee_kind = CALLEE_PATCHED;
	else if (callee->role == ROLE_FUNCTION)
		step->callee = callee;
	else
		step->kind = STEP_PLAIN;
}

static struct path_step *new_tail_call(struct steps *steps, const struct path_step *from,
				       struct routine *callee)
{
	struct path_step *step = new_step(steps, from->address);

	step->size = from->size;
	step->is_tail = true;
	step->next = &steps->exit;
	make_call(step, callee);
	return step;
}

static struct path_step *jump_to(struct steps *steps, const struct undecoded *at,
				 const struct destination *to)
{
	if (!to->routine || (to->routine == steps->routine && !to->routine->has_hook))
		return step_at(steps, to->address, at->within);
	return new_tail_call(steps, at->step, to->routine);
}

static bool is_relocated(const struct object *object, uint64_t address, unsigned int size)
{
	while (size--) {
		if (relocations_find(&object->relocations, address + size))
			return true;
	}
	return false;
}

static void read_effect(struct steps *steps, const struct undecoded *at)
{
	const struct object *object = steps->routine->code->object;
	struct path_step *step = at->step;
	const struct encoding encoding = {
		.bytes = image_bytes(object->image, at->address, step->size),
		.address = at->address,
		.size = step->size,
		.is_relocated = is_relocated(object, at->address, step->size),
	};
	struct effect effect;

	effect.target = IN_UNKNOWN;
	effect.condition = COND_NONE;
	effect.nr_ops = 0;
	if (steps->abi == &abi_x86)
		x86_effect(steps->store->x86, &encoding, &effect);
	else
		arm64_effect(&encoding, &effect);

	step->condition = effect.condition;
	step->jump_target = effect.target;
	if (!effect.nr_ops)
		return;
	step->ops = arena_copy(&steps->store->arena, effect.ops,
			       effect.nr_ops * sizeof(*effect.ops));
	if (!step->ops) {
		note_error(steps, -ENOMEM);
		return;
	}
	step->nr_ops = effect.nr_ops;
	for (unsigned int i = 0; i < effect.nr_ops; i++)
		step->loads |= effect.ops[i].kind == OP_LOAD;
}

static void decode_transfer(struct steps *steps, const struct undecoded *at,
			    const struct instruction *insn)
{
	struct path_step *step = at->step;
	struct destination to = { .address = insn->address };

	if (insn->operand == OPERAND_DIRECT)
		note_error(steps, program_follow(steps->store->program, steps->routine->code,
						 at->address, insn, &to.routine));
	if (insn->kind != INSN_JUMP)
		step->next = step_after(steps, at, insn->size);

	if (insn->kind == INSN_CALL) {
		/* A call to no function fills the processor's stack of return addresses. */
		if (insn->operand != OPERAND_DIRECT || to.routine)
			make_call(step, to.routine);
		if (insn->operand == OPERAND_POINTER)
			step->callee_kind = CALLEE_PARAVIRT;
	} else if (insn->operand != OPERAND_DIRECT) {
		step->kind = STEP_COMPUTED_JUMP;
		step->other = new_tail_call(steps, step, NULL);
	} else if (insn->kind == INSN_JUMP) {
		step->next = jump_to(steps, at, &to);
	} else {
		step->kind = STEP_BRANCH;
		step->other = jump_to(steps, at, &to);
		if (step->condition == COND_NONE)
			step->condition = COND_UNKNOWN;
	}
}

/* Puts a fork before the instruction for each of its patches. False if nothing is left of it. */
static bool decode_patches(struct steps *steps, struct undecoded *at, unsigned int size)
{
	struct object_code *code = steps->routine->code;
	const struct patch *patch = at->within ? NULL : patches_at(&code->patches, at->address);

	for (; patch; patch = patch->next) {
		struct destination to = { .address = patch->target };
		struct path_step *fork = at->step;

		fork->size = size;
		if (patch->kind == PATCH_ALTERNATIVE) {
			fork->kind = STEP_ALTERNATIVE;
			fork->other = step_at(steps, patch->target, patch);
		} else {
			fork->kind = patch->kind == PATCH_FIXUP ? STEP_FIXUP : STEP_KEY;
			note_error(steps, program_routine_at(steps->store->program, code,
							     patch->target, &to.routine));
			fork->other = jump_to(steps, at, &to);
		}
		if (fork->kind == STEP_KEY) {
			fork->next = step_after(steps, at, size);
			return false;
		}
		at->step = fork->next = new_step(steps, fork->address);
	}
	return true;
}

static void decode(struct steps *steps, struct undecoded at)
{
	struct object_code *code = steps->routine->code;
	struct instruction insn;
	int is_bug;

	if (!code_decode(code, at.address, &insn) || !decode_patches(steps, &at, insn.size))
		return;
	at.step->kind = STEP_PLAIN;
	at.step->size = insn.size;
	switch (insn.kind) {
	case INSN_RETURN:
		at.step->next = &steps->exit;
		break;
	case INSN_STOP:
		break;
	case INSN_TRAP:
		is_bug = bugs_is_fatal(&steps->store->bugs, code->object, at.address);
		note_error(steps, min(is_bug, 0));
		at.step->kind = STEP_WARNING;
		at.step->next = is_bug ? NULL : step_after(steps, &at, insn.size);
		break;
	case INSN_JUMP:
	case INSN_BRANCH:
		read_effect(steps, &at);
		fallthrough;
	case INSN_CALL:
		decode_transfer(steps, &at, &insn);
		break;
	case INSN_PLAIN:
		read_effect(steps, &at);
		fallthrough;
	default:
		at.step->next = step_after(steps, &at, insn.size);
	}
}

/* Ranks each step that is new after all those that it leads to, except around a loop. */
static int rank_from(struct steps *steps, struct path_step *step)
{
	step->is_reached = true;
	while (step) {
		struct path_step *next = step->next, *other = step->other;
		struct path_step *down = other && !other->is_reached ? other : next;

		if (down && !down->is_reached) {
			down->is_reached = true;
			down->ranked_from = step;
			step = down;
			continue;
		}
		if (array_reserve(&steps->by_rank, &steps->capacity, steps->count + 1))
			return -ENOMEM;
		step->rank = steps->count;
		steps->by_rank[steps->count++] = step;
		if (next && next->ranked_from != step)
			next->is_junction = true;
		if (other && other->ranked_from != step)
			other->is_junction = true;
		step = step->ranked_from;
	}
	return 0;
}

static uint64_t live_before_call(const struct steps *steps, const struct path_step *step,
				 uint64_t live)
{
	const struct abi *abi = steps->abi;

	live &= ~LIVE_FLAGS;
	/* Assembly has conventions of its own, and gcc knows which registers a neighbour spares. */
	if (step->callee_kind != CALLEE_PARAVIRT && (!step->callee || step->callee->has_hook))
		live &= ~(uint64_t)abi->clobbered;
	else if (step->callee && steps->abi == &abi_x86)
		live |= 1ULL << abi->result;
	for (unsigned int i = 0; i < abi->nr_args; i++)
		live |= 1ULL << abi->args[i];
	return live;
}

static uint64_t live_before(const struct steps *steps, const struct path_step *step)
{
	uint64_t live = (step->next ? step->next->live : 0) | (step->other ? step->other->live : 0);
	bool reads_flags = step->condition != COND_NONE;

	if (step->kind == STEP_RETURN)
		live = steps->routine->has_hook ? 1ULL << steps->abi->result :
						  steps->abi->clobbered;
	if (step->kind == STEP_COMPUTED_JUMP)
		live = UINT32_MAX | LIVE_FLAGS | input_mask(step->jump_target);
	if (step->kind == STEP_CALL)
		live = live_before_call(steps, step, live);

	for (unsigned int i = step->nr_ops; i--;) {
		const struct op *op = &step->ops[i];
		uint64_t written = op->kind >= OP_COMPARE ? LIVE_FLAGS : 1ULL << op->to;

		if (op->guard == TO_DECIDE)
			reads_flags = false;
		else if (op->guard == ALWAYS && op->kind != OP_STORE && op->kind != OP_FILL &&
			 op->kind != OP_INSERT)
			live &= ~written;
		live |= input_mask(op->a) | input_mask(op->b);
	}
	return (live & (UINT32_MAX | LIVE_FLAGS)) | 1ULL << steps->abi->sp |
	       (reads_flags ? LIVE_FLAGS : 0);
}

static bool leads_to_computed_jump(const struct path_step *step)
{
	for (int i = 0; i < SWITCH_LENGTH && step && step->kind == STEP_PLAIN; i++)
		step = step->next;
	return step && step->kind == STEP_COMPUTED_JUMP;
}

/* A loop is what leads to a step with a way back to the loop's head, without passing that. */
static void mark_loop(struct steps *steps, const struct path_step *last,
		      const struct path_step *head)
{
	steps->by_rank[last->rank]->is_in_loop = true;
	for (size_t i = last->rank + 1; i <= head->rank; i++) {
		struct path_step *step = steps->by_rank[i];

		step->is_in_loop |=
			(step->next && step->next->is_in_loop && step->next->rank >= last->rank) ||
			(step->other && step->other->is_in_loop && step->other->rank >= last->rank);
	}
}

static void mark_loops(struct steps *steps, size_t first)
{
	for (size_t i = first; i < steps->count; i++) {
		const struct path_step *step = steps->by_rank[i];

		if (step->next && step->next->rank >= i)
			mark_loop(steps, step, step->next);
		if (step->other && step->other->rank >= i)
			mark_loop(steps, step, step->other);
	}
}

/* Takes in all that can be reached from @start. Steps that are known lead to none of it. */
static int extend(struct steps *steps, struct path_step *start)
{
	struct step_store *store = steps->store;
	size_t first = steps->count;
	bool has_changed = true;

	while (store->nr_todo && !store->err)
		decode(steps, store->todo[--store->nr_todo]);
	if (store->err || start->is_reached)
		return store->err;
	if (rank_from(steps, start))
		return -ENOMEM;
	mark_loops(steps, first);

	while (has_changed) {
		has_changed = false;
		for (size_t i = first; i < steps->count; i++) {
			struct path_step *step = steps->by_rank[i];
			uint64_t live = live_before(steps, step);

			has_changed |= live != step->live;
			step->live = live;
			step->loads_switch_table = step->loads && leads_to_computed_jump(step);
		}
	}
	return 0;
}

static bool is_from_clang(const struct symbol *symbol)
{
	const char *producer = symbol ? object_producer_of(symbol) : NULL;

	return producer && strstr(producer, "clang");
}

static int read_debug_info(struct steps *steps)
{
	const struct routine *routine = steps->routine;
	const struct abi *abi = steps->abi;
	struct variables_start start;
	const struct symbol *symbol;
	int err = object_symbol_at(routine->code->object, routine->address, &symbol);

	if (err)
		return err;
	steps->is_from_clang = is_from_clang(symbol);
	start = variables_find_start(symbol);
	if (start.reg == abi->dwarf_sp || start.reg == abi->dwarf_fp)
		steps->variables_base = in_register(start.reg == abi->dwarf_sp ? abi->sp : abi->fp);
	else if (start.reg != VARIABLES_FROM_CFA)
		start.offset = INT32_MIN;
	steps->variables_at = start.offset;
	return 0;
}

int steps_get(struct step_store *store, struct routine *routine, struct steps **ret)
{
	bool is_x86 = routine->code->object->image->machine == EM_X86_64;
	struct steps *steps = map_get(&store->by_routine, map_key(routine), 0);

	*ret = steps;
	if (steps)
		return store->err;
	if (is_x86 && !store->x86)
		store->x86 = x86_reader_new();
	steps = arena_alloc(&store->arena, sizeof(*steps));
	if (!steps || (is_x86 && !store->x86) ||
	    map_put(&store->by_routine, map_key(routine), 0, steps))
		return -ENOMEM;

	steps->routine = routine;
	steps->abi = is_x86 ? &abi_x86 : &abi_arm64;
	steps->store = store;
	steps->exit = (struct path_step){ .kind = STEP_RETURN, .condition = COND_NONE };
	steps->exit.is_junction = true;
	steps->entry = step_at(steps, routine->address, NULL);
	note_error(steps, read_debug_info(steps));
	*ret = steps;
	return extend(steps, steps->entry);
}

int steps_find_case(struct steps *steps, uint64_t address, struct path_step **ret)
{
	struct object *object = steps->routine->code->object;
	const struct symbol *host;
	int err = object_symbol_at(object, address, &host);

	*ret = NULL;
	if (err || !host || code_symbol_of(host)->address != steps->routine->address ||
	    address == steps->routine->address)
		return err;
	*ret = step_at(steps, address, NULL);
	return extend(steps, *ret);
}

static bool is_marked(const bool *marks, const struct path_step *step)
{
	return step && marks[step->rank];
}

int steps_forks_to(const struct steps *steps, const struct path_step *goal,
		   const struct path_step ***ret)
{
	bool *is_sure __cleanup(memory_release) = calloc(steps->count, sizeof(*is_sure));
	size_t count = 0, capacity = 0;

	if (!is_sure)
		return -ENOMEM;
	for (size_t i = 0; i < steps->count; i++) {
		const struct path_step *step = steps->by_rank[i];

		is_sure[i] = step == goal || (is_marked(is_sure, step->next) &&
					      (!step->other || is_marked(is_sure, step->other)));
	}
	for (size_t i = 0; i < steps->count; i++) {
		const struct path_step *step = steps->by_rank[i];

		if (is_sure[i] ||
		    !(is_marked(is_sure, step->next) || is_marked(is_sure, step->other)))
			continue;
		if (array_reserve(ret, &capacity, count + 1))
			return -ENOMEM;
		(*ret)[count++] = step;
	}
	return count;
}
