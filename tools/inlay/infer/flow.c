// SPDX-License-Identifier: GPL-2.0-only
/*
 * Follows every path from the entry, with a step for each instruction. That takes in .cold parts and
 * other code out of line, wherever they lie. Then only the forks, traps and calls are kept.
 */
#include "infer/flow.h"

#include <string.h>

#include "util/text/prefix.h"

/* Far above any function in the kernel. Data that is taken for code ends here. */
#define MAX_STEPS 200000
#define MAX_TABLE_ENTRIES 1024

struct step {
	uint64_t address;
	const struct patch *within; /* the alternative whose code this is, or NULL */
	uint64_t end; /* of the function's part that holds the address; 0 outside one */
	struct flow_node node; /* but for its edges */
	struct step_edge *edges;
	uint32_t index; /* of its node */
	uint8_t size;
	bool is_explored, is_listed, is_computed_jump;
};

struct step_edge {
	struct step *to;
	struct step_edge *next;
};

struct flow_builder {
	struct program *program;
	struct routine *routine;
	struct object_code *code;
	struct step entry, exit;
	struct map by_address; /* and by the alternative */
	struct step **steps; /* in the order they were found */
	size_t nr_steps, capacity;
	struct arena arena;
	bool complete, has_computed_jump;
	int err; /* the first; from then on, nothing is added */
};

static void builder_clear(struct flow_builder *builder)
{
	map_clear(&builder->by_address);
	free(builder->steps);
	arena_clear(&builder->arena);
}

static void *allocate(struct flow_builder *builder, size_t size)
{
	void *memory = builder->err ? NULL : arena_alloc(&builder->arena, size);

	if (!memory && !builder->err)
		builder->err = -ENOMEM;
	return memory;
}

static struct step *new_step(struct flow_builder *builder)
{
	struct step *step = allocate(builder, sizeof(*step));

	if (step)
		builder->err = array_reserve(&builder->steps, &builder->capacity,
					     builder->nr_steps + 1);
	if (builder->err)
		return NULL;
	builder->steps[builder->nr_steps++] = step;
	return step;
}

static void connect(struct flow_builder *builder, struct step *from, struct step *to)
{
	struct step_edge *edge = from && to ? allocate(builder, sizeof(*edge)) : NULL;

	if (edge) {
		*edge = (struct step_edge){ to, from->edges };
		from->edges = edge;
	}
}

static uint64_t end_of_part(const struct flow_builder *builder, uint64_t address)
{
	const struct elf_symbol *symbol = symtab_at(&builder->code->object->symtab, address);

	return symbol && address - symbol->address < symbol->size ? symbol->address + symbol->size :
								    0;
}

/* @end may be 0, and is then looked up. NULL after an error, or when there are too many steps. */
static struct step *step_at(struct flow_builder *builder, uint64_t address,
			    const struct patch *within, uint64_t end)
{
	struct step *step = map_get(&builder->by_address, address, map_key(within));

	if (step)
		return step;
	if (builder->nr_steps >= MAX_STEPS) {
		builder->complete = false;
		return NULL;
	}
	step = new_step(builder);
	if (!step)
		return NULL;
	step->address = address;
	step->within = within;
	if (!within)
		step->end = end ?: end_of_part(builder, address);
	builder->err = map_put(&builder->by_address, address, map_key(within), step);
	return step;
}

static struct step *jump_target(struct flow_builder *builder, const struct step *from,
				uint64_t address)
{
	const struct patch *within = from->within;

	if (within && address - within->target < within->target_size)
		return step_at(builder, address, within, 0);
	if (within && address == within->target + within->target_size)
		address = within->site + within->site_size;
	return step_at(builder, address, NULL, 0);
}

/* NULL at the end of the function: the instruction before it does not come back. */
static struct step *successor(struct flow_builder *builder, const struct step *step)
{
	uint64_t next = step->address + step->size;

	if (step->within)
		return jump_target(builder, step, next);
	return step->end && next >= step->end ? NULL : step_at(builder, next, NULL, step->end);
}

/* What a static call calls until it is first updated. */
static struct routine *trampoline_target(struct flow_builder *builder,
					 const struct routine *trampoline)
{
	struct routine *to = NULL;
	struct instruction insn;

	if (!builder->err && trampoline->code &&
	    code_decode(trampoline->code, trampoline->address, &insn) && insn.kind == INSN_JUMP &&
	    insn.operand == OPERAND_DIRECT)
		builder->err = program_follow(builder->program, trampoline->code,
					      trampoline->address, &insn, &to);
	return to;
}

/* Adds a call, or with @tail a jump to another function, as one of the ways on from @from. */
static void add_call(struct flow_builder *builder, struct step *from, enum flow_kind kind,
		     struct routine *target, bool tail)
{
	struct step *call, *next = tail ? &builder->exit : successor(builder, from);
	const struct patch *within = from->within;

	if (target && target->role == ROLE_RETPOLINE) {
		kind = FLOW_INDIRECT;
	} else if (target && target->role == ROLE_STATIC_CALL) {
		kind = FLOW_PATCHED;
		target = trampoline_target(builder, target);
	} else if (target && target->role == ROLE_TRACEPOINT) {
		kind = FLOW_PROBES;
		if (!target->has_hook || !target->code)
			target = trampoline_target(builder, target);
	} else if (target && target->role != ROLE_FUNCTION) {
		connect(builder, from, next);
		return;
	}

	call = new_step(builder);
	if (!call)
		return;
	call->is_explored = true;
	call->node = (struct flow_node){
		.addr = from->address + from->size - 1 +
			(within ? within->site - within->target : 0),
		.target = target && (target->role == ROLE_FUNCTION || kind == FLOW_PROBES) ?
				  target :
				  NULL,
		.kind = kind,
		.tail = tail,
	};
	connect(builder, from, call);
	/* A call that does not come back still needs a node to stand at afterwards. */
	if (!next && (next = new_step(builder)))
		next->is_explored = true;
	connect(builder, call, next);
}

static void add_direct(struct flow_builder *builder, struct step *step,
		       const struct instruction *insn)
{
	struct routine *to = NULL;
	bool is_loop;

	if (!builder->err)
		builder->err = program_follow(builder->program, builder->code, step->address, insn,
					      &to);
	if (builder->err)
		return;
	is_loop = to == builder->routine && !to->has_hook;
	if (insn->kind == INSN_CALL && !to)
		connect(builder, step,
			successor(builder, step)); /* as return stack stuffing does */
	else if (insn->kind == INSN_CALL || (to && !is_loop))
		add_call(builder, step, FLOW_DIRECT, to, insn->kind != INSN_CALL);
	else
		connect(builder, step, jump_target(builder, step, insn->address));
}

/* The table's end is not known. To read on into the function's next table only adds paths. */
static bool add_switch(struct flow_builder *builder, struct step *step, uint64_t table)
{
	const struct object *object = builder->code->object;
	unsigned int count;

	for (count = 0; count < MAX_TABLE_ENTRIES; count++) {
		uint64_t address = object_pointer_at(object, table + count * sizeof(uint64_t));
		const struct elf_symbol *part = symtab_at(&object->symtab, address);

		if (!part || address == builder->routine->address)
			break;
		if (part->address != builder->routine->address &&
		    !(elf_symbol_is_cold(part) && starts_with(part->name, builder->routine->name)))
			break;
		connect(builder, step, step_at(builder, address, NULL, 0));
	}
	return count;
}

static void add_transfer(struct flow_builder *builder, struct step *step,
			 const struct instruction *insn)
{
	bool tail = insn->kind != INSN_CALL;
	struct routine *target = NULL;

	if (insn->operand == OPERAND_DIRECT) {
		add_direct(builder, step, insn);
	} else if (insn->operand == OPERAND_POINTER) {
		/* This is how a paravirt call looks until the kernel makes it direct, or inline. */
		uint64_t address = object_pointer_at(builder->code->object, insn->address);

		if (!builder->err)
			builder->err = program_routine_at(builder->program, builder->code, address,
							  &target);
		add_call(builder, step, FLOW_PATCHED, target, tail);
	} else if (!tail || insn->operand != OPERAND_TABLE ||
		   !add_switch(builder, step, insn->address)) {
		add_call(builder, step, FLOW_INDIRECT, NULL, tail);
		step->is_computed_jump = tail;
		builder->has_computed_jump |= tail;
	}
}

static void add_patches(struct flow_builder *builder, struct step *step)
{
	for (const struct patch *patch = patches_at(&builder->code->patches, step->address); patch;
	     patch = patch->next) {
		struct routine *target = NULL;

		if (patch->kind == PATCH_ALTERNATIVE) {
			const struct step start = { .within = patch };

			if (!step->within)
				connect(builder, step, jump_target(builder, &start, patch->target));
			continue;
		}
		if (patch->kind == PATCH_JUMP_LABEL)
			connect(builder, step, successor(builder, step));
		if (!builder->err)
			builder->err = program_routine_at(builder->program, builder->code,
							  patch->target, &target);
		if (target)
			add_call(builder, step, FLOW_DIRECT, target, true);
		else
			connect(builder, step, jump_target(builder, step, patch->target));
	}
}

static void explore_step(struct flow_builder *builder, struct step *step)
{
	struct instruction insn;

	step->is_explored = true;
	if (!code_decode(builder->code, step->address, &insn)) {
		builder->complete = false;
		return;
	}
	step->size = insn.size;
	add_patches(builder, step);

	if (insn.kind == INSN_RETURN)
		connect(builder, step, &builder->exit);
	if (insn.kind == INSN_CALL || insn.kind == INSN_JUMP || insn.kind == INSN_BRANCH)
		add_transfer(builder, step, &insn);
	if (insn.kind == INSN_TRAP)
		step->node.kind = FLOW_TRAP;
	if (insn.kind != INSN_RETURN && insn.kind != INSN_CALL && insn.kind != INSN_JUMP &&
	    insn.kind != INSN_STOP)
		connect(builder, step, successor(builder, step));
}

static void explore(struct flow_builder *builder, size_t from)
{
	for (size_t i = from; i < builder->nr_steps && !builder->err; i++)
		if (!builder->steps[i]->is_explored)
			explore_step(builder, builder->steps[i]);
}

/* Explores the code that no known path reaches. Returns whether there is any. */
static bool explore_orphans(struct flow_builder *builder)
{
	uint64_t address = builder->routine->address, end = end_of_part(builder, address);
	bool found = false;

	while (address < end && !builder->err) {
		const struct step *step = map_get(&builder->by_address, address, 0);
		size_t known = builder->nr_steps;
		struct instruction insn;

		if (step && step->size) {
			address += step->size;
			continue;
		}
		if (!code_decode(builder->code, address, &insn)) {
			builder->complete = false;
			break;
		}
		if (insn.kind != INSN_NOP && insn.kind != INSN_STOP) {
			found = true;
			step_at(builder, address, NULL, end);
			explore(builder, known);
		}
		address += insn.size;
	}
	return found;
}

/* If some code has no other way in, a jump through a register is a switch, and may go anywhere. */
static void add_unknown_switches(struct flow_builder *builder)
{
	struct step *anywhere;

	if (!builder->has_computed_jump || !explore_orphans(builder))
		return;
	anywhere = new_step(builder);
	for (size_t i = 0; anywhere && i < builder->nr_steps - 1; i++) {
		struct step *step = builder->steps[i];

		if (step->is_computed_jump)
			connect(builder, step, anywhere);
		if (flow_is_call(&step->node))
			connect(builder, anywhere, step);
	}
	connect(builder, anywhere, &builder->exit);
}

/* Skips the instructions that only lead to the next. A loop of those ends where it was entered. */
static struct step *skip_plain(const struct flow_builder *builder, struct step *step)
{
	for (size_t left = builder->nr_steps; left && step->node.kind == FLOW_FORK; left--) {
		if (!step->edges || step->edges->next)
			break;
		step = step->edges->to;
	}
	return step;
}

/* Leaves in builder->steps only those that become nodes, each after most of its predecessors. */
static void list_nodes(struct flow_builder *builder)
{
	struct open_step {
		struct step *step;
		struct step_edge *edge;
	} *stack = allocate(builder, (builder->nr_steps + 1) * sizeof(*stack));
	size_t depth = 0, first = builder->nr_steps;

	if (!stack)
		return;
	builder->exit.is_listed = true;
	stack[depth++] = (struct open_step){ &builder->entry, builder->entry.edges };
	while (depth) {
		struct open_step *visit = &stack[depth - 1];
		struct step *to;

		if (!visit->edge) {
			if (--depth)
				builder->steps[--first] = visit->step;
			continue;
		}
		to = visit->edge->to = skip_plain(builder, visit->edge->to);
		visit->edge = visit->edge->next;
		if (!to->is_listed) {
			to->is_listed = true;
			stack[depth++] = (struct open_step){ to, to->edges };
		}
	}
	builder->nr_steps -= first;
	memmove(builder->steps, builder->steps + first,
		builder->nr_steps * sizeof(*builder->steps));
}

static int make_node(struct arena *arena, const struct step *step, struct flow *flow,
		     struct flow_node *node)
{
	uint32_t *next;
	size_t count = 0;

	for (const struct step_edge *edge = step->edges; edge; edge = edge->next)
		count++;
	next = arena_alloc(arena, count * sizeof(*next) + 1);
	if (!next)
		return -ENOMEM;
	*node = step->node;
	node->next = next;
	for (const struct step_edge *edge = step->edges; edge; edge = edge->next) {
		next[node->nr_next++] = edge->to->index;
		flow->returns |= edge->to->index == FLOW_EXIT;
	}
	return 0;
}

static int make_flow(struct flow_builder *builder)
{
	struct arena *arena = &builder->program->arena;
	struct flow *flow = arena_alloc(arena, sizeof(*flow));
	size_t first = FLOW_EXIT + 1;
	struct flow_node *nodes = arena_alloc(arena, (first + builder->nr_steps) * sizeof(*nodes));
	int err;

	if (!flow || !nodes)
		return -ENOMEM;
	builder->exit.index = FLOW_EXIT;
	for (size_t i = 0; i < builder->nr_steps; i++)
		builder->steps[i]->index = first + i;

	err = make_node(arena, &builder->entry, flow, &nodes[FLOW_ENTRY]);
	for (size_t i = 0; i < builder->nr_steps && !err; i++)
		err = make_node(arena, builder->steps[i], flow, &nodes[first + i]);
	if (err)
		return err;
	flow->nodes = nodes;
	flow->nr_nodes = first + builder->nr_steps;
	flow->complete = builder->complete;
	builder->routine->flow = flow;
	return 0;
}

int flow_get(struct program *program, struct routine *routine, const struct flow **ret)
{
	if (!routine->flow) {
		struct flow_builder builder __cleanup(builder_clear) = {
			.program = program,
			.routine = routine,
			.code = routine->code,
			.complete = true,
		};
		int err;

		connect(&builder, &builder.entry, step_at(&builder, routine->address, NULL, 0));
		explore(&builder, 0);
		add_unknown_switches(&builder);
		list_nodes(&builder);
		err = builder.err ? builder.err : make_flow(&builder);
		if (err)
			return err;
		if (!builder.complete)
			log_debug("not all the code of %s is understood", routine->name);
	}
	*ret = routine->flow;
	return 0;
}
