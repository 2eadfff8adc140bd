// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/identity.h"

#include <ctype.h>
#include <errno.h>

#include "util/containers/intern.h"

/* A function as one side has it. */
struct sighting {
	const struct function *function;
	enum side_id side;
	const char *name;
	const char *place; /* what tells it from others of its name: its file, or else its module */
};

struct census {
	struct sighting *items;
	size_t count, capacity;
	struct map seen;
	bool has_files[NR_SIDES];
};

static void census_clear(struct census *census)
{
	free(census->items);
	map_clear(&census->seen);
}

/* Folded text also has names such as "libc.so.6", whose dots are no compiler's. */
static bool is_clone_suffix(const char *suffix)
{
	static const char *const words[] = { ".isra",	  ".constprop", ".part",       ".cold",
					     ".lto_priv", ".llvm",	".localalias", ".__uniq" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		size_t len = strlen(words[i]);

		if (!strncmp(suffix, words[i], len) && (!suffix[len] || suffix[len] == '.'))
			return true;
	}
	return isdigit((unsigned char)suffix[1]) && !suffix[1 + strspn(suffix + 1, "0123456789")];
}

static const char *source_name(const struct function *function)
{
	const char *suffix = function->name + symbol_base_length(function->name);

	return !*suffix || is_clone_suffix(suffix) ? function->source_name : function->name;
}

bool function_is_split_off(const struct function *function)
{
	return strstr(function->name, ".part.") || strstr(function->name, ".cold");
}

static int census_add(struct census *census, enum side_id side, const struct function *function)
{
	if (map_get(&census->seen, map_key(function), side))
		return 0;
	if (array_reserve(&census->items, &census->capacity, census->count + 1))
		return -ENOMEM;
	census->items[census->count++] = (struct sighting){ function, side, source_name(function) };
	census->has_files[side] |= function->file != NULL;
	return map_put(&census->seen, map_key(function), side, census);
}

static int census_add_side(struct census *census, enum side_id id, const struct diff_side *side)
{
	int err = 0;

	for (const struct run *run = side->runs; run < side->runs + side->nr_runs; run++) {
		for (size_t i = 0; i < run->nr_stacks && !err; i++)
			err = census_add(census, id, run->stacks[i].function);
	}
	map_for_each(entry, &side->code) {
		const struct code_details *details = entry->value;

		err = err   ?:
			      census_add(census, id,
					 (const struct function *)(uintptr_t)entry->key1);
		for (size_t i = 0; i < details->nr_inlined && !err; i++)
			err = census_add(census, id, details->inlined[i]);
	}
	return err;
}

static int order_texts(const char *a, const char *b)
{
	return a == b ? 0 : strcmp(a ?: "", b ?: "");
}

static int order_sightings(const void *left, const void *right)
{
	const struct sighting *a = left, *b = right;

	return order_texts(a->name, b->name)				     ?:
		       order_texts(a->place, b->place)			     ?:
		       compare(a->side, b->side)			     ?:
		       order_texts(a->function->name, b->function->name)     ?:
		       order_texts(a->function->module, b->function->module) ?:
		       compare(a->function->line, b->function->line);
}

/* How many sightings from @first on have its name and, if asked, its place. */
static size_t count_alike(const struct sighting *first, const struct sighting *end, bool by_place)
{
	const struct sighting *next = first;

	while (next < end && next->name == first->name &&
	       (!by_place || next->place == first->place))
		next++;
	return next - first;
}

static void relocate(struct sighting *group, size_t count, const char *from, const char *to)
{
	for (size_t i = 0; i < count; i++) {
		if (group[i].place == from)
			group[i].place = to;
	}
	array_sort(group, count, sizeof(*group), order_sightings);
}

/* A name has moved if each side has it in exactly one place that the other side lacks. */
static void follow_move(struct sighting *group, size_t count)
{
	const char *only_in[NR_SIDES] = {};
	size_t nr_only[NR_SIDES] = {}, alike;

	for (size_t i = 0; i < count; i += alike) {
		alike = count_alike(group + i, group + count, true);
		if (group[i].place && group[i].side == group[i + alike - 1].side) {
			only_in[group[i].side] = group[i].place;
			nr_only[group[i].side]++;
		}
	}
	if (nr_only[SIDE_BASE] == 1 && nr_only[SIDE_NEW] == 1)
		relocate(group, count, only_in[SIDE_BASE], only_in[SIDE_NEW]);
}

/* A function without a place is the one that has its name, unless there are several. */
static void adopt_unplaced(struct sighting *group, size_t count)
{
	size_t unplaced = group->place ? 0 : count_alike(group, group + count, true);

	if (unplaced && unplaced < count && group[unplaced].place == group[count - 1].place)
		relocate(group, count, NULL, group[unplaced].place);
}

static int add_variant(struct identities *set, struct identity *identity,
		       const struct sighting *sighting, const struct diff_side *side)
{
	const struct code_details *details = map_get(&side->code, map_key(sighting->function), 0);
	struct variant variant = { identity->variants[sighting->side], sighting->function->name,
				   details };

	if (!details)
		return 0;
	identity->variants[sighting->side] = arena_copy(&set->arena, &variant, sizeof(variant));
	return identity->variants[sighting->side] ? 0 : -ENOMEM;
}

static int add_identity(struct identities *set, const struct diff_side sides[NR_SIDES],
			const struct sighting *group, size_t count, bool shares_name)
{
	struct identity *identity = arena_alloc(&set->arena, sizeof(*identity));
	struct function key = *group->function;
	int err = 0;

	if (!identity || array_reserve(&set->items, &set->capacity, set->count + 1))
		return -ENOMEM;
	for (const struct sighting *at = group; at < group + count && !err; at++) {
		if (at->function->file || !key.file)
			key = *at->function;
		err = map_put(&set->by_function, map_key(at->function), at->side, identity) ?:
			      add_variant(set, identity, at, &sides[at->side]);
	}
	key.name = key.source_name = group->name;
	identity->function = function_get(&key);
	identity->shares_name = shares_name;
	identity->id = set->count;
	set->items[set->count++] = identity;
	return identity->function ? err : -ENOMEM;
}

static uint64_t inlined_key(const struct identity *function, enum side_id side)
{
	return (uint64_t)function->id * NR_SIDES + side;
}

static int note_inlined(struct identities *set, enum side_id side, const struct identity *host)
{
	for (const struct variant *at = host->variants[side]; at; at = at->next) {
		for (size_t i = 0; i < at->details->nr_inlined; i++) {
			const struct identity *inlined = identity_of(set, side,
								     at->details->inlined[i]);

			/* A copy of a function in itself is its own part, inlined back. */
			if (inlined != host &&
			    map_put(&set->inlined, host->id, inlined_key(inlined, side), set))
				return -ENOMEM;
		}
	}
	return 0;
}

int identities_build(struct identities *set, const struct diff_side sides[NR_SIDES],
		     bool same_build)
{
	struct census census __cleanup(census_clear) = {};
	int err = census_add_side(&census, SIDE_BASE, &sides[SIDE_BASE]) ?:
			  census_add_side(&census, SIDE_NEW, &sides[SIDE_NEW]);
	bool by_file = census.has_files[SIDE_BASE] && census.has_files[SIDE_NEW];
	size_t named, placed;

	for (size_t i = 0; i < census.count; i++) {
		const struct function *function = census.items[i].function;

		census.items[i].place = by_file && function->file ? function->file :
								    function->module;
	}
	array_sort(census.items, census.count, sizeof(*census.items), order_sightings);

	for (size_t i = 0; i < census.count && !err; i += named) {
		struct sighting *group = &census.items[i];

		named = count_alike(group, census.items + census.count, false);
		if (!same_build)
			follow_move(group, named);
		adopt_unplaced(group, named);
		for (size_t j = 0; j < named && !err; j += placed) {
			placed = count_alike(group + j, group + named, true);
			err = add_identity(set, sides, group + j, placed, placed < named);
		}
	}
	for (size_t i = 0; i < set->count && !err; i++)
		err = note_inlined(set, SIDE_BASE, set->items[i]) ?:
			      note_inlined(set, SIDE_NEW, set->items[i]);
	return err;
}

void identities_clear(struct identities *set)
{
	free(set->items);
	map_clear(&set->by_function);
	map_clear(&set->inlined);
	arena_clear(&set->arena);
	*set = (struct identities){};
}

const struct identity *identity_of(const struct identities *set, enum side_id side,
				   const struct function *function)
{
	return map_get(&set->by_function, map_key(function), side);
}

bool identity_is_inlined(const struct identities *set, enum side_id side,
			 const struct identity *function, const struct identity *host)
{
	return map_get(&set->inlined, host->id, inlined_key(function, side));
}

/* Clones are numbered anew in each build, so symbols are paired by their code, not by name. */
static bool has_all_code_of(const struct variant *these, const struct variant *those)
{
	for (; those; those = those->next) {
		const struct variant *match = these;

		while (match && match->details->hash != those->details->hash)
			match = match->next;
		if (!match)
			return false;
	}
	return true;
}

enum code_change identity_code_change(const struct identity *identity)
{
	const struct variant *base = identity->variants[SIDE_BASE];
	const struct variant *new = identity->variants[SIDE_NEW];

	if (!base || !new)
		return CODE_UNKNOWN;
	if (!base->details->hash || !new->details->hash) {
		bool single = !base->next && !new->next;

		return single && base->details->size != new->details->size ? CODE_DIFFERS :
									     CODE_UNKNOWN;
	}
	/* One side may have run a part that the other never reached. */
	return has_all_code_of(base, new) || has_all_code_of(new, base) ? CODE_SAME : CODE_DIFFERS;
}
