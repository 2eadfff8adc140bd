// SPDX-License-Identifier: GPL-2.0-only
/* A tree of stacks, in the format of "Callgrind Format Specification" in Valgrind's manual. */
#include <errno.h>
#include <inttypes.h>

#include "output/export/export.h"
#include "output/words.h"
#include "trace/facts.h"
#include "util/containers/intern.h"
#include "util/text/escape.h"

#define UNKNOWN_FILE "???"

/* What the format calls a function. Its strings are interned. */
struct cg_function {
	const char *name, *file, *object;
	unsigned int line;
	int64_t self[MAX_METRICS];
	struct cg_call *edges, **edges_end;
	struct cg_function *next;
};

struct cg_call {
	const struct cg_function *callee;
	struct position at;
	uint64_t count;
	int64_t total[MAX_METRICS];
	struct cg_call *next;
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
	struct cg_function *entries, **entries_end; /* in the order of the tree */
	struct cg_function **of_node;
	struct map entry_index, edge_index, numbers;
	struct arena arena;
};

static void callgrind_clear(struct callgrind *callgrind)
{
	free(callgrind->of_node);
	map_clear(&callgrind->entry_index);
	map_clear(&callgrind->edge_index);
	map_clear(&callgrind->numbers);
	arena_clear(&callgrind->arena);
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
static const char *name_of(const struct tree_node *node)
{
	const char *mark = frame_mark(node->kind, 0);
	unsigned int level = recursion_level(node);
	const char *name = node->function->name;

	if (!tree_is_frame(node))
		name = intern_printf("[%s]", name);
	if (name && level > 1)
		name = intern_printf("%s'%u", name, level);
	return name && mark ? intern_printf("%s (%s)", name, mark) : name;
}

static struct cg_function *get_function(struct callgrind *callgrind, const struct tree_node *node)
{
	const struct function *function = node->function;
	const char *name = name_of(node);
	struct cg_function *entry = map_get_or_new(&callgrind->entry_index, map_key(name),
						   map_key(function), &callgrind->arena,
						   sizeof(*entry));

	if (!entry || entry->name)
		return entry;
	*entry = (struct cg_function){
		.name = name,
		.file = function->file ?: intern(UNKNOWN_FILE),
		.object = function->module ?: intern("vmlinux"),
		.line = function->line,
		.edges_end = &entry->edges,
	};
	*callgrind->entries_end = entry;
	callgrind->entries_end = &entry->next;
	return name && entry->file && entry->object ? entry : NULL;
}

static struct cg_call *get_edge(struct callgrind *callgrind, struct cg_function *caller,
				const struct cg_function *callee, struct position at)
{
	uint64_t fields[] = { map_key(callee), map_key(at.file), at.line };
	const char *key = intern_bytes(fields, sizeof(fields));
	struct cg_call *edge = map_get_or_new(&callgrind->edge_index, map_key(caller), map_key(key),
					      &callgrind->arena, sizeof(*edge));

	if (!edge || edge->callee)
		return edge;
	*edge = (struct cg_call){ .callee = callee, .at = at };
	*caller->edges_end = edge;
	caller->edges_end = &edge->next;
	return key ? edge : NULL;
}

/*
 * Every frame needs a caller, or its time at the top of a stack would be missing from its inclusive
 * cost. That is its root or, in a tree without roots, the top.
 */
static int add_node(struct callgrind *callgrind, const struct tree_node *node)
{
	struct cg_function *entry, *caller;
	struct position at = node->called_at;
	struct cg_call *edge;

	if (!node->parent && callgrind->tree->config.root != ROOT_NONE)
		return 0;
	entry = get_function(callgrind, node);
	if (!entry)
		return -ENOMEM;
	callgrind->of_node[node->id] = entry;
	for_each_metric(m, &callgrind->tree->metrics)
		entry->self[m] += node->values[m].self;

	caller = node->parent ? callgrind->of_node[node->parent->id] : NULL;
	if (!caller)
		return 0;
	if (!at.file || !node->parent->function->file)
		at = (struct position){ caller->file, caller->line };
	edge = get_edge(callgrind, caller, entry, at);
	if (!edge)
		return -ENOMEM;
	edge->count += node->nr_frames;
	for_each_metric(m, &callgrind->tree->metrics)
		edge->total[m] += node->values[m].total;
	return 0;
}

static void write_text(struct writer *out, const char *key, const char *text)
{
	writer_str(out, key);
	escape_terminal(out, text, strlen(text));
	writer_char(out, '\n');
}

/* A lack of memory sticks in the writer, like its own errors. */
static void write_name(struct callgrind *callgrind, const char *key, enum name_kind kind,
		       const char *name)
{
	size_t *number = map_get_or_new(&callgrind->numbers, map_key(name), kind, &callgrind->arena,
					sizeof(*number));

	if (!number) {
		callgrind->out->err = -ENOMEM;
	} else if (*number) {
		writer_printf(callgrind->out, "%s=(%zu)\n", key, *number);
	} else {
		*number = callgrind->numbers.count;
		writer_printf(callgrind->out, "%s=(%zu)", key, *number);
		write_text(callgrind->out, " ", name);
	}
}

/* Readers sort by the first event, so the list of events starts at the tree's weight. */
static unsigned int metric_of_event(const struct metric_set *metrics, unsigned int event)
{
	return (metrics->weight + event) % metrics->count;
}

static void write_cost(const struct callgrind *callgrind, const int64_t *cost)
{
	const struct metric_set *metrics = &callgrind->tree->metrics;

	for_each_metric(event, metrics)
		writer_printf(callgrind->out, " %" PRId64, cost[metric_of_event(metrics, event)]);
	writer_char(callgrind->out, '\n');
}

static void write_edge(struct callgrind *callgrind, const struct cg_function *caller,
		       const struct cg_call *edge)
{
	const struct cg_function *callee = edge->callee;
	bool elsewhere = edge->at.file != caller->file;

	if (elsewhere)
		write_name(callgrind, "fi", NAME_FILE, edge->at.file);
	write_name(callgrind, "cob", NAME_OBJECT, callee->object);
	write_name(callgrind, "cfi", NAME_FILE, callee->file);
	write_name(callgrind, "cfn", NAME_FUNCTION, callee->name);
	/* After "calls=0", callgrind_annotate would take the cost for the caller's own. */
	writer_printf(callgrind->out, "calls=%" PRIu64 " %u\n%u", edge->count ?: 1, callee->line,
		      edge->at.line);
	write_cost(callgrind, edge->total);
	if (elsewhere)
		write_name(callgrind, "fe", NAME_FILE, caller->file);
}

/* The tracer cannot tell where in a function its own time went: it goes to the first line. */
static void write_function(struct callgrind *callgrind, const struct cg_function *entry)
{
	writer_char(callgrind->out, '\n');
	write_name(callgrind, "ob", NAME_OBJECT, entry->object);
	write_name(callgrind, "fl", NAME_FILE, entry->file);
	write_name(callgrind, "fn", NAME_FUNCTION, entry->name);
	writer_uint(callgrind->out, entry->line);
	write_cost(callgrind, entry->self);
	for (const struct cg_call *edge = entry->edges; edge; edge = edge->next)
		write_edge(callgrind, entry, edge);
}

static void write_header(const struct callgrind *callgrind, const struct export_about *about)
{
	static const char *const names[UNIT_EVENTS + 1][2] = {
		[UNIT_NS] = { "ns", "Time in nanoseconds" },
		[UNIT_CALLS] = { "Calls", "Traced calls" },
	};
	const struct metric_set *metrics = &callgrind->tree->metrics;
	const char *events[MAX_METRICS];
	int64_t total[MAX_METRICS];
	struct writer *out = callgrind->out;

	writer_str(out, "# callgrind format\nversion: 1\ncreator: inlay " INLAY_VERSION "\n");
	write_text(out, "cmd: ", trace_info_fact(about->info, FACT_COMMAND) ?: about->info->name);
	for (size_t i = 0; i < about->notes.count; i++)
		write_text(out, "desc: Note: ", about->notes.items[i]);
	writer_str(out, "positions: line\n");
	for_each_metric(m, metrics) {
		const struct metric *metric = &metrics->items[m];

		total[m] = callgrind->tree->top->values[m].total;
		events[m] = names[metric->unit][0] ?: metric->name;
		writer_printf(out, "event: %s : %s\n", events[m],
			      names[metric->unit][1] ?: metric->name);
	}
	writer_str(out, "events:");
	for_each_metric(event, metrics)
		writer_printf(out, " %s", events[metric_of_event(metrics, event)]);
	writer_str(out, "\nsummary:");
	write_cost(callgrind, total);
}

int callgrind_write(struct writer *out, const struct tree *tree, const struct export_about *about)
{
	struct callgrind callgrind __cleanup(callgrind_clear) = {
		.out = out,
		.tree = tree,
		.entries_end = &callgrind.entries,
		.of_node = calloc(tree->nr_nodes, sizeof(*callgrind.of_node)),
	};

	if (!callgrind.of_node)
		return -ENOMEM;
	for (size_t i = 0; i < tree->nr_nodes; i++) {
		if (add_node(&callgrind, tree->nodes[i]))
			return -ENOMEM;
	}
	write_header(&callgrind, about);
	for (const struct cg_function *each = callgrind.entries; each; each = each->next)
		write_function(&callgrind, each);
	return out->err;
}
