// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/call_tree.h"

#include <errno.h>

/* Some calls never return, so a tree keeps only about this much of its printed graph. */
#define MAX_TEXT_SIZE ((size_t)32 << 20)
/* What a line counts for, unless it is a line of the input. */
#define USUAL_LINE_SIZE 64

static size_t size_of_line(const struct record *record)
{
	return record && record->event.line ? record->event.line->len : USUAL_LINE_SIZE;
}

static bool has_own_lines(const struct frame *frame)
{
	return frame->kind != FRAME_MARKER && !(frame->flags & FRAME_JOINED);
}

/* The size of the line that opens @node, or 0 if there is none. */
static size_t opening_size(const struct call_node *node)
{
	if (node->first)
		return has_own_lines(&node->frame) ? size_of_line(node->first) : 0;
	return node->entry && !node->leaf ? size_of_line(node->entry) : 0;
}

static size_t closing_size(const struct call_node *node)
{
	if (node->frame.kind == FRAME_TRACED)
		return node->exit ? size_of_line(node->exit) : 0;
	return has_own_lines(&node->frame) ? USUAL_LINE_SIZE : 0;
}

static void drop_line(struct call_tree *tree, size_t size)
{
	tree->text_size -= size;
	tree->nr_dropped_lines += size > 0;
}

/* Unlinks the nodes of the older half. The frames around the rest stay, without their entries. */
static void drop_older_half(struct call_tree *tree)
{
	struct call_node *node = tree->root;

	for (;;) {
		drop_line(tree, opening_size(node));
		node->first = node->entry = NULL;
		if (node->children) {
			node = node->children;
			continue;
		}
		if (!node->closed)
			return;
		drop_line(tree, closing_size(node));
		node->parent->children = node->next;
		if (node->next && tree->text_size <= MAX_TEXT_SIZE / 2)
			return;
		node = node->parent;
	}
}

static int make_room(struct call_tree *tree)
{
	struct call_tree *rest __cleanup(call_tree_release) = NULL;
	struct call_tree old;
	int err;

	if (tree->text_size <= MAX_TEXT_SIZE)
		return 0;
	drop_older_half(tree);

	/* An arena cannot free a part, so the rest moves to a new one. */
	rest = call_tree_new();
	if (!rest)
		return -ENOMEM;
	err = call_tree_replay(tree, &rest->sink);
	if (err)
		return err;
	rest->nr_dropped_lines = tree->nr_dropped_lines;
	old = *tree;
	*tree = *rest;
	*rest = old;
	return 0;
}

static int keep_record(struct call_tree *tree, const struct record *record,
		       const struct record **ret)
{
	struct record *copy;

	if (!record)
		return 0;
	*ret = copy = arena_alloc(&tree->arena, sizeof(*copy) + event_extra_size(&record->event));
	if (!copy)
		return -ENOMEM;
	copy->serial = record->serial;
	event_copy(&copy->event, &record->event, copy + 1);
	return 0;
}

static int open_node(struct sink *sink, struct task *task, struct frame *frame,
		     const struct frame_records *records)
{
	struct call_tree *tree = container_of(sink, struct call_tree, sink);
	bool traced = frame->kind == FRAME_TRACED && frame->function;
	struct call_node *node;
	int err = make_room(tree);

	if (err)
		return err;
	node = arena_alloc(&tree->arena, sizeof(*node));
	if (!node)
		return -ENOMEM;
	node->parent = tree->current;
	node->frame = *frame;
	node->symbol = records->symbol;
	node->leaf = records->leaf;
	*tree->tail = tree->current = node;
	tree->tail = &node->children;
	tree->nr_traced_open += traced;
	tree->task = *task;

	if (traced)
		err = keep_record(tree, records->entry, &node->entry);
	else
		err = keep_record(tree, records->first, &node->first);
	if (err)
		return err;
	tree->text_size += opening_size(node);
	return 0;
}

static int close_node(struct sink *sink, struct task *task, struct frame *frame,
		      const struct frame_records *records)
{
	struct call_tree *tree = container_of(sink, struct call_tree, sink);
	struct call_node *node = tree->current;
	int err = 0;

	node->frame = *frame;
	node->frame.parent = frame->parent ? &node->parent->frame : NULL;
	node->closed = true;
	tree->current = node->parent;
	tree->tail = &node->next;
	tree->task = *task;
	if (frame->kind == FRAME_TRACED && frame->function && !--tree->nr_traced_open)
		tree->call = &node->frame;

	if (records->exit && records->exit == records->entry)
		node->exit = node->entry;
	else
		err = keep_record(tree, records->exit, &node->exit);
	if (err)
		return err;
	tree->text_size += closing_size(node);
	return 0;
}

static int add_text(struct sink *sink, struct task *task, const struct record *record, int indent)
{
	struct frame frame = { .indent = indent };
	const struct frame_records records = { .first = record };
	int err = open_node(sink, task, &frame, &records);

	if (err)
		return err;
	return close_node(sink, task, &frame, &records);
}

struct call_tree *call_tree_new(void)
{
	struct call_tree *tree = malloc(sizeof(*tree));

	if (tree)
		*tree = (struct call_tree){
			.sink = { open_node, close_node, .wants_records = true, .text = add_text },
			.tail = &tree->root,
		};
	return tree;
}

void call_tree_free(struct call_tree *tree)
{
	if (tree)
		arena_clear(&tree->arena);
	free(tree);
}

static int replay_node(const struct call_node *node, struct frame *parent, struct task *task,
		       struct sink *sink)
{
	struct frame_records kept = { .first = node->first,
				      .entry = node->entry,
				      .symbol = node->symbol,
				      .leaf = node->leaf };
	const struct frame_records *records = sink->wants_records ? &kept : NULL;
	struct frame frame = node->frame;
	int err;

	if (!frame.function)
		return records ? sink->text(sink, task, node->first, frame.indent) : 0;

	frame.parent = frame.kind == FRAME_MARKER ? NULL : parent;
	frame.cookie = NULL;
	err = sink->open(sink, task, &frame, records);
	for (const struct call_node *child = node->children; child && !err; child = child->next)
		err = replay_node(child, &frame, task, sink);
	if (err || !node->closed)
		return err;
	kept.exit = node->exit;
	return sink->close(sink, task, &frame, records);
}

int call_tree_replay(const struct call_tree *tree, struct sink *sink)
{
	struct task task = tree->task;
	int err;

	task.cookie = NULL;
	err = replay_node(tree->root, NULL, &task, sink);
	if (sink->forget)
		sink->forget(sink, &task);
	return err;
}
