// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/reasons.h"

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
_Static_assert(ARRAY_SIZE(topics) + 2 == MAX_REASONS, "MAX_REASONS is out of date");

/* The next part of *@text, interned, in *@ret. Returns 1, 0 at the end, or -ENOMEM. */
static int next_part(const char **text, const char *separators, const char **ret)
{
	const char *start = *text + strspn(*text, separators);
	size_t len = strcspn(start, separators);

	if (!len)
		return 0;
	*text = start + len;
	*ret = intern_bytes(start, len);
	return *ret ? 1 : -ENOMEM;
}

/* Adds to @list the parts of @text that are neither in @other nor in @list. */
static int add_missing(struct strlist *list, const char *text, const char *other,
		       const char *separators)
{
	struct map known __cleanup(map_clear) = {};
	const char *part;
	int more;

	for (size_t i = 0; i < list->count; i++) {
		if (map_put(&known, map_key(list->items[i]), 0, list))
			return -ENOMEM;
	}
	while ((more = next_part(&other, separators, &part)) > 0) {
		if (map_put(&known, map_key(part), 0, list))
			return -ENOMEM;
	}
	while (more >= 0 && (more = next_part(&text, separators, &part)) > 0) {
		if (!map_get(&known, map_key(part), 0) &&
		    (map_put(&known, map_key(part), 0, list) || strlist_add(list, part)))
			return -ENOMEM;
	}
	return more;
}

static int add_difference(struct reason *reason, const char *base, const char *new,
			  const char *separators)
{
	return add_missing(&reason->only[SIDE_BASE], base, new, separators) ?:
		       add_missing(&reason->only[SIDE_NEW], new, base, separators);
}

/* Keeps the reason that was being filled in, if it found anything. */
static void keep_reason(struct reasons *reasons, const char *key, const char *label)
{
	struct reason *reason = &reasons->items[reasons->count];

	if (!reason->only[SIDE_BASE].count && !reason->only[SIDE_NEW].count) {
		reason->nr_functions = 0;
		return;
	}
	reason->key = key;
	reason->label = label;
	reasons->count++;
}

/* What only one side knows is no difference. */
static int add_topic(struct reasons *reasons, const struct topic *topic, const char *base,
		     const char *new)
{
	int err = 0;

	if (base && new)
		err = add_difference(&reasons->items[reasons->count], base, new, topic->separators);
	keep_reason(reasons, topic->key, topic->label);
	return err;
}

static const char *producer_of(const struct identity *identity, enum side_id side)
{
	return identity->variants[side] ? identity->variants[side]->details->producer : NULL;
}

/* Flags may differ from one directory to the next, so each function is held against itself. */
static int add_producers(struct reasons *reasons, const struct identities *identities)
{
	struct reason *reason = &reasons->items[reasons->count];
	int err = 0;

	for (size_t i = 0; i < identities->count && !err; i++) {
		const char *base = producer_of(identities->items[i], SIDE_BASE);
		const char *new = producer_of(identities->items[i], SIDE_NEW);

		if (!base || !new || !strcmp(base, new))
			continue;
		reason->nr_functions++;
		err = add_difference(reason, base, new, " ");
	}
	keep_reason(reasons, "producer", "compiled with");
	return err;
}

static int order_inlining(const void *left, const void *right)
{
	const struct inlining *a = left, *b = right;

	return compare(b->weight, a->weight) ?: compare(a->identity->id, b->identity->id);
}

static int list_inlining(struct reasons *reasons, const struct comparison *comparison)
{
	const struct match *match = &comparison->match;

	reasons->inlining = calloc(match->identities.count, sizeof(*reasons->inlining));
	if (!reasons->inlining)
		return -ENOMEM;
	for (size_t id = 0; id < match->identities.count; id++) {
		const struct presence *presence = &match->presence[id];

		if (!presence->reshaped)
			continue;
		reasons->inlining[reasons->nr_inlining++] = (struct inlining){
			match->identities.items[id],
			{ presence->forms[SIDE_BASE], presence->forms[SIDE_NEW] },
			comparison->totals[id][SIDE_BASE] + comparison->totals[id][SIDE_NEW],
		};
	}
	array_sort(reasons->inlining, reasons->nr_inlining, sizeof(*reasons->inlining),
		   order_inlining);
	return 0;
}

int reasons_build(struct reasons *reasons, const struct comparison *comparison)
{
	static const struct topic release = { "release", "kernel release", "" };
	const struct trace_info *base = &comparison->sides[SIDE_BASE].runs[0].info;
	const struct trace_info *new = &comparison->sides[SIDE_NEW].runs[0].info;
	int err = add_topic(reasons, &release, base->release, new->release);

	for (size_t i = 0; i < ARRAY_SIZE(topics) && !err; i++)
		err = add_topic(reasons, &topics[i], trace_info_fact(base, topics[i].key),
				trace_info_fact(new, topics[i].key));
	return err							     ?:
		       add_producers(reasons, &comparison->match.identities) ?:
		       list_inlining(reasons, comparison);
}

void reasons_clear(struct reasons *reasons)
{
	for (size_t i = 0; i < MAX_REASONS; i++) {
		for_each_side(side)
			strlist_clear(&reasons->items[i].only[side]);
	}
	free(reasons->inlining);
	*reasons = (struct reasons){};
}

struct layout identity_layout(const struct identity *identity, enum side_id side)
{
	struct layout layout = {};
	uint64_t largest = 0;

	for (const struct variant *at = identity->variants[side]; at; at = at->next) {
		layout.size += at->details->size;
		if (at->details->size > largest) {
			largest = at->details->size;
			layout.alignment = at->details->alignment;
		}
	}
	return layout;
}
