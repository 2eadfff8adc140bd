// SPDX-License-Identifier: GPL-2.0-only
/*
 * Plants slowdowns in random functions, under timing noise, and counts how often the comparison
 * ranks them first, and how often it raises an alarm without one. The calls are those of
 * $SAMPLES/hunt/A, or without samples, of a generated program. $SEED gives other trials.
 */
#include <math.h>

#include "analysis/diff/collect.h"
#include "analysis/diff/verdict.h"
#include "session/session.h"
#include "support/tap.h"
#include "util/log.h"

#define NR_TRIALS 100
#define NR_RUNS 3

/* The noise, as shares of what the clock sees, which is about 30 times the work. */
#define CALL_JITTER 0.03
#define RUN_JITTER 0.002
#define STALL_NS 400000 /* once in a run */
/* As a share of the work. */
#define SLOWDOWN 0.1

/* Calls come in the order of their entries. */
struct call {
	const struct function *function;
	int depth, nr_callees;
	double self_ns; /* with the tracer's cost */
};

struct trace {
	struct sink sink;
	struct call *calls;
	size_t count, capacity;
};

struct plant {
	const struct function *function;
	double extra_ns; /* in each call */
	int extra_calls; /* after each call */
};

static const struct plant nothing;
static struct trace traces[NR_RUNS];
static struct tracer_cost true_cost;
static uint64_t seed;

static double uniform(void)
{
	return (double)(next_random(&seed) >> 11) * 0x1p-53;
}

/* Close enough to normal, and quick. */
static double normal(void)
{
	return (uniform() + uniform() + uniform() - 1.5) * 2;
}

static size_t add_call(struct trace *trace, const struct function *function, int depth)
{
	array_reserve(&trace->calls, &trace->capacity, trace->count + 1);
	((struct call *)must(trace->calls))[trace->count] = (struct call){ function, depth };
	return trace->count++;
}

/* A function always does the same, and calls only functions with higher numbers. */
static void generate_call(struct trace *trace, uint64_t number, int depth)
{
	uint64_t own = number * 7919, nr_callees = number < 90 ? 1 + next_random(&own) % 3 : 0;
	double work = (double)(next_random(&own) % 1000) / 1000;
	char name[16];
	size_t index;

	snprintf(name, sizeof(name), "f%d", (int)number);
	index = add_call(trace, must((void *)function_named(name)), depth);
	trace->calls[index].nr_callees = (int)nr_callees;
	trace->calls[index].self_ns = 700 + 900.0 * nr_callees + 250 * pow(work, 3);
	while (nr_callees--)
		generate_call(trace, number + 20 + next_random(&own) % 60, depth + 1);
}

static void generate(struct trace *trace)
{
	for (int round = 0; round < 10; round++) {
		for (int top = 0; top < 30; top++)
			generate_call(trace, top, 0);
	}
}

static int open_frame(struct sink *sink, struct task *task, struct frame *frame,
		      const struct frame_records *records)
{
	struct trace *trace = container_of(sink, struct trace, sink);
	size_t *index = must(malloc(sizeof(*index)));
	int depth = 0;

	if (frame->parent) {
		struct call *parent = &trace->calls[*(size_t *)frame->parent->cookie];

		parent->nr_callees++;
		depth = parent->depth + 1;
	}
	*index = add_call(trace, frame->function, depth);
	frame->cookie = index;
	return 0;
}

static int close_frame(struct sink *sink, struct task *task, struct frame *frame,
		       const struct frame_records *records)
{
	struct call *call =
		&container_of(sink, struct trace, sink)->calls[*(size_t *)frame->cookie];

	call->self_ns = (double)frame->self_ns;
	free(frame->cookie);
	return 0;
}

static void load(struct trace *trace, const char *samples, int run)
{
	struct session_options options = { .inline_mode = INLINE_OFF,
					   .irqs = IRQS_DROP,
					   .sleep = SLEEP_DROP };
	struct session session __cleanup(session_close) = {};
	char path[4096];

	snprintf(path, sizeof(path), "%s/hunt/A/run%d.txt", samples, run + 1);
	trace->sink = (struct sink){ .open = open_frame, .close = close_frame };
	if (session_open_file(&session, &options, 0, path, NULL) ||
	    session_run(&session, &trace->sink))
		must(NULL);
}

static double work_of(const struct call *call, const struct tracer_cost *cost)
{
	return call->self_ns - cost->inner_ns - call->nr_callees * cost->outer_ns;
}

static void observe(const struct trace *trace, struct overhead *overhead)
{
	/* The estimate only tells functions apart by their addresses. */
	for (const struct call *call = trace->calls; call < trace->calls + trace->count; call++)
		overhead_observe(overhead, (const void *)call->function, llround(call->self_ns),
				 call->nr_callees);
}

static struct tracer_cost estimate_cost(const struct trace *runs)
{
	struct overhead *overhead __cleanup(overhead_release) = NULL;
	struct tracer_cost cost = {};

	overhead_new(&overhead);
	for (int i = 0; i < NR_RUNS; i++)
		observe(&runs[i], must(overhead));
	overhead_estimate(overhead, &cost);
	return cost;
}

static void copy_with_plant(struct trace *to, const struct trace *from, const struct plant *plant)
{
	size_t last_at_depth[256] = {};

	to->count = 0;
	for (const struct call *call = from->calls; call < from->calls + from->count; call++) {
		bool chosen = call->function == plant->function;
		int extra = chosen && !call->nr_callees ? plant->extra_calls : 0;

		for (int i = 0; i <= extra; i++) {
			size_t index = add_call(to, NULL, 0);

			to->calls[index] = *call;
			to->calls[index].self_ns += chosen ? plant->extra_ns : 0;
			last_at_depth[call->depth] = index;
		}
		if (call->depth) {
			struct call *parent = &to->calls[last_at_depth[call->depth - 1]];

			parent->nr_callees += extra;
			parent->self_ns += extra * true_cost.outer_ns;
		}
	}
}

static void add_noise(struct trace *trace)
{
	double speed = 1 + RUN_JITTER * normal();

	for (size_t i = 0; i < trace->count; i++)
		trace->calls[i].self_ns *= speed + CALL_JITTER * normal();
	if (trace->count)
		trace->calls[next_random(&seed) % trace->count].self_ns += STALL_NS;
}

static void collect(struct series *series, const struct trace *trace)
{
	struct task task = { .pid = 1, .comm = "task" };
	struct tree *tree __cleanup(tree_release) = NULL;
	static const struct position nowhere;
	struct frame frames[256];
	int nr_open = 0;

	tree_new(&(struct tree_config){ .root = ROOT_NONE }, NULL, &tree);
	collect_observe(must(tree));
	for (size_t i = 0; i <= trace->count; i++) {
		const struct call *call = i < trace->count ? &trace->calls[i] : NULL;

		while (nr_open > (call ? call->depth : 0))
			tree->sink.close(&tree->sink, &task, &frames[--nr_open], NULL);
		if (!call)
			break;
		frames[nr_open] =
			(struct frame){ .parent = nr_open ? &frames[nr_open - 1] : NULL,
					.function = call->function,
					.called_at = &nowhere,
					.self_ns = llround(work_of(call, &series->cost)) };
		tree->sink.open(&tree->sink, &task, &frames[nr_open++], NULL);
	}
	tree_finish(tree);
	if (collect_run(series, &series->runs[series->nr_runs++], tree, NULL))
		must(NULL);
}

static void make_sides(struct series pair[NR_SIDES], const struct plant *plant)
{
	struct trace runs[NR_SIDES][NR_RUNS] = {};

	for_each_side(side) {
		for (int i = 0; i < NR_RUNS; i++) {
			copy_with_plant(&runs[side][i], &traces[i],
					side == SIDE_NEW ? plant : &nothing);
			add_noise(&runs[side][i]);
		}
		pair[side] =
			(struct series){ .runs = must(calloc(NR_RUNS, sizeof(struct diff_run))),
					 .cost = estimate_cost(runs[side]),
					 .subtracted = true };
	}
	series_reconcile_costs(pair);
	for_each_side(side) {
		for (int i = 0; i < NR_RUNS; i++) {
			collect(&pair[side], &runs[side][i]);
			free(runs[side][i].calls);
		}
	}
}

static bool is_in_every_run(const struct function *function)
{
	for (const struct trace *trace = traces; trace < traces + NR_RUNS; trace++) {
		size_t calls = 0;

		for (size_t i = 0; i < trace->count; i++)
			calls += trace->calls[i].function == function;
		if (calls < 10)
			return false;
	}
	return true;
}

/* More calls of one that does no work would cost nothing. */
static struct plant choose_plant(bool more_calls)
{
	const struct trace *trace = &traces[0];

	for (;;) {
		struct plant plant = { trace->calls[next_random(&seed) % trace->count].function };
		double all = 0, calls = 0, leaf_work = 0, leaves = 0;

		for (const struct call *at = trace->calls; at < trace->calls + trace->count; at++) {
			bool chosen = at->function == plant.function;

			all += work_of(at, &true_cost);
			calls += chosen;
			leaves += chosen && !at->nr_callees;
			leaf_work += chosen && !at->nr_callees ? work_of(at, &true_cost) : 0;
		}
		/* Each function is as likely as another, however often it is called. */
		if (uniform() > 10 / calls || !is_in_every_run(plant.function))
			continue;
		if (!more_calls)
			plant.extra_ns = SLOWDOWN * all / calls;
		else if (leaves >= 10 && leaf_work > 60 * leaves)
			plant.extra_calls = (int)ceil(SLOWDOWN * all / leaf_work);
		else
			continue;
		return plant;
	}
}

static void judge(struct result *result, const struct plant *plant)
{
	static const struct gate no_limits;

	make_sides(result->series, plant);
	if (verdict_reach(result, &(struct result_config){ .gate = &no_limits }) || result->refusal)
		must(NULL);
}

static const struct row *first_row(const struct result *result)
{
	for (size_t i = 0; i < result->comparison.nr_rows; i++) {
		if (result_shows_row(result, i))
			return result->comparison.rows[i];
	}
	return NULL;
}

static void test_plants(void)
{
	int first = 0, explained = 0, missed = 0;

	for (int trial = 0; trial < NR_TRIALS; trial++) {
		struct result result __cleanup(result_clear) = {};
		struct plant plant = choose_plant(trial % 2);
		const struct row *row;

		judge(&result, &plant);
		row = first_row(&result);
		missed += result.verdict == VERDICT_UNCHANGED;
		if (!row || row->identity->function->name != plant.function->source_name)
			continue;
		first++;
		explained += row->cause == (trial % 2 ? CAUSE_CALLS : CAUSE_PER_CALL);
	}
	ok(first >= 95, "the planted function ranks first (%d of %d)", first, NR_TRIALS);
	ok(explained >= 90, "more calls are told from slower calls (%d)", explained);
	ok(missed <= 5, "the total is not called unchanged (%d times it is)", missed);
}

static void test_alarms(void)
{
	int alarms = 0;

	for (int trial = 0; trial < NR_TRIALS; trial++) {
		struct result result __cleanup(result_clear) = {};
		bool alarm;

		judge(&result, &nothing);
		alarm = result.verdict == VERDICT_REGRESSION;
		for (size_t i = 0; i < result.comparison.nr_rows; i++) {
			enum change change = result.comparison.rows[i]->change;

			alarm |= change == CHANGE_SLOWER || change == CHANGE_NEW;
		}
		alarms += alarm;
	}
	ok(alarms <= 5, "noise alone seldom makes the total or a function slower (%d of %d)",
	   alarms, NR_TRIALS);
}

int main(void)
{
	const char *samples = getenv("SAMPLES");

	seed = strtoull(getenv("SEED") ?: "1", NULL, 0);
	log_set_level(LOG_ERROR);
	for (int i = 0; i < NR_RUNS; i++) {
		if (samples && *samples)
			load(&traces[i], samples, i);
		else
			generate(&traces[i]);
	}
	true_cost = estimate_cost(traces);
	test_plants();
	test_alarms();
	for (int i = 0; i < NR_RUNS; i++)
		free(traces[i].calls);
	return done_testing();
}
