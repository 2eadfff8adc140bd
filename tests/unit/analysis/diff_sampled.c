// SPDX-License-Identifier: GPL-2.0-only
/* Comparisons of made-up samples, where it is known what changed and how the machine drifted. */

#include "analysis/diff/verdict.h"
#include "output/diff/words.h"
#include "support/tap.h"
#include "trace/facts.h"
#include "util/containers/intern.h"
#include "util/log.h"

#define NR_BRANCHES 10
#define NR_FUNCTIONS 200 /* each branch has as many; its first calls the others */
#define PER_BRANCH (NR_FUNCTIONS / NR_BRANCHES)
#define USER NR_FUNCTIONS
#define SAMPLE_NS 250000.0
#define NR_TRIALS 40
#define SMALL 157 /* a function that has a quarter of a percent */

/* One side. Times are in samples of a run, at a speed of 1. */
struct side_plan {
	double time[NR_FUNCTIONS + 1];
	double calls[NR_FUNCTIONS]; /* all 0 without a trace */
	double slowness;
	double jitter; /* of a run's speed; at 0, the total is exact too */
	double unevenness; /* of each function, for all the runs alike */
	size_t nr_runs;
};

static unsigned short seed[3] = { 1, 2, 3 };
static struct result result;
static struct gate gate;
static double state[USER + 1]; /* how the machine favoured each function, on the last side made */
static struct result_config config = { .gate = &gate };

static double normal(void)
{
	return sqrt(-2 * log(1 - erand48(seed))) * cos(2 * M_PI * erand48(seed));
}

static double poisson(double mean)
{
	double count = 0, product = erand48(seed);

	if (mean > 100)
		return round(mean + sqrt(mean) * normal());
	while (product > exp(-mean)) {
		product *= erand48(seed);
		count++;
	}
	return count;
}

static const struct function *function(int number)
{
	return function_named(number == USER ? "[user]" : intern_printf("f%03d", number));
}

/* A few functions have much of the time, as in a kernel. */
static struct side_plan usual_plan(void)
{
	struct side_plan plan = { .slowness = 1, .jitter = 0.1, .unevenness = 0.05, .nr_runs = 5 };

	for (int i = 0; i < NR_FUNCTIONS; i++)
		plan.time[i] = 600.0 / (2 + i * 37 % NR_FUNCTIONS);
	plan.time[SMALL] = 7;
	plan.time[USER] = 100;
	return plan;
}

static double total_of(const struct side_plan *plan)
{
	double sum = 0;

	for (int i = 0; i <= USER; i++)
		sum += plan->time[i];
	return sum;
}

static void make_run(struct diff_run *run, const struct side_plan *plan)
{
	double slowness = plan->slowness * exp(plan->jitter * normal()), sum = 0, scale = 1;
	struct run_stack *stacks = must(calloc(USER + 2, sizeof(*stacks)));

	*run = (struct diff_run){ "run", stacks, USER + 2,
				  .traced = must(calloc(NR_FUNCTIONS, sizeof(*run->traced))) };
	stacks[0] = (struct run_stack){ function_named("all"), 0, FRAME_MARKER };
	for (int i = 0; i <= USER; i++) {
		stacks[1 + i] = (struct run_stack){ function(i),
						    i % PER_BRANCH ? 1 + i - i % PER_BRANCH : 0,
						    i == USER ? FRAME_MARKER : FRAME_TRACED,
						    poisson(plan->time[i] * state[i] * slowness) };
		sum += stacks[1 + i].self;
		if (i < USER && plan->calls[i])
			run->traced[run->nr_traced++] = (struct traced_function){ function(i),
										  plan->calls[i] };
	}
	if (!plan->jitter)
		scale = total_of(plan) * slowness / sum;
	for (int i = 1; i <= USER + 1; i++) {
		stacks[i].self *= scale * SAMPLE_NS;
		stacks[i].variance = stacks[i].self * SAMPLE_NS;
	}
}

static void make_sides(const struct side_plan *base, const struct side_plan *new)
{
	result_clear(&result);
	for_each_side(side) {
		const struct side_plan *plan = side == SIDE_BASE ? base : new;
		struct series *series = &result.series[side];

		for (int i = 0; i <= USER; i++)
			state[i] = exp(plan->unevenness * normal());
		*series = (struct series){ side_name(side),
					   must(calloc(plan->nr_runs, sizeof(struct diff_run))),
					   plan->nr_runs, .resolved = true };
		for (size_t i = 0; i < plan->nr_runs; i++)
			make_run(&series->runs[i], plan);
	}
}

static void reach_verdict(void)
{
	config.comparison.metric = (struct metric){ "time", UNIT_NS, .sampled = true };
	config.comparison.sampled = true;
	if (verdict_reach(&result, &config) || result.refusal)
		must(NULL);
}

static void judge(const struct side_plan *base, const struct side_plan *new)
{
	make_sides(base, new);
	reach_verdict();
}

static void set_limit(const char *limit)
{
	gate_clear(&gate);
	gate_add(&gate, limit);
}

static double change_percent(void)
{
	return percent_of_base(&result.comparison.total, estimate_delta(&result.comparison.total));
}

static size_t nr_blamed(void)
{
	size_t count = 0;

	for (size_t i = 0; i < result.comparison.nr_rows; i++)
		count += result.comparison.rows[i]->change != CHANGE_NONE;
	return count;
}

static bool is_first(int number)
{
	return result_shows_row(&result, 0) &&
	       result.comparison.rows[0]->identity->function->name == function(number)->name;
}

static void count(int nr_right, int needed, const char *name)
{
	ok(nr_right >= needed, "%s: %d of %d", name, nr_right, NR_TRIALS);
}

static void test_no_change(void)
{
	struct side_plan base = usual_plan(), new = base;
	int passed = 0, drifted = 0;

	for (int i = 0; i < NR_TRIALS; i++) {
		new.slowness = i % 2 ? 1.6 : 1 / 1.6;
		judge(&base, &new);
		passed += result.status == DIFF_COMPARED && !nr_blamed();
		drifted += fabs(result.comparison.drift.factor - new.slowness) <
			   result.comparison.drift.margin;
	}
	count(passed, 38, "drift alone passes, and no function is blamed");
	count(drifted, 35, "the drift is within its noise of the true one");
}

static void test_one_function(void)
{
	struct side_plan base = usual_plan();
	int first = 0, failed = 0, covered = 0;

	for (int i = 0; i < NR_TRIALS; i++) {
		struct side_plan new = base;
		int small = 100 + 2 * i, any = 5 * i;

		new.slowness = exp(0.3 * normal());
		while (base.time[small] > 10)
			small++;
		new.time[small] += 0.01 * total_of(&base);
		judge(&base, &new);
		first += is_first(small);

		new.time[small] = base.time[small];
		new.time[any] += 0.2 * total_of(&base);
		judge(&base, &new);
		failed += result.status == DIFF_FAILED && is_first(any);
		covered += fabs(change_percent() - 20 * state[any]) <
			   percent_of_base(&result.comparison.total,
					   result.comparison.total.margin);
	}
	count(first, 36, "1% more in a small function is ranked first");
	count(failed, 40, "20% more in any function fails, and is ranked first");
	count(covered, 36, "and the confidence interval holds the true change");
}

static void test_shapes(void)
{
	struct side_plan base = usual_plan(), new = base;

	/* None of these has enough samples to stand out alone. */
	for (int i = 0; i < 3 * PER_BRANCH; i++) {
		base.time[i] = 4;
		new.time[i] = 9;
	}
	judge(&base, &new);
	ok(result.status == DIFF_FAILED, "branches that doubled are no drift: %+.1f%%",
	   change_percent());

	base = usual_plan();
	base.time[7] = 4 * total_of(&base);
	new = base;
	new.time[7] *= 1.6;
	judge(&base, &new);
	ok(result.status == DIFF_FAILED && is_first(7),
	   "nor is a function that has most of the time: %+.1f%%", change_percent());

	base = (struct side_plan){ { 2000, 500 }, .slowness = 1, .jitter = 0.02, .nr_runs = 5 };
	new = base;
	new.slowness = 1.3;
	judge(&base, &new);
	ok(result.status == DIFF_FAILED && result.comparison.drift.basis == DRIFT_UNKNOWN,
	   "two functions cannot show drift, so all is change");
}

static void test_slower_throughout(void)
{
	struct side_plan base = usual_plan(), new = base;

	new.slowness = 1.5;
	judge(&base, &new);
	is_str(drift_finding(&result), "drift", "what slows all functions is taken for drift");
	ok(result.warnings.count && strstr(result.warnings.items[0], "--drift=keep"),
	   "with a warning");
	config.comparison.keep_drift = true;
	judge(&base, &new);
	ok(result.status == DIFF_FAILED, "whose option counts it");
	config.comparison.keep_drift = false;

	base.jitter = new.jitter = 0;
	judge(&base, &new);
	ok(result.status == DIFF_FAILED && fabs(change_percent() - 50) < 0.1,
	   "a machine that keeps exact time does not drift");

	new = base;
	new.time[SMALL] += 0.2 * total_of(&base);
	new.slowness = 1 / 1.2;
	judge(&base, &new);
	ok(result.status == DIFF_FAILED && fabs(change_percent() - 20) < 3,
	   "runs of a set duration are steady too, and do not hide a change");

	base = usual_plan();
	base.time[USER] = total_of(&base);
	new = base;
	new.slowness = 2.5;
	new.time[USER] /= 2.5;
	judge(&base, &new);
	ok(result.status == DIFF_FAILED && result.comparison.drift.basis == DRIFT_OF_USER,
	   "a kernel that is slower beside the same user space has not drifted");
}

static void test_calls(void)
{
	struct side_plan base = usual_plan(), new;

	for (int i = 0; i < NR_FUNCTIONS; i++)
		base.calls[i] = 1000;
	new = base;
	new.slowness = 1.4;
	new.time[SMALL] *= 20;
	judge(&base, &new);
	ok(is_first(SMALL) && result.comparison.rows[0]->cause == CAUSE_PER_CALL,
	   "the trace tells dearer calls");
	new.calls[SMALL] *= 20;
	judge(&base, &new);
	ok(is_first(SMALL) && result.comparison.rows[0]->cause == CAUSE_CALLS, "from more calls");

	new = base;
	new.slowness = 1.5;
	for (int i = 0; i < NR_FUNCTIONS; i++) {
		base.calls[i] = i % PER_BRANCH ? 0 : 1000;
		new.calls[i] = 1.5 * base.calls[i];
	}
	judge(&base, &new);
	ok(result.status == DIFF_FAILED && fabs(change_percent() - 50) < 3,
	   "more work is no drift, even if only the outer functions are traced");
	config.comparison.normalize = function(0)->name;
	judge(&base, &new);
	ok(result.verdict == VERDICT_UNCHANGED, "and for each call, nothing changed");
	config.comparison.normalize = NULL;
}

/* In NEW, @gain samples move from the first function to the second, which both sides inline there. */
static void judge_move(double loss, double gain)
{
	static const struct code_details code[NR_SIDES] = { { .hash = 1 }, { .hash = 2 } };
	struct side_plan base = usual_plan(), new = base;

	new.time[0] -= loss;
	new.time[1] += gain;
	make_sides(&base, &new);
	for_each_side(side) {
		struct series *series = &result.series[side];

		for (size_t i = 0; i < series->nr_runs; i++)
			series->runs[i].stacks[2].kind = FRAME_INLINE;
		map_put(&series->code, map_key(function(0)), 0, (void *)&code[side]);
	}
	reach_verdict();
}

static void test_recompiled(void)
{
	judge_move(200, 200);
	ok(!nr_blamed() && result.verdict == VERDICT_UNCHANGED,
	   "samples that move inside a recompiled function are no change");
	judge_move(0, 200);
	ok(nr_blamed() == 1 && is_first(1), "but an inlined function that grew is blamed by name");
}

static bool warns_of(const char *words)
{
	for (size_t i = 0; i < result.warnings.count; i++) {
		if (strstr(result.warnings.items[i], words))
			return true;
	}
	return false;
}

static void test_caveats(void)
{
	struct side_plan plan = usual_plan();

	for (int is_text = 0; is_text <= 1; is_text++) {
		make_sides(&plan, &plan);
		for (size_t i = 0; i < plan.nr_runs; i++) {
			struct diff_run *run = &result.series[SIDE_NEW].runs[i];

			run->sample_stats = (struct sample_stats){ 100, 100, 100,
								   .nr_unresolved = 30 };
			run->info.sampling.is_foreign = is_text;
			run->sampled_ns = 2e8;
			trace_info_set_fact(&run->info, FACT_UNTRACED_COUNTER "task-clock",
					    "1000000000");
		}
		verdict_reach(&result, &config);
		if (is_text) {
			ok(result.status == DIFF_SKIP && strstr(result.refusal, "unresolved"),
			   "text that is resolved less well than the other side is refused");
		} else {
			ok(warns_of("30% of the samples of NEW are unresolved"),
			   "a recording is only warned of");
			ok(warns_of("NEW cover only 20%"),
			   "as are samples that miss most of the time");
		}
	}
}

static void test_advice(void)
{
	struct side_plan plan = usual_plan();
	int asked = 0, helped = 0;

	plan.unevenness = 0;
	plan.jitter = 0.2;
	config.comparison.keep_drift = true;
	set_limit("15%");
	for (int i = 0; i < NR_TRIALS; i++) {
		plan.nr_runs = 3;
		judge(&plan, &plan);
		if (result.status != DIFF_SKIP || !result.more_runs || result.more_runs > 60)
			continue;
		asked++;
		plan.nr_runs += result.more_runs;
		judge(&plan, &plan);
		helped += result.status != DIFF_SKIP;
	}
	ok(asked >= NR_TRIALS / 2 && 2 * helped > asked,
	   "the runs that are asked for usually decide: %d of %d", helped, asked);
	config.comparison.keep_drift = false;
}

int main(void)
{
	log_set_level(LOG_SILENT);
	set_limit("8%");
	test_no_change();
	test_one_function();
	test_shapes();
	test_slower_throughout();
	test_calls();
	test_recompiled();
	test_caveats();
	test_advice();
	result_clear(&result);
	gate_clear(&gate);
	return done_testing();
}
