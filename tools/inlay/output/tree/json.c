// SPDX-License-Identifier: GPL-2.0-only
/* The digest of a tree, for programs. Fields may be added; none is ever renamed. */
#include "output/tree/tree.h"
#include "output/words.h"
#include "util/text/json.h"

#define FORMAT_VERSION 1

static void write_weight(struct json *json, const struct tree *tree, const char *key, int64_t value)
{
	if (tree->scale == 1)
		json_int(json, key, value);
	else
		json_real(json, key, (double)value / (double)tree->scale, 6);
}

static void write_frames(struct json *json, const struct tree_page *page,
			 const struct tree_node *first, const struct tree_node *node)
{
	if (node != first)
		write_frames(json, page, first, node->parent);
	json_begin_object(json, NULL);
	json_string(json, "name", node->function->name);
	json_string(json, "kind", frame_kind_name(node->kind));
	json_string(json, "module", node->function->module);
	json_bool(json, "inferred", node->flags & FRAME_INFERRED);
	json_bool(json, "at_depth_limit", node->flags & FRAME_AT_LIMIT);
	write_weight(json, page->tree, "total", tree_weight(page->tree, node).total);
	if (page->srcline && node->called_at.file) {
		json_string(json, "file", node->called_at.file);
		json_uint(json, "line", node->called_at.line);
	}
	json_end_object(json);
}

static void write_line(struct json *json, const struct tree_page *page,
		       const struct digest_line *line)
{
	const struct tree *tree = page->tree;

	json_begin_object(json, NULL);
	json_uint(json, "depth", line->depth);
	json_begin_array(json, "frames");
	write_frames(json, page, line->first, line->last);
	json_end_array(json);
	if (tree_line_knows_calls(page, line))
		json_uint(json, "calls", line->first->nr_frames);
	else
		json_null(json, "calls");
	write_weight(json, tree, "total", tree_weight(tree, line->first).total);
	json_bool(json, "lower_bound", tree_is_lower_bound(page, line->first));
	write_weight(json, tree, "self", line->self);
	write_weight(json, tree, "hidden", line->hidden);
	write_weight(json, tree, "hidden_interrupts", line->interrupts);
	json_uint(json, "hidden_frames", line->nr_hidden);
	if (line->repeats)
		json_uint(json, "repeats", line->repeats - 1);
	else
		json_null(json, "repeats");
	json_end_object(json);
}

void tree_write_json(struct writer *out, const struct tree_page *page, const struct provenance *run)
{
	static const char *const units[] = { [UNIT_NS] = "ns",
					     [UNIT_SAMPLES] = "samples",
					     [UNIT_CALLS] = "calls",
					     [UNIT_EVENTS] = "events" };
	const struct metric *metric = tree_weight_metric(page->tree);
	struct json json = { out, 2 };

	json_begin_object(&json, NULL);
	json_uint(&json, "version", FORMAT_VERSION);
	json_string(&json, "metric", metric->name);
	json_string(&json, "unit", units[metric->unit]);
	json_bool(&json, "sampled", metric->sampled);
	json_string(&json, "callers_of", page->callers_of);
	write_weight(&json, page->tree, "total", tree_weight(page->tree, page->tree->top).total);
	json_uint(&json, "unresolved", run->stats->nr_unresolved);
	json_uint(&json, "events_lost", run->stats->nr_lost);
	json_begin_array(&json, "lines");
	for (size_t i = 0; i < page->digest->count; i++)
		write_line(&json, page, &page->digest->lines[i]);
	json_end_array(&json);
	json_end_object(&json);
}
