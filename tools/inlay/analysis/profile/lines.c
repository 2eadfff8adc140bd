// SPDX-License-Identifier: GPL-2.0-only
/* Each node was called from a line of its parent, and a leaf stands for the line that was running. */
#include "analysis/profile/lines.h"

#include <errno.h>

#include "trace/pattern.h"
#include "util/containers/array.h"
#include "util/containers/intern.h"

/* What it takes to count a recursion once: the outermost node that is in the sum so far. */
struct summed_row {
	struct line_row row;
	const struct tree_node *outermost;
	int64_t rank;
};

struct summed_function {
	struct line_function function;
	const struct tree_node *outermost;
	int64_t rank;
};

/* The nodes from the top to the one at hand, by depth. */
struct node_path {
	const struct tree_node **nodes;
	size_t capacity;
};

static void node_path_clear(struct node_path *path)
{
	free(path->nodes);
}

static const struct function *source_function(const struct function *function)
{
	struct function key = *function;

	key.name = key.source_name;
	key.module = key.file ? NULL : key.module;
	return function_get(&key);
}

static uint64_t position_key(const char *file, unsigned int line)
{
	return file ? (uint64_t)(intern_id(file) + 1) << 32 | line : 0;
}

static struct summed_function *get_function(struct line_profile *profile,
					    const struct function *copy)
{
	const struct function *function = source_function(copy);
	struct summed_function *summed;

	if (!function || array_reserve(&profile->functions, &profile->functions_capacity,
				       profile->nr_functions + 1))
		return NULL;
	summed = map_get_or_new(&profile->functions_by_key, map_key(function), 0, &profile->arena,
				sizeof(*summed));
	if (summed && !summed->function.function) {
		summed->function.function = function;
		profile->functions[profile->nr_functions++] = &summed->function;
	}
	return summed;
}

static struct summed_row *get_row(struct line_profile *profile, const struct line_function *owner,
				  struct position position)
{
	struct summed_row *summed;

	/* Line 0 is the compiler's word for code that belongs to no line. */
	if (!position.file || !position.line)
		position = (struct position){};
	if (array_reserve(&profile->rows, &profile->rows_capacity, profile->nr_rows + 1))
		return NULL;
	summed = map_get_or_new(&profile->rows_by_key, map_key(owner->function),
				position_key(position.file, position.line), &profile->arena,
				sizeof(*summed));
	if (summed && !summed->row.owner) {
		summed->row = (struct line_row){ owner, position };
		profile->rows[profile->nr_rows++] = &summed->row;
	}
	return summed;
}

static void add_values(const struct metric_set *metrics, const struct node_path *path,
		       const struct tree_node *node, const struct tree_node **outermost,
		       struct metric_value *sums)
{
	bool is_nested = *outermost && (*outermost)->depth < node->depth &&
			 path->nodes[(*outermost)->depth] == *outermost;

	for_each_metric(m, metrics) {
		sums[m].self += node->values[m].self;
		sums[m].total += is_nested ? 0 : node->values[m].total;
	}
	if (!is_nested)
		*outermost = node;
}

static int add_once(struct ordered_map *set, const void *item)
{
	return ordered_map_get(set, item, NULL) ? 0 :
						  ordered_map_put(set, item, NULL, (void *)item);
}

static int add_copy(struct line_function *function, const struct tree_node *frame)
{
	const struct tree_node *host = tree_host(frame);

	function->is_outlined |= frame->kind != FRAME_INLINE;
	if (host != frame && add_once(&function->hosts, host->function->source_name))
		return -ENOMEM;
	return add_once(&function->copies, frame->function);
}

static int add_node(struct line_profile *profile, const struct node_path *path,
		    const struct tree_node *node)
{
	struct summed_function *owner = get_function(profile, node->parent->function);
	struct summed_row *row = owner ? get_row(profile, &owner->function, node->called_at) : NULL;

	if (!row)
		return -ENOMEM;
	add_values(&profile->metrics, path, node, &owner->outermost, owner->function.values);
	add_values(&profile->metrics, path, node, &row->outermost, row->row.values);
	owner->rank = owner->function.values[profile->metrics.weight].total;
	return add_copy(&owner->function, node->parent);
}

static int order_functions(const struct function *a, const struct function *b)
{
	if (a->name != b->name)
		return strcmp(a->name, b->name);
	if (a->file != b->file)
		return intern_compare(a->file, b->file);
	return a->line != b->line ? compare(a->line, b->line) :
				    intern_compare(a->module, b->module);
}

static int order_by_total(const void *left, const void *right)
{
	const struct summed_function *a = container_of(*(struct line_function *const *)left,
						       struct summed_function, function);
	const struct summed_function *b = container_of(*(struct line_function *const *)right,
						       struct summed_function, function);

	if (a->rank != b->rank)
		return compare(b->rank, a->rank);
	return order_functions(a->function.function, b->function.function);
}

int line_profile_init(struct line_profile *profile, const struct tree *tree)
{
	struct node_path path __cleanup(node_path_clear) = {};

	profile->metrics = tree->metrics;
	for_each_metric(m, &tree->metrics)
		profile->sums[m] = tree->top->values[m].total;
	for (size_t i = 0; i < tree->nr_nodes; i++) {
		const struct tree_node *node = tree->nodes[i];

		if (array_reserve(&path.nodes, &path.capacity, (size_t)node->depth + 1))
			return -ENOMEM;
		path.nodes[node->depth] = node;
		if (node->parent && tree_is_frame(node->parent) && add_node(profile, &path, node))
			return -ENOMEM;
	}
	array_sort(profile->functions, profile->nr_functions, sizeof(*profile->functions),
		   order_by_total);
	return 0;
}

void line_profile_clear(struct line_profile *profile)
{
	for (size_t i = 0; i < profile->nr_functions; i++) {
		ordered_map_clear(&profile->functions[i]->copies);
		ordered_map_clear(&profile->functions[i]->hosts);
	}
	free(profile->rows);
	free(profile->functions);
	map_clear(&profile->rows_by_key);
	map_clear(&profile->functions_by_key);
	arena_clear(&profile->arena);
}

static int order_rows(const void *left, const void *right)
{
	const struct line_row *a = *(struct line_row *const *)left;
	const struct line_row *b = *(struct line_row *const *)right;
	int64_t rank_a = container_of(a, struct summed_row, row)->rank;
	int64_t rank_b = container_of(b, struct summed_row, row)->rank;

	if (rank_a != rank_b)
		return compare(rank_b, rank_a);
	if (a->position.file != b->position.file)
		return intern_compare(a->position.file, b->position.file);
	if (a->position.line != b->position.line)
		return compare(a->position.line, b->position.line);
	return order_functions(a->owner->function, b->owner->function);
}

void line_profile_sort(struct line_profile *profile, enum line_order order)
{
	for (size_t i = 0; i < profile->nr_rows; i++) {
		struct metric_value value = profile->rows[i]->values[profile->metrics.weight];
		const int64_t ranks[] = { [LINES_BY_SELF] = value.self,
					  [LINES_BY_TOTAL] = value.total,
					  [LINES_BY_POSITION] = 0 };

		container_of(profile->rows[i], struct summed_row, row)->rank = ranks[order];
	}
	array_sort(profile->rows, profile->nr_rows, sizeof(*profile->rows), order_rows);
}

const struct line_row *line_profile_get(const struct line_profile *profile,
					const struct function *function, const char *file,
					unsigned int line)
{
	const struct summed_row *summed = map_get(&profile->rows_by_key,
						  map_key(source_function(function)),
						  position_key(file, line));

	return summed ? &summed->row : NULL;
}

bool line_function_matches(const struct line_function *function, const char *pattern)
{
	for (size_t i = 0; i < function->copies.count; i++) {
		const struct function *copy = function->copies.values[i];

		if (pattern_matches(pattern, copy->name, copy->module) ||
		    pattern_matches(pattern, copy->source_name, copy->module))
			return true;
	}
	return false;
}
