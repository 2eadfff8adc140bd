// SPDX-License-Identifier: GPL-2.0-only
/* The estimate of the tracer's cost, on calls whose true cost is known. */
#include <math.h>

#include "graph/passes/overhead.h"
#include "support/tap.h"

#define NR_FUNCTIONS 300

struct machine {
	double inner_ns, outer_ns;
	double page_ns; /* paid by one record in a hundred */
	double jitter; /* as a share of a call's time */
	double stall_ns; /* paid by one call in a thousand */
};

static double uniform(uint64_t *seed)
{
	return (double)(next_random(seed) % 1000000) / 1e6;
}

static double one_call(const struct machine *machine, int callees, double work_ns, uint64_t *seed)
{
	double ns = machine->inner_ns + callees * machine->outer_ns + work_ns;

	for (int record = 0; record <= callees; record++)
		ns += uniform(seed) < 0.01 ? machine->page_ns : 0;
	ns *= 1 + machine->jitter * (2 * uniform(seed) - 1);
	return ns + (uniform(seed) < 0.001 ? machine->stall_ns : 0);
}

static struct tracer_cost estimate(const struct machine *machine, int nr_calls, int most_callees)
{
	static struct func_ref functions[NR_FUNCTIONS];
	struct overhead *overhead __cleanup(overhead_release) = NULL;
	struct tracer_cost cost = { -1, -1, -1 };
	uint64_t seed = 1;

	overhead_new(&overhead);
	must(overhead);
	for (int i = 0; i < nr_calls; i++) {
		int function = (int)(next_random(&seed) % NR_FUNCTIONS);
		int callees = function % (most_callees + 1);
		/* Many functions do little, and a few do much. */
		double work_ns = 500 * pow(function / 300.0, 3);

		overhead_observe(overhead, &functions[function],
				 llround(one_call(machine, callees, work_ns, &seed)), callees);
	}
	overhead_estimate(overhead, &cost);
	return cost;
}

static double miss(struct tracer_cost cost, double true_ns)
{
	return fabs(cost.inner_ns + cost.outer_ns - true_ns);
}

int main(void)
{
	const struct machine exact = { 700, 900 };
	const struct machine paged = { 700, 900, .page_ns = 800 };
	const struct machine noisy = { 60, 90, .jitter = 0.2, .stall_ns = 50000 };
	struct tracer_cost cost;

	cost = estimate(&exact, 30000, 4);
	ok(fabs(cost.inner_ns - 700) < 1 && fabs(cost.outer_ns - 900) < 1,
	   "both parts are found where time is exact (%.1f, %.1f)", cost.inner_ns, cost.outer_ns);
	ok(cost.error_ns < 10, "and the error is small (%.1f)", cost.error_ns);

	cost = estimate(&paged, 300000, 4);
	ok(miss(cost, 1616) < 4, "a cost that few calls pay is spread over all (%.1f off)",
	   miss(cost, 1616));

	cost = estimate(&noisy, 30000, 4);
	ok(miss(cost, 150) < 10, "stalls do not move the estimate (%.1f off)", miss(cost, 150));
	ok(cost.error_ns > 30, "but they widen its error (%.1f)", cost.error_ns);

	cost = estimate(&exact, 4, 4);
	ok(cost.inner_ns == 0 && cost.outer_ns == 0, "a few calls give no estimate");
	cost = estimate(&exact, 30000, 0);
	ok(cost.inner_ns == 0 && cost.outer_ns == 0, "nor do leaves alone");
	return done_testing();
}
