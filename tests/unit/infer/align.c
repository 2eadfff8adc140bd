// SPDX-License-Identifier: GPL-2.0-only
/* The aligner against a table of all costs, on random flows and sequences. */
#include "infer/align.h"

#include <string.h>

#include "support/tap.h"

#define NR_NODES 10
#define NR_NAMES 3
#define MAX_CALLEES 3
#define STRAY_COST 3
#define STRAY_BIT BIT(NR_NODES)
#define FAR 1000

struct example {
	struct align_model model;
	struct flow flow;
	struct flow_node nodes[NR_NODES];
	uint32_t next[NR_NODES][2];
	int pass[NR_NODES];
	struct price prices[NR_NODES][NR_NAMES];
	size_t nr_judged;
};

static const char names[NR_NAMES];
/* A result is a set of candidates, as an index into this. */
static const char sets[2 * STRAY_BIT];

static struct example *example_of(struct align_model *model)
{
	return container_of(model, struct example, model);
}

static int pass_node(struct align_model *model, const struct flow_node *node)
{
	return example_of(model)->pass[node - example_of(model)->nodes];
}

static int price_node(struct align_model *model, const struct flow_node *node, const void *callee,
		      struct price *ret)
{
	struct example *example = example_of(model);

	*ret = example->prices[node - example->nodes][(const char *)callee - names];
	return 0;
}

static int price_stray(struct align_model *model, const void *callee)
{
	return STRAY_COST;
}

static int judge(struct align_model *model, const void *callee, const struct site_match *candidates,
		 size_t count, bool stray, const void **ret)
{
	unsigned int set = stray ? STRAY_BIT : 0;

	for (size_t i = 0; i < count; i++)
		set |= BIT(candidates[i].node - example_of(model)->nodes);
	example_of(model)->nr_judged++;
	*ret = &sets[set];
	return 0;
}

static void ignore_passed(struct align_model *model, const struct flow_node *node,
			  unsigned int cost)
{
}

static uint8_t random_price(uint64_t *seed)
{
	return next_random(seed) % 3 ? COST_NEVER : next_random(seed) % 4;
}

/* Each node leads to the next, the last to the exit, and each also to any other. */
static void make_example(struct example *example, uint64_t *seed)
{
	*example = (struct example){
		.model = { pass_node, price_node, price_stray, judge, ignore_passed },
		.flow = { example->nodes, NR_NODES },
	};
	for (uint32_t i = 0; i < NR_NODES; i++) {
		bool is_call = i > FLOW_EXIT;

		example->next[i][0] = i == FLOW_ENTRY ? 2 : i + 1 < NR_NODES ? i + 1 : FLOW_EXIT;
		example->next[i][1] = 1 + next_random(seed) % (NR_NODES - 1);
		example->nodes[i] = (struct flow_node){
			.kind = is_call ? FLOW_DIRECT : FLOW_FORK,
			.next = example->next[i],
			.nr_next = i == FLOW_EXIT ? 0 : 1 + next_random(seed) % 2,
		};
		example->pass[i] = is_call ? next_random(seed) % 3 : 0;
		for (int name = 0; name < NR_NAMES; name++) {
			example->prices[i][name].once = is_call ? random_price(seed) : COST_NEVER;
			example->prices[i][name].again = is_call ? random_price(seed) : COST_NEVER;
		}
	}
}

/* The cheapest explanation in which callee number @forced comes from @source, a node or NR_NODES. */
static int cheapest(const struct example *example, const int *callees, int count, unsigned int ends,
		    int forced, int source)
{
	int costs[MAX_CALLEES + 1][NR_NODES], best = FAR;

	for (int i = 0; i <= count; i++)
		for (int n = 0; n < NR_NODES; n++)
			costs[i][n] = i || (ends & ALIGN_FROM_ENTRY && n != FLOW_ENTRY) ? FAR : 0;

	for (int i = 0; i <= count; i++) {
		int *now = costs[i];

		for (int round = 0; round < NR_NODES * NR_NODES; round++) {
			int n = round % NR_NODES;

			for (uint32_t j = 0; j < example->nodes[n].nr_next; j++)
				now[example->next[n][j]] = min(now[example->next[n][j]],
							       now[n] + example->pass[n]);
		}
		for (int n = 0; i < count && n < NR_NODES; n++) {
			struct price price = example->prices[n][callees[i]];
			int *then = costs[i + 1];

			if (i != forced || source == NR_NODES)
				then[n] = min(then[n], now[n] + STRAY_COST);
			if (i == forced && source != n)
				continue;
			then[n] = min(then[n], now[n] + price.again);
			for (uint32_t j = 0; j < example->nodes[n].nr_next; j++)
				then[example->next[n][j]] = min(then[example->next[n][j]],
								now[n] + price.once);
		}
	}
	for (int n = 0; n < NR_NODES; n++)
		if (n == FLOW_EXIT || !(ends & ALIGN_TO_EXIT))
			best = min(best, costs[count][n]);
	return best;
}

/* Returns how many callees got other candidates than they should. */
static int try_sequence(struct example *example, struct aligner *aligner, uint64_t *seed)
{
	int count = 1 + next_random(seed) % MAX_CALLEES, callees[MAX_CALLEES], best, nr_wrong = 0;
	unsigned int ends = next_random(seed) % 4;
	const void *items[MAX_CALLEES];

	for (int i = 0; i < count; i++) {
		callees[i] = next_random(seed) % NR_NAMES;
		items[i] = &names[callees[i]];
	}
	if (aligner_run(aligner, items, count, ends))
		return count;
	best = cheapest(example, callees, count, ends, -1, 0);
	for (int i = 0; i < count; i++) {
		unsigned int set = 0;

		for (int source = 0; source <= NR_NODES; source++)
			if (cheapest(example, callees, count, ends, i, source) <=
			    best + ALIGN_MARGIN)
				set |= BIT(source);
		nr_wrong += items[i] != &sets[set];
	}
	return nr_wrong;
}

static struct aligner *new_aligner(struct example *example, uint64_t *seed)
{
	struct aligner *aligner = NULL;

	make_example(example, seed);
	aligner_new(&example->flow, &example->model, &aligner);
	return must(aligner);
}

static void test_candidates(uint64_t seed)
{
	struct example example;
	int nr_wrong = 0;

	for (int i = 0; i < 200; i++) {
		struct aligner *aligner __cleanup(aligner_release) = new_aligner(&example, &seed);

		for (int j = 0; j < 20; j++)
			nr_wrong += try_sequence(&example, aligner, &seed);
	}
	is_int(nr_wrong, 0, "the candidates are the sites of all explanations within the margin");
}

static void test_long_sequence(uint64_t seed)
{
	enum {
		COUNT = 100000
	};
	const void **items __cleanup(memory_release) = must(calloc(COUNT, sizeof(*items)));
	struct example example;
	struct aligner *aligner __cleanup(aligner_release) = new_aligner(&example, &seed);

	for (int i = 0; i < COUNT; i++)
		items[i] = &names[i % NR_NAMES];
	is_int(aligner_run(aligner, items, COUNT, ALIGN_FROM_ENTRY | ALIGN_TO_EXIT), 0,
	       "100,000 callees are aligned");
	ok(example.nr_judged < 1000, "and few of the steps are worked out: %zu", example.nr_judged);
}

int main(void)
{
	test_candidates(1);
	test_long_sequence(2);
	return done_testing();
}
