// SPDX-License-Identifier: GPL-2.0-only
/* What a comparison makes of debug info and of the facts that a recording stores. */

#include "analysis/diff/verdict.h"
#include "output/diff/words.h"
#include "support/tap.h"
#include "trace/facts.h"
#include "util/containers/intern.h"
#include "util/log.h"

#define NR_RUNS 5
#define MAX_STACKS 8

static const struct function *defined(const char *name, const char *file)
{
	return must((void *)function_get(
		&(struct function){ .name = intern(name), .file = intern(file) }));
}

static void start(struct result *result)
{
	result_clear(result);
	for_each_side(side) {
		struct series *series = &result->series[side];

		*series = (struct series){ side_name(side),
					   must(calloc(NR_RUNS, sizeof(struct diff_run))), NR_RUNS,
					   .resolved = true };
		for (struct diff_run *run = series->runs; run < series->runs + NR_RUNS; run++) {
			*run = (struct diff_run){ "run",
						  must(calloc(MAX_STACKS, sizeof(*run->stacks))),
						  2 };
			run->stacks[0] = (struct run_stack){ function_named("all"), 0,
							     FRAME_MARKER };
			run->stacks[1] = (struct run_stack){
				defined("top", "fs/top.c"), 0, FRAME_TRACED, 10000, 0, 10
			};
		}
	}
}

/* Adds calls by top() to every run. */
static void add(struct series *series, const struct function *function, double self, double calls)
{
	for (struct diff_run *run = series->runs; run < series->runs + NR_RUNS; run++)
		run->stacks[run->nr_stacks++] = (struct run_stack){ function, 1, FRAME_TRACED,
								    self,     0, calls };
}

static void set_top(struct series *series, double self, const struct code_details *details)
{
	for (struct diff_run *run = series->runs; run < series->runs + NR_RUNS; run++)
		run->stacks[1].self = self;
	map_put(&series->code, map_key(series->runs->stacks[1].function), 0, (void *)details);
}

static void set_fact(struct series *series, const char *key, const char *value)
{
	for (struct diff_run *run = series->runs; run < series->runs + NR_RUNS; run++)
		trace_info_set_fact(&run->info, key, value);
}

/* The runs get @median, and values up to @spread on either side of it. */
static void set_measure(struct series *series, const char *key, int median, int spread)
{
	for (int i = 0; i < NR_RUNS; i++) {
		char text[16];

		snprintf(text, sizeof(text), "%d", median + spread * (i - 2) / 2);
		trace_info_set_fact(&series->runs[i].info, key, text);
	}
}

/* "name change delta; " for each row that is shown. */
static const char *judge(struct result *result, bool same_build)
{
	static const struct gate no_limits;
	struct writer text __cleanup(writer_clear) = {};

	if (verdict_reach(result, &(struct result_config){ .comparison.same_build = same_build,
							   .gate = &no_limits }))
		must(NULL);
	for (size_t i = 0; !result->refusal && i < result->comparison.nr_rows; i++) {
		const struct row *row = result->comparison.rows[i];

		if (result_shows_row(result, i))
			writer_printf(&text, "%s:%s %s %+.0f; ", row->identity->function->file,
				      row->identity->function->name, change_names[row->change],
				      estimate_delta(&row->self));
	}
	return result->refusal ?: intern(must((void *)writer_string(&text)));
}

static void test_identity(struct result *result, struct series *base, struct series *new)
{
	start(result);
	add(base, defined("show", "fs/a.c"), 1000, 10);
	add(base, defined("show", "mm/b.c"), 3000, 10);
	add(new, defined("show", "fs/a.c"), 3000, 10);
	add(new, defined("show.isra.0", "mm/b.c"), 1000, 10);
	is_str(judge(result, false), "fs/a.c:show slower +2000; mm/b.c:show faster -2000; ",
	       "static functions of one name stay apart");
	is_str(result->comparison.origins[1].name, "mm", "and count for their own subsystems");

	for (int same_build = 0; same_build <= 1; same_build++) {
		start(result);
		add(base, defined("show", "fs/a.c"), 1000, 10);
		add(new, defined("show", "fs/b.c"), 1000, 10);
		is_str(judge(result, same_build),
		       same_build ? "fs/b.c:show new +1000; fs/a.c:show removed -1000; " : "",
		       same_build ? "but not within one build" :
				    "a function may move to another file");
	}
}

static void test_frameless_inlining(struct result *result, struct series *base, struct series *new)
{
	const struct function *leaf = defined("leaf", "fs/top.c");
	const struct code_details with = { 90, 16, 1, "cc -O2", &leaf, 1 };
	const struct code_details without = { 60, 64, 2, "cc -O2 -fno-inline" };

	start(result);
	set_top(base, 10000, &with);
	set_top(new, 6000, &without);
	add(new, leaf, 4000, 10);
	is_str(judge(result, false), "",
	       "an inlined function without a frame is not new when called");
	ok(result->differences.nr_inlining == 1 &&
		   result->differences.inlining->forms[SIDE_BASE] == FORM_INLINED &&
		   result->differences.inlining->forms[SIDE_NEW] == FORM_OUTLINED,
	   "it is no longer inlined");
	is_str(result->differences.items->only[SIDE_NEW].items[0], "-fno-inline",
	       "the flag is named");

	start(result);
	set_top(base, 10000, &with);
	set_top(new, 6000, &without);
	add(new, leaf, 9000, 10);
	is_str(judge(result, false), "fs/top.c:top slower +5000; ",
	       "if slower, it is so with its caller");

	start(result);
	set_top(base, 10000, &with);
	set_top(new, 10000, &with);
	add(base, leaf, 1000, 10);
	add(new, leaf, 3000, 30);
	is_str(judge(result, false), "fs/top.c:leaf slower +2000; ",
	       "more calls from the same code are the callee's own");
}

static void test_one_build(struct result *result, struct series *base, struct series *new)
{
	const struct function *leaf = defined("leaf", "fs/top.c");
	const struct code_details both = { 90, 16, 1, "cc -O2", &leaf, 1 };

	for (int by_code = 0; by_code <= 1; by_code++) {
		start(result);
		if (by_code) {
			set_top(base, 10000, &both);
			set_top(new, 10000, &both);
		}
		add(base, leaf, 0, 0);
		for (struct diff_run *run = base->runs; run < base->runs + NR_RUNS; run++)
			run->stacks[2].kind = FRAME_INLINE;
		add(new, leaf, 3000, 30);
		is_str(judge(result, !by_code), "fs/top.c:leaf slower +3000; ",
		       "a call that one build reached only in NEW has its own time");
		is_int(result->differences.nr_inlining, 0, "and is no change in inlining");
	}
}

static void test_untraced(struct result *result, struct series *base, struct series *new)
{
	start(result);
	set_measure(base, FACT_UNTRACED_WALL_NS, 100000, 1000);
	set_measure(new, FACT_UNTRACED_WALL_NS, 105000, 1000);
	judge(result, true);
	ok(result->verdict == VERDICT_REGRESSION && !strcmp(result->deciding->metric.name, "wall"),
	   "untraced runs give the verdict, though the traces agree");

	start(result);
	set_measure(base, FACT_UNTRACED_WALL_NS, 100000, 20000);
	set_measure(new, FACT_UNTRACED_WALL_NS, 101000, 30000);
	judge(result, true);
	is_int(result->verdict, VERDICT_INCONCLUSIVE, "their noise can make it inconclusive");

	start(result);
	set_measure(base, FACT_UNTRACED_WALL_NS, 100000, 20000);
	set_measure(new, FACT_UNTRACED_WALL_NS, 105000, 20000);
	set_measure(base, FACT_UNTRACED_COUNTER "cycles:k", 50000, 100);
	set_measure(new, FACT_UNTRACED_COUNTER "cycles:k", 45000, 100);
	judge(result, true);
	is_int(result->verdict, VERDICT_IMPROVEMENT, "kernel cycles go before wall time");

	start(result);
	set_measure(base, FACT_UNTRACED_WALL_NS, 100000, 1000);
	set_measure(new, FACT_UNTRACED_WALL_NS, 200000, 1000);
	set_measure(base, FACT_UNTRACED_COUNTER "task-clock", 50000, 100);
	set_measure(new, FACT_UNTRACED_COUNTER "task-clock", 50010, 100);
	judge(result, true);
	ok(result->verdict == VERDICT_UNCHANGED && result->warnings.count == 1 &&
		   strstr(result->warnings.items[0], "wall time rose by 100 us"),
	   "longer waits are pointed out");

	start(result);
	set_measure(base, FACT_UNTRACED_WALL_NS, 100000, 1000);
	set_measure(new, FACT_UNTRACED_WALL_NS, 200000, 1000);
	set_measure(base, FACT_UNTRACED_COUNTER "task-clock", 50000, 100);
	set_measure(new, FACT_UNTRACED_COUNTER "task-clock", 50010, 100);
	ok(!verdict_reach(result,
			  &(struct result_config){ .gate = &(struct gate){}, .metric = "wall" }) &&
		   result->verdict == VERDICT_REGRESSION,
	   "and the metric that is advised finds them");
}

static void test_facts(struct result *result, struct series *base, struct series *new)
{
	const struct difference *differences = result->differences.items;

	start(result);
	set_fact(base, FACT_CONFIG, "CONFIG_A=y\nCONFIG_HZ=100\n");
	set_fact(new, FACT_CONFIG, "CONFIG_A=y\nCONFIG_HZ=1000\n");
	set_fact(base, FACT_BOOT_LINE, "quiet ro");
	set_fact(new, FACT_BOOT_LINE, "ro mitigations=off quiet");
	set_fact(new, FACT_CPU_MODEL, "known on one side only");
	judge(result, false);
	if (is_int(result->differences.count, 2, "only facts that differ are reasons")) {
		is_str(differences[0].only[SIDE_BASE].items[0], "CONFIG_HZ=100",
		       "config, by the line");
		is_str(differences[1].only[SIDE_NEW].items[0], "mitigations=off",
		       "boot line, by the word");
	}

	start(result);
	set_fact(new, FACT_UNTRACED_EXIT_STATUS, "3");
	ok(strstr(judge(result, true), "failed with status 3") && result->status == DIFF_SKIP,
	   "a failed workload gives no verdict");

	start(result);
	base->runs[0].info.build_id = intern("aa");
	base->runs[1].info.build_id = intern("bb");
	ok(strstr(judge(result, true), "another kernel") && result->status == DIFF_ABORT,
	   "nor do runs of two kernels on one side");
}

int main(void)
{
	struct result result __cleanup(result_clear) = {};
	struct series *base = &result.series[SIDE_BASE], *new = &result.series[SIDE_NEW];

	log_set_level(LOG_SILENT);
	test_identity(&result, base, new);
	test_frameless_inlining(&result, base, new);
	test_one_build(&result, base, new);
	test_untraced(&result, base, new);
	test_facts(&result, base, new);
	return done_testing();
}
