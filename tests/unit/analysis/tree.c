// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/profile/clamp.h"
#include "output/export/folded.h"
#include "support/tap.h"
#include "util/containers/intern.h"

#define NR_SEEDS 60

static struct tree *new_tree(enum tree_root root, bool positions)
{
	struct tree *tree = NULL;

	tree_new(&(struct tree_config){ .root = root, .positions = positions }, NULL, &tree);
	return must(tree);
}

static const char *folded(struct tree *tree)
{
	struct writer out __cleanup(writer_clear) = {};
	bool err = tree_finish(tree) || tree_clamp(tree) || folded_write(&out, tree, false);

	tree_free(tree);
	return err ? NULL : intern(must((void *)writer_string(&out)));
}

static struct tree_node *add(struct tree *tree, struct tree_node *parent, const char *name,
			     int64_t self_ns)
{
	struct tree_node *node =
		must(tree_child(tree, parent, function_named(name), FRAME_TRACED, NULL));

	node->values[TRACED_TIME].self += self_ns;
	return node;
}

static void test_order(void)
{
	struct tree *tree = new_tree(ROOT_NONE, false);

	add(tree, add(tree, tree->top, "a", 1), "x", 2);
	add(tree, tree->top, "a_b", 3);
	add(tree, tree->top, "a.isra.0", 4);
	add(tree, tree->top, "a;b", 5);
	add(tree, tree->top, "idle", 0);
	is_str(folded(tree), "a 1\na.isra.0 4\na;x 2\na_b 8\n",
	       "lines are sorted bytewise, and those that read the same are summed");
}

static void test_names(void)
{
	struct tree *tree = new_tree(ROOT_NONE, false);

	add(tree, tree->top, "", 1);
	add(tree, tree->top, "a\n\033\177b", 2);
	add(tree, tree->top, "caf\xc3\xa9 \xff", 3);
	add(tree, tree->top, "x_[i]", 4);
	is_str(folded(tree), "_ 1\na___b 2\ncaf\xc3\xa9 \\xff 3\nx__i] 4\n",
	       "no name breaks a line or passes for an inlined frame");
}

static void test_deficits(void)
{
	struct tree *tree = new_tree(ROOT_NONE, false);
	struct tree_node *near = add(tree, tree->top, "near", 100);

	add(tree, near, "noisy", -40);
	add(tree, near, "sibling", 300);
	add(tree, tree->top, "far", 1000);
	is_str(folded(tree), "far 1000\nnear 90\nnear;sibling 270\n",
	       "a deficit is taken from the nearest relatives, in proportion");

	tree = new_tree(ROOT_NONE, false);
	add(tree, add(tree, tree->top, "a", 10), "b", -30);
	add(tree, tree->top, "c", 50);
	is_str(folded(tree), "c 30\n", "what they cannot cover is taken further up");

	tree = new_tree(ROOT_NONE, false);
	add(tree, add(tree, tree->top, "a", 10), "b", -30);
	is_str(folded(tree), "", "a negative total leaves nothing");
}

static void test_metrics(void)
{
	const struct metric_set metrics = {
		.items = { METRIC_SAMPLES, { "cycles", UNIT_EVENTS, true }, METRIC_TIME },
		.count = 3,
		.weight = 1,
	};
	struct writer out __cleanup(writer_clear) = {};
	struct tree *tree __cleanup(tree_release) = NULL;
	struct tree_node *outer, *inner;

	tree_new(&(struct tree_config){ .root = ROOT_NONE }, &metrics, &tree);
	outer = must(tree_child(must(tree), tree->top, function_named("read"), FRAME_TRACED, NULL));
	inner = must(tree_child(tree, outer, function_named("copy"), FRAME_INLINE, NULL));
	outer->values[0].self = 1;
	outer->values[2].self = -10;
	inner->values[0].self = 2;
	inner->values[1].self = 700;
	inner->values[2].self = 50;
	ok(!tree_finish(tree) && !tree_clamp(tree) && outer->values[0].total == 3 &&
		   tree_weight(tree, outer).total == 700,
	   "each metric is summed by itself");
	folded_write(&out, tree, false);
	folded_write(&out, tree, true);
	is_str(writer_string(&out), "read;copy_[i] 700\nread 1 0 0\nread;copy_[i] 2 700 40\n",
	       "any of them can be the weight, and an inlined frame can have its own");
}

/* One random trace, of which a run may leave out the added frames. */
struct run {
	struct tree *tree;
	uint64_t random;
	bool with_added;
	int64_t total_ns;
	uint64_t nr_calls;
};

static void feed(struct run *run, struct task *task, struct frame *parent, int depth)
{
	static const char *const names[] = { "a", "a.part.0", "b" }, *files[] = { "x.c", "y.c" };
	uint64_t dice = next_random(&run->random);
	struct function key = { intern(names[dice % 3]) };
	struct position called_at = { intern("z.c"), 1 + (dice >> 8) % 3 };
	struct sink *sink = &run->tree->sink;
	struct frame frame = { .parent = parent, .called_at = &called_at, .cpu = (dice >> 16) % 2 };
	bool shown;

	/* Only debug info tells static functions of one name apart. */
	key.file = run->with_added ? intern(files[(dice >> 20) % 2]) : NULL;
	frame.function = function_get(&key);
	frame.kind = (dice >> 24) % 2 ? FRAME_TRACED : FRAME_INLINE + (dice >> 28) % 2;
	shown = run->with_added || frame.kind == FRAME_TRACED;
	if (frame.kind == FRAME_TRACED) {
		frame.self_ns = (int64_t)((dice >> 32) % 200) - 85;
		run->total_ns += frame.self_ns;
		run->nr_calls++;
	}

	if (shown)
		sink->open(sink, task, &frame, NULL);
	for (uint64_t i = depth < 6 ? (dice >> 48) % 4 : 0; i; i--)
		feed(run, task, shown ? &frame : parent, depth + 1);
	if (shown)
		sink->close(sink, task, &frame, NULL);
}

struct outcome {
	bool totals_hold, has_deficit;
	/* Sums of time, each weighted by a hash of its stack: equal if every stack's time is. */
	uint64_t traced, rooted, all;
};

static uint64_t hash_stack(const struct tree_node *node, bool roots, bool added)
{
	uint64_t hash = 1;

	for (; node->parent; node = node->parent) {
		if (node->root_of ? roots : added || node->kind == FRAME_TRACED)
			hash = hash_pair(hash, intern_id(node->function->name) * 4 + node->kind);
	}
	return hash;
}

static struct outcome aggregate(uint64_t seed, enum tree_root root, bool added, bool positions)
{
	struct tree *tree __cleanup(tree_release) = new_tree(root, positions);
	struct run run = { tree, seed, added };
	int64_t *signed_ns __cleanup(memory_release) = NULL;
	struct outcome outcome = {};

	for (int i = 0; i < 30; i++)
		feed(&run, &(struct task){ i % 5, 0, intern(i % 2 ? "cat" : "sh") }, NULL, 0);
	outcome.totals_hold = !tree_finish(tree) &&
			      tree_weight(tree, tree->top).total == run.total_ns;
	signed_ns = must(calloc(tree->nr_nodes, sizeof(*signed_ns)));
	for (size_t i = 0; i < tree->nr_nodes; i++)
		signed_ns[i] = tree_weight(tree, tree->nodes[i]).self;
	outcome.totals_hold &= !tree_clamp(tree) &&
			       tree_weight(tree, tree->top).total == max(run.total_ns, 0) &&
			       tree->top->values[TRACED_CALLS].total == (int64_t)run.nr_calls;
	for (size_t i = 0; i < tree->nr_nodes; i++) {
		const struct tree_node *node = tree->nodes[i];
		int64_t self_ns = tree_weight(tree, node).self;

		outcome.totals_hold &= self_ns >= 0 && self_ns <= max(signed_ns[i], 0) + 1;
		outcome.has_deficit |= signed_ns[i] < 0;
		outcome.traced += self_ns * hash_stack(node, false, false);
		outcome.rooted += self_ns * hash_stack(node, true, false);
		outcome.all += self_ns * hash_stack(node, true, true);
	}
	return outcome;
}

static void test_random_traces(void)
{
	bool totals = true, deficits = true, roots = true, added = true, positions = true;

	for (uint64_t seed = 1; seed <= NR_SEEDS; seed++) {
		struct outcome plain = aggregate(seed, ROOT_NONE, false, false);

		for (enum tree_root root = ROOT_COMM; root <= ROOT_NONE; root++) {
			struct outcome without = aggregate(seed, root, false, false);
			struct outcome with = aggregate(seed, root, true, false);
			struct outcome apart = aggregate(seed, root, true, true);

			totals &= without.totals_hold && with.totals_hold && apart.totals_hold;
			deficits &= without.has_deficit;
			roots &= without.traced == plain.traced;
			added &= with.rooted == without.rooted;
			positions &= apart.all == with.all;
		}
	}
	ok(deficits, "every random trace has negative sums");
	ok(totals, "clamping keeps the signed total");
	ok(roots, "a stack of traced functions gets the same time whatever the root");
	ok(added, "removing the added frames gives the tree without them");
	ok(positions, "keeping positions apart changes no stack's time");
}

static const char *fold_migration(enum tree_root root)
{
	struct tree *tree = new_tree(root, false);
	struct task task = { 7, 1, intern("cat") };
	struct position nowhere = {};
	struct frame outer = { NULL, function_named("read"), &nowhere, .self_ns = 1 };
	struct frame inner = { &outer, function_named("copy"), &nowhere, .self_ns = 2, .cpu = 1 };

	tree->sink.open(&tree->sink, &task, &outer, NULL);
	tree->sink.open(&tree->sink, &task, &inner, NULL);
	tree->sink.close(&tree->sink, &task, &inner, NULL);
	tree->sink.close(&tree->sink, &task, &outer, NULL);
	return folded(tree);
}

int main(void)
{
	test_order();
	test_names();
	test_deficits();
	test_metrics();
	test_random_traces();
	is_str(fold_migration(ROOT_TASK), "cat-7;read 1\ncat-7;read;copy 2\n",
	       "a task's root has its name and ID");
	is_str(fold_migration(ROOT_CPU), "cpu0;read 1\ncpu1;read;copy 2\n",
	       "a task takes its stack along to another CPU");
	return done_testing();
}
