// SPDX-License-Identifier: GPL-2.0-only
/*
 * score [--list] TRACE VMLINUX [MODULES...]
 *
 * Reads a trace that has return addresses twice, with them and without, and compares the frames
 * above each call. Inferred frames are exact if they are the true ones, fewer if they are the
 * outermost of those, and else wrong. Calls without a return address are left out. With --list it prints each kind of call instead, for
 * check-frames: count, kind, verdict, parent, callee, site, true frames and inferred frames.
 */
#include <err.h>
#include <inttypes.h>
#include <string.h>

#include "graph/graph.h"
#include "input/source.h"
#include "util/containers/intern.h"
#include "util/containers/map.h"
#include "util/log.h"

enum kind {
	DIRECT,
	TAIL,
	OTHER,
	TOP,
	NR_KINDS
};
enum verdict {
	EXACT,
	FEWER,
	WRONG,
	NR_VERDICTS
};

static const char *const kind_names[] = { "direct", "tail", "other", "top" };
static const char *const verdict_names[] = { "exact", "fewer", "wrong" };

/* Interned, so that equal ones are counted together. */
struct outcome {
	const char *parent, *callee, *true_frames, *inferred_frames;
	const struct site_ref *site;
	uintptr_t kind;
};

struct scorer {
	struct sink sink;
	bool infer;
	struct outcome *calls; /* by the serial of their entry */
	size_t capacity;
};

static const char *frames_above(const struct frame *frame, const struct frame **parent)
{
	const char *inner = "";

	for (frame = frame->parent; frame && frame->kind != FRAME_TRACED; frame = frame->parent) {
		char *text __cleanup(memory_release) = NULL;

		if (asprintf(&text, "%s%s;%s", frame->function->name,
			     frame->kind == FRAME_UNTRACED ? "_[u]" : "", inner) < 0 ||
		    !(inner = intern(text)))
			errx(2, "out of memory");
	}
	*parent = frame;
	return inner;
}

static enum kind kind_of(const struct event *event, const struct frame *frame,
			 const struct frame *parent, const char *frames)
{
	if (!parent)
		return TOP;
	if (event->flags & EVENT_TAIL_CALL ||
	    (event->site && event->site == parent->cookie && frame->function != parent->function))
		return TAIL;
	return frame->flags & FRAME_INTERRUPT || strstr(frames, "_[u]") ? OTHER : DIRECT;
}

static int open_frame(struct sink *sink, struct task *task, struct frame *frame,
		      const struct frame_records *records)
{
	struct scorer *scorer = container_of(sink, struct scorer, sink);
	const struct record *record = records->entry;
	const struct frame *parent;
	const char *frames;

	if (frame->kind != FRAME_TRACED || !record)
		return 0;
	if (array_reserve(&scorer->calls, &scorer->capacity, record->serial + 1))
		return -ENOMEM;
	frames = frames_above(frame, &parent);
	frame->cookie = (void *)record->event.site;
	if (scorer->infer)
		scorer->calls[record->serial].inferred_frames = frames;
	else if (record->event.site || record->event.flags & EVENT_TAIL_CALL)
		scorer->calls[record->serial] = (struct outcome){
			.parent = parent ? parent->function->name : "",
			.callee = frame->function->name,
			.true_frames = frames,
			.site = record->event.site,
			.kind = kind_of(&record->event, frame, parent, frames),
		};
	return 0;
}

static int close_frame(struct sink *sink, struct task *task, struct frame *frame,
		       const struct frame_records *records)
{
	return 0;
}

static int read_trace(struct scorer *scorer, const char *path, struct debuginfo *debuginfo)
{
	static const struct selection everything;
	const struct graph_config config = { .selection = &everything, .infer = scorer->infer };
	struct source *source __cleanup(source_release) = NULL;
	struct symbols *symbols __cleanup(symbols_release) = NULL;
	struct graph *graph __cleanup(graph_release) = NULL;
	const struct event *events;
	int count, err;

	err = source_open(path, &(struct source_config){}, &source);
	if (err)
		return err;
	if (!(source->info.content & TRACE_HAS_SITES))
		return log_fail(-EINVAL, "%s has no return addresses to compare with", path);
	/* Only the calls may vouch for the debug info, as in a trace that has nothing else. */
	if (scorer->infer)
		source->info.build_id = NULL;
	err = symbols_open(debuginfo, &source->info, &symbols);
	if (!err)
		err = graph_new(&config, &source->info, symbols, &scorer->sink, &graph);
	while (!err && (count = source_read(source, &events)))
		err = count < 0 ? count : graph_feed(graph, events, count);
	return err ?: graph_finish(graph);
}

static enum verdict verdict_of(const struct outcome *call)
{
	if (strncmp(call->true_frames, call->inferred_frames, strlen(call->inferred_frames)) != 0)
		return WRONG;
	return strcmp(call->true_frames, call->inferred_frames) == 0 ? EXACT : FEWER;
}

static void print_list(const struct scorer *scorer)
{
	struct map counts __cleanup(map_clear) = {};

	for (size_t i = 0; i < scorer->capacity; i++) {
		const char *key = intern_bytes(&scorer->calls[i], sizeof(struct outcome));

		/* The count is kept as an offset from the key. */
		if (!key || map_put(&counts, map_key(key), 0,
				    (char *)(map_get(&counts, map_key(key), 0) ?: key) + 1))
			errx(2, "out of memory");
	}
	for (size_t i = 0; i < scorer->capacity; i++) {
		const struct outcome *call = &scorer->calls[i];
		const char *key = intern_bytes(call, sizeof(*call));
		const char *end = map_remove(&counts, map_key(key), 0);
		const struct site_ref *site = call->site ?: &(struct site_ref){};

		if (end && call->callee)
			printf("%td\t%s\t%s\t%s\t%s\t%s+%#" PRIx64 "%s%s\t%s\t%s\n", end - key,
			       kind_names[call->kind], verdict_names[verdict_of(call)],
			       call->parent, call->callee, site->symbol ?: "", site->offset,
			       site->module ? " " : "", site->module ?: "", call->true_frames,
			       call->inferred_frames);
	}
}

static void print_row(const char *name, const size_t *counts)
{
	size_t sum = counts[EXACT] + counts[FEWER] + counts[WRONG];

	printf("%-7s %8zu calls", name, sum);
	for (int i = 0; i < NR_VERDICTS; i++)
		printf("  %8zu %s %7.3f%%", counts[i], verdict_names[i],
		       sum ? 100.0 * counts[i] / sum : 0);
	putchar('\n');
}

static void print_scores(const struct scorer *scorer)
{
	size_t counts[NR_KINDS][NR_VERDICTS] = {}, all[NR_VERDICTS] = {};

	for (size_t i = 0; i < scorer->capacity; i++) {
		const struct outcome *call = &scorer->calls[i];

		if (call->callee) {
			counts[call->kind][verdict_of(call)]++;
			all[verdict_of(call)]++;
		}
	}
	for (int kind = 0; kind < NR_KINDS; kind++)
		print_row(kind_names[kind], counts[kind]);
	print_row("all", all);
}

int main(int argc, char **argv)
{
	struct scorer scorer = { { open_frame, close_frame, .wants_records = true } };
	bool list = argc > 1 && strcmp(argv[1], "--list") == 0;
	struct debuginfo_config config = { .required = true };
	struct debuginfo *debuginfo = NULL;
	int err = 0;

	argc -= list;
	argv += list;
	if (argc < 3)
		errx(2, "usage: score [--list] TRACE VMLINUX [MODULES...]");
	config.vmlinux = argv[2];
	for (int i = 3; i < argc && !err; i++)
		err = strlist_add(&config.modules, argv[i]);

	err = err ?: debuginfo_new(&config, &debuginfo);
	err = err ?: read_trace(&scorer, argv[1], debuginfo);
	scorer.infer = true;
	err = err ?: read_trace(&scorer, argv[1], debuginfo);
	if (!err)
		(list ? print_list : print_scores)(&scorer);

	debuginfo_free(debuginfo);
	strlist_clear(&config.modules);
	free(scorer.calls);
	return err ? 2 : 0;
}
