// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/call_collector.h"

#include <errno.h>

static struct map *trees_of(struct sink *sink)
{
	return &container_of(sink, struct call_collector, sink)->open_trees;
}

static int open_frame(struct sink *sink, struct task *task, struct frame *frame,
		      const struct frame_records *records)
{
	struct call_tree *tree = map_get(trees_of(sink), map_key(task), 0);

	if (!tree) {
		tree = call_tree_new();
		if (!tree || map_put(trees_of(sink), map_key(task), 0, tree)) {
			call_tree_free(tree);
			return -ENOMEM;
		}
	}
	return tree->sink.open(&tree->sink, task, frame, records);
}

static int close_frame(struct sink *sink, struct task *task, struct frame *frame,
		       const struct frame_records *records)
{
	struct call_collector *collector = container_of(sink, struct call_collector, sink);
	struct call_tree *tree = map_get(trees_of(sink), map_key(task), 0);
	int err = tree->sink.close(&tree->sink, task, frame, records);

	if (err || tree->current)
		return err;
	map_remove(trees_of(sink), map_key(task), 0);
	if (tree->call)
		err = collector->finished(collector, task, &tree);
	call_tree_free(tree);
	return err;
}

static int add_text(struct sink *sink, struct task *task, const struct record *record, int indent)
{
	struct call_tree *tree = map_get(trees_of(sink), map_key(task), 0);

	return tree ? tree->sink.text(&tree->sink, task, record, indent) : 0;
}

void call_collector_init(struct call_collector *collector,
			 int (*finished)(struct call_collector *collector, struct task *task,
					 struct call_tree **tree))
{
	*collector = (struct call_collector){
		.sink = { open_frame, close_frame, .wants_records = true, .text = add_text },
		.finished = finished,
	};
}

void call_collector_clear(struct call_collector *collector)
{
	map_for_each(entry, &collector->open_trees)
		call_tree_free(entry->value);
	map_clear(&collector->open_trees);
}
