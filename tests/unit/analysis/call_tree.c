// SPDX-License-Identifier: GPL-2.0-only
/* A kept call tree, replayed, tells a sink what the graph told the tree. */
#include "analysis/call_tree.h"

#include "support/tap.h"
#include "util/io/writer.h"

#define NR_TREES 200
#define MAX_DEPTH 6

struct diary {
	struct sink sink;
	struct writer text;
};

static const struct function functions[] = { { .name = "a" }, { .name = "b" }, { .name = "c" } };

static void note_record(struct writer *text, const struct record *record)
{
	if (record)
		writer_printf(text, " %llu %.*s", (unsigned long long)record->serial,
			      (int)record->event.line->len, record->event.line->data);
}

static int note_open(struct sink *sink, struct task *task, struct frame *frame,
		     const struct frame_records *records)
{
	struct writer *text = &container_of(sink, struct diary, sink)->text;

	writer_printf(text, "%s { kind %d in %s, task %d", frame->function->name, frame->kind,
		      frame->parent ? frame->parent->function->name : "none", task->pid);
	if (records)
		note_record(text, frame->kind == FRAME_TRACED ? records->entry : records->first);
	return 0;
}

static int note_close(struct sink *sink, struct task *task, struct frame *frame,
		      const struct frame_records *records)
{
	struct writer *text = &container_of(sink, struct diary, sink)->text;

	writer_printf(text, "} %lld", (long long)frame->total_ns);
	if (records)
		note_record(text, records->exit);
	return 0;
}

static int note_text(struct sink *sink, struct task *task, const struct record *record, int indent)
{
	struct writer *text = &container_of(sink, struct diary, sink)->text;

	writer_printf(text, "text at %d", indent);
	note_record(text, record);
	return 0;
}

/* The records live on the stack, so a tree that did not copy them would replay rubbish. */
static void make_call(struct sink *sink, struct frame *parent, int depth, uint64_t *random)
{
	struct task task = { .pid = 7 };
	char data[] = { (char)('a' + next_random(random) % 26), '!' };
	const struct event_line line = { data, sizeof(data) };
	const struct record entry = { next_random(random), { .line = &line } };
	const struct record exit = { next_random(random), { .line = &line } };
	struct frame frame = { parent, &functions[next_random(random) % ARRAY_SIZE(functions)],
			       .kind = next_random(random) % 2 ? FRAME_TRACED : FRAME_INLINE };
	struct frame_records kept = { .first = &entry };
	const struct frame_records *records = sink->wants_records ? &kept : NULL;

	if (frame.kind == FRAME_TRACED)
		kept.entry = &entry;
	sink->open(sink, &task, &frame, records);
	for (int left = depth < MAX_DEPTH ? (int)(next_random(random) % 4) : 0; left; left--) {
		if (next_random(random) % 5)
			make_call(sink, &frame, depth + 1, random);
		else if (records)
			sink->text(sink, &task, &entry, depth);
	}
	frame.total_ns = (int64_t)(next_random(random) % 1000);
	kept.exit = frame.kind == FRAME_TRACED ? &exit : NULL;
	sink->close(sink, &task, &frame, records);
	data[0] = '?';
}

static bool replays_alike(uint64_t seed, bool with_records)
{
	struct call_tree *tree __cleanup(call_tree_release) = must(call_tree_new());
	struct diary direct = { { note_open, note_close, .wants_records = with_records,
				  .text = note_text } };
	struct diary replayed = direct;
	uint64_t random = seed;
	bool alike;

	make_call(&direct.sink, NULL, 0, &random);
	random = seed;
	make_call(&tree->sink, NULL, 0, &random);
	alike = !call_tree_replay(tree, &replayed.sink) &&
		!strcmp(must((void *)writer_string(&direct.text)),
			must((void *)writer_string(&replayed.text)));
	writer_clear(&direct.text);
	writer_clear(&replayed.text);
	return alike;
}

int main(void)
{
	for (int with_records = 0; with_records <= 1; with_records++) {
		int nr_alike = 0;

		for (uint64_t seed = 1; seed <= NR_TREES; seed++)
			nr_alike += replays_alike(seed, with_records);
		is_int(nr_alike, NR_TREES,
		       with_records ? "a replay has the frames, records and text of the original" :
				      "a sink that wants no records gets the frames alone");
	}
	return done_testing();
}
