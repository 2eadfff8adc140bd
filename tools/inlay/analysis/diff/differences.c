// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/differences.h"

#include <errno.h>

#include "trace/facts.h"
#include "util/containers/intern.h"

static const struct topic {
	const char *key, *label;
	const char *separators; /* between the parts that are compared */
} topics[] = {
	{ FACT_COMPILER, "compiler", "" },	{ FACT_CONFIG, "config", "\n" },
	{ FACT_BOOT_LINE, "boot line", " \n" }, { FACT_MITIGATIONS, "mitigations", "\n" },
	{ FACT_CPU_MODEL, "CPU model", "" },	{ FACT_ARCH, "architecture", "" },
	{ FACT_COMMAND, "workload", "" },
};

/* Beside the topics there are the release and the producers. */
_Static_assert(ARRAY_SIZE(topics) + 2 == MAX_DIFFERENCES, "MAX_DIFFERENCES is out of date");

/* Notes each part of @text in @known. Those that it lacked are added to @list, if there is one. */
static int add_parts(struct map *known, const char *text, const char *separators,
		     struct strlist *list)
{
	while (*(text += strspn(text, separators))) {
		size_t len = strcspn(text, separators);
		const char *part = intern_bytes(text, len);

		if (!part ||
		    (list && !map_get(known, map_key(part), 0) && strlist_add(list, part)) ||
		    map_put(known, map_key(part), 0, known))
			return -ENOMEM;
		text += len;
	}
	return 0;
}

/* Adds to each side's list the parts of its text that are new to it, and that the other lacks. */
static int add_difference(struct difference *difference, const char *base, const char *new,
			  const char *separators)
{
	const char *texts[] = { base, new };

	for_each_side(side) {
		struct map known __cleanup(map_clear) = {};
		struct strlist *list = &difference->only[side];

		for (size_t i = 0; i < list->count; i++) {
			if (map_put(&known, map_key(list->items[i]), 0, &known))
				return -ENOMEM;
		}
		if (add_parts(&known, texts[other_side(side)], separators, NULL) ||
		    add_parts(&known, texts[side], separators, list))
			return -ENOMEM;
	}
	return 0;
}

/* Keeps the difference that was being filled in, if it found anything. */
static void keep_difference(struct differences *differences, const char *key, const char *label)
{
	struct difference *difference = &differences->items[differences->count];

	if (!difference->only[SIDE_BASE].count && !difference->only[SIDE_NEW].count) {
		difference->nr_functions = 0;
		return;
	}
	difference->key = key;
	difference->label = label;
	differences->count++;
}

/* What only one side knows is no difference. */
static int add_topic(struct differences *differences, const struct topic *topic, const char *base,
		     const char *new)
{
	int err = 0;

	if (base && new)
		err = add_difference(&differences->items[differences->count], base, new,
				     topic->separators);
	keep_difference(differences, topic->key, topic->label);
	return err;
}

static const char *producer_of(const struct identity *identity, enum diff_side side)
{
	return identity->variants[side] ? identity->variants[side]->details->producer : NULL;
}

/* Flags may differ from one directory to the next, so each function is held against itself. */
static int add_producers(struct differences *differences, const struct identities *identities)
{
	struct difference *difference = &differences->items[differences->count];
	int err = 0;

	for (size_t i = 0; i < identities->count && !err; i++) {
		const char *base = producer_of(identities->items[i], SIDE_BASE);
		const char *new = producer_of(identities->items[i], SIDE_NEW);

		if (!base || !new || !strcmp(base, new))
			continue;
		difference->nr_functions++;
		err = add_difference(difference, base, new, " ");
	}
	keep_difference(differences, "producer", "compiled with");
	return err;
}

static int order_inlining(const void *left, const void *right)
{
	const struct inlining *a = left, *b = right;

	return compare(b->weight, a->weight) ?: compare(a->identity->id, b->identity->id);
}

static int list_inlining(struct differences *differences, const struct comparison *comparison)
{
	const struct stack_match *match = &comparison->match;

	differences->inlining = calloc(match->identities.count, sizeof(*differences->inlining));
	if (!differences->inlining)
		return -ENOMEM;
	for (size_t id = 0; id < match->identities.count; id++) {
		const struct presence *presence = &match->presence[id];
		enum inlining_change change = INLINING_ELSEWHERE;

		if (!presence->inlining_differs)
			continue;
		if (!(presence->forms[SIDE_NEW] & FORM_INLINED))
			change = INLINING_NO_LONGER;
		else if (!(presence->forms[SIDE_BASE] & FORM_INLINED))
			change = INLINING_NOW;
		differences->inlining[differences->nr_inlining++] = (struct inlining){
			match->identities.items[id],
			{ presence->forms[SIDE_BASE], presence->forms[SIDE_NEW] },
			change,
			comparison->totals[id][SIDE_BASE] + comparison->totals[id][SIDE_NEW],
		};
	}
	array_sort(differences->inlining, differences->nr_inlining, sizeof(*differences->inlining),
		   order_inlining);
	return 0;
}

int differences_build(struct differences *differences, const struct comparison *comparison)
{
	static const struct topic release = { "release", "kernel release", "" };
	const struct trace_info *base = &comparison->series[SIDE_BASE].runs[0].info;
	const struct trace_info *new = &comparison->series[SIDE_NEW].runs[0].info;
	int err = add_topic(differences, &release, base->release, new->release);

	for (size_t i = 0; i < ARRAY_SIZE(topics) && !err; i++)
		err = add_topic(differences, &topics[i], trace_info_fact(base, topics[i].key),
				trace_info_fact(new, topics[i].key));
	if (err || add_producers(differences, &comparison->match.identities))
		return -ENOMEM;
	return list_inlining(differences, comparison);
}

void differences_clear(struct differences *differences)
{
	for (size_t i = 0; i < MAX_DIFFERENCES; i++) {
		for_each_side(side)
			strlist_clear(&differences->items[i].only[side]);
	}
	free(differences->inlining);
	*differences = (struct differences){};
}
