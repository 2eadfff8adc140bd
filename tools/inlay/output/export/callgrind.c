// SPDX-License-Identifier: GPL-2.0-only
/* The format is that of "Callgrind Format Specification" in Valgrind's manual. */
#include <errno.h>
#include <inttypes.h>

#include "analysis/profile/host.h"
#include "output/export/export.h"
#include "output/words.h"
#include "trace/facts.h"
#include "util/containers/intern.h"
#include "util/text/escape.h"

#define UNKNOWN_FILE "???"

struct cost {
	uint64_t ns, calls;
};

/* What the format calls a function. Its strings are interned. */
struct routine {
	const char *name, *file, *object;
	unsigned int line;
	struct cost self;
	struct edge *edges, **edges_end;
	struct routine *next;
};

struct edge {
	const struct routine *callee;
	struct position at;
	uint64_t count;
	struct cost total;
	struct edge *next;
};

/* Each kind of name is numbered on its own, and spelled out only the first time. */
enum name_kind {
	NAME_OBJECT,
	NAME_FILE,
	NAME_FUNCTION,
};

struct callgrind {
	struct writer *out;
	const struct tree *tree;
	bool timed;
	struct routine *routines, **routines_end; /* in the order of the tree */
	struct routine **of_node;
	struct map routine_index, edge_index, numbers;
	struct arena arena;
	struct writer scratch;
};

static void callgrind_clear(struct callgrind *callgrind)
{
	free(callgrind->of_node);
	map_clear(&callgrind->routine_index);
	map_clear(&callgrind->edge_index);
	map_clear(&callgrind->numbers);
	arena_clear(&callgrind->arena);
	writer_clear(&callgrind->scratch);
}

static unsigned int recursion_level(const struct tree_node *node)
{
	unsigned int level = 0;

	for (const struct tree_node *outer = node; outer && tree_is_frame(outer);
	     outer = outer->parent)
		level += outer->function == node->function && outer->kind == node->kind;
	return level;
}

/* Readers add up the calls to a function, so recursion is named f'2, as Callgrind does. */
static const char *name_of(struct writer *scratch, const struct tree_node *node)
{
	const char *mark = frame_mark(node->kind, 0), *name;
	unsigned int level = recursion_level(node);

	scratch->len = 0;
	writer_printf(scratch, tree_is_frame(node) ? "%s" : "[%s]", node->function->name);
	if (level > 1)
		writer_printf(scratch, "'%u", level);
	if (mark)
		writer_printf(scratch, " (%s)", mark);
	name = writer_string(scratch);
	return name ? intern(name) : NULL;
}

static struct routine *get_routine(struct callgrind *callgrind, const struct tree_node *node)
{
	const struct function *function = node->function;
	const char *name = name_of(&callgrind->scratch, node);
	struct routine *routine;

	routine = map_get(&callgrind->routine_index, map_key(name), map_key(function));
	if (routine || !name)
		return routine;
	routine = arena_alloc(&callgrind->arena, sizeof(*routine));
	if (!routine)
		return NULL;
	*routine = (struct routine){
		.name = name,
		.file = function->file ?: intern(UNKNOWN_FILE),
		.object = function->module ?: intern("vmlinux"),
		.line = function->line,
		.edges_end = &routine->edges,
	};
	if (!routine->file || !routine->object ||
	    map_put(&callgrind->routine_index, map_key(name), map_key(function), routine))
		return NULL;
	*callgrind->routines_end = routine;
	callgrind->routines_end = &routine->next;
	return routine;
}

static struct edge *get_edge(struct callgrind *callgrind, struct routine *caller,
			     const struct routine *callee, struct position at)
{
	uint64_t fields[] = { map_key(callee), map_key(at.file), at.line };
	const char *key = intern_bytes(fields, sizeof(fields));
	struct edge *edge = map_get(&callgrind->edge_index, map_key(caller), map_key(key));

	if (edge || !key)
		return edge;
	edge = arena_alloc(&callgrind->arena, sizeof(*edge));
	if (!edge || map_put(&callgrind->edge_index, map_key(caller), map_key(key), edge))
		return NULL;
	*edge = (struct edge){ .callee = callee, .at = at };
	*caller->edges_end = edge;
	caller->edges_end = &edge->next;
	return edge;
}

/*
 * Every frame needs a caller, or its time at the top of a stack would be missing from its inclusive
 * cost. That is its root or, in a tree without roots, the top.
 */
static int add_node(struct callgrind *callgrind, const struct tree_node *node)
{
	struct routine *routine, *caller;
	struct position at = node->called_at;
	struct edge *edge;

	if (!node->parent && callgrind->tree->config.root != ROOT_NONE)
		return 0;
	routine = get_routine(callgrind, node);
	if (!routine)
		return -ENOMEM;
	callgrind->of_node[node->id] = routine;
	routine->self.ns += node->self_ns;
	routine->self.calls += node->kind == FRAME_TRACED ? node->calls : 0;

	caller = node->parent ? callgrind->of_node[node->parent->id] : NULL;
	if (!caller)
		return 0;
	if (!at.file || !node->parent->function->file)
		at = (struct position){ caller->file, caller->line };
	edge = get_edge(callgrind, caller, routine, at);
	if (!edge)
		return -ENOMEM;
	edge->count += node->calls;
	edge->total.ns += node->total_ns;
	edge->total.calls += node->total_calls;
	return 0;
}

static void write_text(struct writer *out, const char *key, const char *text)
{
	writer_str(out, key);
	escape_terminal(out, text, strlen(text));
	writer_char(out, '\n');
}

static int write_name(struct callgrind *callgrind, const char *key, enum name_kind kind,
		      const char *name)
{
	size_t *number = map_get(&callgrind->numbers, map_key(name), kind);

	if (number) {
		writer_printf(callgrind->out, "%s=(%zu)\n", key, *number);
		return 0;
	}
	number = arena_alloc(&callgrind->arena, sizeof(*number));
	if (!number || map_put(&callgrind->numbers, map_key(name), kind, number))
		return -ENOMEM;
	*number = callgrind->numbers.count;
	writer_printf(callgrind->out, "%s=(%zu)", key, *number);
	write_text(callgrind->out, " ", name);
	return 0;
}

/* Readers sort by the first event, so that is the tree's weight. */
static void write_cost(const struct callgrind *callgrind, const struct cost *cost)
{
	bool time_first = callgrind->tree->config.weight == WEIGHT_TIME;

	writer_printf(callgrind->out, " %" PRIu64, time_first ? cost->ns : cost->calls);
	if (callgrind->timed)
		writer_printf(callgrind->out, " %" PRIu64, time_first ? cost->calls : cost->ns);
	writer_char(callgrind->out, '\n');
}

static int write_edge(struct callgrind *callgrind, const struct routine *caller,
		      const struct edge *edge)
{
	const struct routine *callee = edge->callee;
	bool elsewhere = edge->at.file != caller->file;

	if ((elsewhere && write_name(callgrind, "fi", NAME_FILE, edge->at.file)) ||
	    write_name(callgrind, "cob", NAME_OBJECT, callee->object) ||
	    write_name(callgrind, "cfi", NAME_FILE, callee->file) ||
	    write_name(callgrind, "cfn", NAME_FUNCTION, callee->name))
		return -ENOMEM;
	/* After "calls=0", callgrind_annotate would take the cost for the caller's own. */
	writer_printf(callgrind->out, "calls=%" PRIu64 " %u\n%u", edge->count ?: 1, callee->line,
		      edge->at.line);
	write_cost(callgrind, &edge->total);
	return elsewhere ? write_name(callgrind, "fe", NAME_FILE, caller->file) : 0;
}

/* The tracer cannot tell where in a function its own time went: it goes to the first line. */
static int write_routine(struct callgrind *callgrind, const struct routine *routine)
{
	int err = 0;

	writer_char(callgrind->out, '\n');
	if (write_name(callgrind, "ob", NAME_OBJECT, routine->object) ||
	    write_name(callgrind, "fl", NAME_FILE, routine->file) ||
	    write_name(callgrind, "fn", NAME_FUNCTION, routine->name))
		return -ENOMEM;
	writer_uint(callgrind->out, routine->line);
	write_cost(callgrind, &routine->self);
	for (const struct edge *edge = routine->edges; edge && !err; edge = edge->next)
		err = write_edge(callgrind, routine, edge);
	return err;
}

static void write_header(const struct callgrind *callgrind, const struct export_about *about)
{
	const struct tree *tree = callgrind->tree;
	struct cost total = { tree->top->total_ns, tree->top->total_calls };
	struct writer *out = callgrind->out;

	writer_str(out, "# callgrind format\nversion: 1\ncreator: inlay " INLAY_VERSION "\n");
	write_text(out, "cmd: ", trace_info_fact(about->info, FACT_COMMAND) ?: about->info->name);
	for (size_t i = 0; i < about->notes.count; i++)
		write_text(out, "desc: Note: ", about->notes.items[i]);
	writer_str(out, "positions: line\nevent: Calls : Traced calls\n");
	if (callgrind->timed)
		writer_printf(out, "event: ns : Time in nanoseconds\nevents: %s\n",
			      tree->config.weight == WEIGHT_TIME ? "ns Calls" : "Calls ns");
	else
		writer_str(out, "events: Calls\n");
	writer_str(out, "summary:");
	write_cost(callgrind, &total);
}

int callgrind_write(struct writer *out, const struct tree *tree, const struct export_about *about)
{
	struct callgrind callgrind __cleanup(callgrind_clear) = {
		.out = out,
		.tree = tree,
		.timed = tree->config.weight == WEIGHT_TIME ||
			 (about->info->content & TRACE_HAS_DURATION),
		.routines_end = &callgrind.routines,
		.of_node = calloc(tree->nr_nodes, sizeof(*callgrind.of_node)),
	};
	int err = callgrind.of_node ? 0 : -ENOMEM;

	for (size_t i = 0; i < tree->nr_nodes && !err; i++)
		err = add_node(&callgrind, tree->nodes[i]);
	if (err)
		return err;

	write_header(&callgrind, about);
	for (const struct routine *each = callgrind.routines; each && !err; each = each->next)
		err = write_routine(&callgrind, each);
	return err ?: out->err;
}
