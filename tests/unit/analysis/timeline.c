// SPDX-License-Identifier: GPL-2.0-only
/* Random call trees go through the timeline, and the slices are checked against them. */
#include "analysis/timeline.h"

#include "support/tap.h"
#include "util/containers/array.h"

#define MAX_DEPTH 8

struct scenario {
	uint64_t clock_step_ns; /* 0 for a trace without times */
	int64_t cost_ns; /* taken from the self time of each call */
	unsigned int nr_top_calls, nr_top_callees;
};

struct drawn {
	uint64_t start_ns, end_ns;
	unsigned int parent;
	uint64_t true_start_ns;
	int64_t total_ns;
	bool traced, seen;
};

/* A frame's line number is its index in @frames. */
struct run {
	struct timeline_output output;
	struct scenario scenario;
	struct sink *sink;
	struct task task;
	uint64_t seed, now_ns;
	struct drawn *frames;
	size_t count, capacity;
	unsigned int last_started, nr_disordered, nr_in_parts, nr_failures;
};

static int note_name(struct timeline_output *output, const struct timeline_track *track,
		     const struct task *task)
{
	return 0;
}

static int note_slice(struct timeline_output *output, const struct timeline_track *track,
		      const struct timeline_slice *slice, enum slice_part part)
{
	struct run *run = container_of(output, struct run, output);
	unsigned int index = slice->called_at.line;

	if (part != SLICE_END) {
		run->frames[index].start_ns = slice->start_ns;
		run->nr_disordered += index != ++run->last_started;
	}
	if (part != SLICE_START) {
		run->frames[index].end_ns = slice->end_ns;
		run->frames[index].seen = true;
	}
	run->nr_in_parts += part == SLICE_START;
	return 0;
}

static int64_t spend(struct run *run)
{
	int64_t ns = next_random(&run->seed) % 300;

	run->now_ns += ns;
	return ns;
}

/* Returns the frame's total. A gap inside an inlined frame is self time of its @host. */
static int64_t play(struct run *run, unsigned int parent, struct frame *host, unsigned int depth)
{
	struct position position = { .line = ++run->count };
	uint64_t step = run->scenario.clock_step_ns;
	bool traced = !depth || depth == MAX_DEPTH || next_random(&run->seed) % 3;
	unsigned int nr_callees = depth == MAX_DEPTH ? 0 : next_random(&run->seed) % 3 + !traced;
	struct frame frame = {
		.called_at = &position,
		.kind = traced ? FRAME_TRACED : FRAME_INLINE,
		.start_ns = step ? run->now_ns / step * step : 0,
	};

	run->nr_failures += !!array_reserve(&run->frames, &run->capacity, run->count + 1);
	run->frames[position.line] =
		(struct drawn){ .parent = parent, .true_start_ns = run->now_ns, .traced = traced };
	run->nr_failures += !!run->sink->open(run->sink, &run->task, &frame, NULL);

	if (traced) {
		host = &frame;
		frame.self_ns = spend(run) - run->scenario.cost_ns;
	}
	for (unsigned int i = depth ? nr_callees : run->scenario.nr_top_callees; i; i--) {
		frame.total_ns += play(run, position.line, host, depth + 1);
		if (traced || i > 1)
			host->self_ns += spend(run);
	}
	frame.total_ns += frame.self_ns;

	run->frames[position.line].total_ns = frame.total_ns;
	run->nr_failures += !!run->sink->close(run->sink, &run->task, &frame, NULL);
	return frame.total_ns;
}

struct findings {
	bool nested; /* each slice came once, in order, inside its parent and after its sibling */
	uint64_t length_error_ns, start_error_ns; /* the worst of any traced call */
	int64_t excess_ns; /* the top-level slices, less the total */
	unsigned int nr_in_parts;
};

static uint64_t distance(int64_t a, int64_t b)
{
	return llabs(a - b);
}

static struct findings examine(const struct run *run)
{
	uint64_t *cursors __cleanup(memory_release) =
		must(calloc(run->count + 1, sizeof(*cursors)));
	struct findings found = { .nested = !run->nr_disordered && !run->nr_failures,
				  .nr_in_parts = run->nr_in_parts };

	for (size_t i = 1; i <= run->count; i++) {
		const struct drawn *frame = &run->frames[i];
		int64_t length = frame->end_ns - frame->start_ns;

		found.nested &= frame->seen && length >= 0 &&
				frame->start_ns >= cursors[frame->parent];
		cursors[i] = frame->start_ns;
		cursors[frame->parent] = frame->end_ns;
		if (frame->parent)
			found.nested &= frame->end_ns <= run->frames[frame->parent].end_ns;
		else
			found.excess_ns += length - frame->total_ns;
		if (!frame->traced)
			continue;
		found.length_error_ns = max(found.length_error_ns,
					    distance(length, frame->total_ns));
		found.start_error_ns = max(found.start_error_ns,
					   distance(frame->start_ns, frame->true_start_ns));
	}
	return found;
}

static struct findings try(struct scenario scenario)
{
	struct trace_info info = { .content = TRACE_HAS_DURATION };
	struct sink *timeline __cleanup(timeline_release) = NULL;
	struct run run = {
		.output = { .name = note_name, .slice = note_slice },
		.scenario = scenario,
		.task = { .pid = 7, .comm = "task" },
		.seed = 1,
		.now_ns = 5000000,
	};
	struct findings found;

	timeline_new(&info, scenario.cost_ns, &run.output, &timeline);
	run.sink = must(timeline);
	for (unsigned int i = 0; i < scenario.nr_top_calls; i++) {
		play(&run, 0, NULL, 0);
		spend(&run);
	}
	/* One last call, long enough to pay for any negative ones before it. */
	run.scenario.cost_ns = scenario.cost_ns ? -1000000 : 0;
	run.scenario.nr_top_callees = 0;
	play(&run, 0, NULL, 0);

	found = examine(&run);
	free(run.frames);
	return found;
}

int main(void)
{
	struct findings found = try((struct scenario){ 1, 0, 500, 2 });

	ok(found.nested && !found.length_error_ns && !found.start_error_ns,
	   "exact times are drawn as they are");

	found = try((struct scenario){ 1000, 0, 500, 2 });
	ok(found.nested && !found.length_error_ns && found.start_error_ns < 1000,
	   "times cut to microseconds nest, keep their durations, and do not drift");

	found = try((struct scenario){ 0, 0, 500, 2 });
	ok(found.nested && !found.length_error_ns, "without times, the durations are kept");

	found = try((struct scenario){ 1, 280, 2000, 1 });
	ok(found.nested && found.length_error_ns, "negative times nest");
	is_int(found.excess_ns, 0, "negative times add nothing to the total");

	found = try((struct scenario){ 1, 0, 2, TIMELINE_MAX_HELD / 2 });
	ok(found.nr_in_parts > 2, "a huge call is handed over in parts");
	ok(found.nested && !found.length_error_ns && !found.start_error_ns,
	   "its times are still exact");

	found = try((struct scenario){ 1, 200, 2, TIMELINE_MAX_HELD / 2 });
	ok(found.nr_in_parts > 2 && found.nested, "a huge call with negative times nests");
	is_int(found.excess_ns, 0, "and adds nothing to the total");
	return done_testing();
}
