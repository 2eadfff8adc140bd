// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/identity.h"

#include <ctype.h>
#include <errno.h>

#include "util/containers/intern.h"

/* A function as one side has it. */
struct side_function {
	const struct function *function;
	enum diff_side side;
	const char *name;
	const char *place; /* what tells it from others of its name: its file, or else its module */
};

struct function_list {
	struct side_function *items;
	size_t count, capacity;
	struct map seen;
	bool has_files[NR_SIDES];
};

static void functions_clear(struct function_list *list)
{
	free(list->items);
	map_clear(&list->seen);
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

static int functions_add(struct function_list *list, enum diff_side side,
			 const struct function *function)
{
	if (map_get(&list->seen, map_key(function), side))
		return 0;
	if (array_reserve(&list->items, &list->capacity, list->count + 1))
		return -ENOMEM;
	list->items[list->count++] = (struct side_function){ function, side,
							     source_name(function) };
	list->has_files[side] |= function->file != NULL;
	return map_put(&list->seen, map_key(function), side, list);
}

static int functions_add_side(struct function_list *list, enum diff_side side,
			      const struct series *series)
{
	for (const struct diff_run *run = series->runs; run < series->runs + series->nr_runs;
	     run++) {
		for (size_t i = 0; i < run->nr_stacks; i++) {
			if (functions_add(list, side, run->stacks[i].function))
				return -ENOMEM;
		}
		for (size_t i = 0; i < run->nr_traced; i++) {
			if (functions_add(list, side, run->traced[i].function))
				return -ENOMEM;
		}
	}
	map_for_each(entry, &series->code) {
		const struct code_details *details = entry->value;
		int err = functions_add(list, side,
					(const struct function *)(uintptr_t)entry->key1);

		for (size_t i = 0; i < details->nr_inlined && !err; i++)
			err = functions_add(list, side, details->inlined[i]);
		if (err)
			return err;
	}
	return 0;
}

static int order_functions(const void *left, const void *right)
{
	const struct side_function *a = left, *b = right;

	if (a->name != b->name)
		return intern_compare(a->name, b->name);
	if (a->place != b->place)
		return intern_compare(a->place, b->place);
	if (a->side != b->side)
		return compare(a->side, b->side);
	if (a->function->name != b->function->name)
		return intern_compare(a->function->name, b->function->name);
	if (a->function->module != b->function->module)
		return intern_compare(a->function->module, b->function->module);
	return compare(a->function->line, b->function->line);
}

/* How many functions from @first on have its name and, if asked, its place. */
static size_t count_alike(const struct side_function *first, const struct side_function *end,
			  bool by_place)
{
	const struct side_function *next = first;

	while (next < end && next->name == first->name &&
	       (!by_place || next->place == first->place))
		next++;
	return next - first;
}

static void relocate(struct side_function *group, size_t count, const char *from, const char *to)
{
	for (size_t i = 0; i < count; i++) {
		if (group[i].place == from)
			group[i].place = to;
	}
	array_sort(group, count, sizeof(*group), order_functions);
}

/* A name has moved if each side has it in exactly one place that the other side lacks. */
static void follow_move(struct side_function *group, size_t count)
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
static void adopt_unplaced(struct side_function *group, size_t count)
{
	size_t unplaced = group->place ? 0 : count_alike(group, group + count, true);

	if (unplaced && unplaced < count && group[unplaced].place == group[count - 1].place)
		relocate(group, count, NULL, group[unplaced].place);
}

static int add_variant(struct identities *set, struct identity *identity,
		       const struct side_function *item, const struct series *series)
{
	const struct code_details *details = map_get(&series->code, map_key(item->function), 0);
	struct variant variant = { identity->variants[item->side], item->function->name, details };

	if (!details)
		return 0;
	identity->variants[item->side] = arena_copy(&set->arena, &variant, sizeof(variant));
	return identity->variants[item->side] ? 0 : -ENOMEM;
}

static int add_identity(struct identities *set, const struct series pair[NR_SIDES],
			const struct side_function *group, size_t count, bool shares_name)
{
	struct identity *identity = arena_alloc(&set->arena, sizeof(*identity));
	struct function key = *group->function;

	if (!identity || array_reserve(&set->items, &set->capacity, set->count + 1))
		return -ENOMEM;
	for (const struct side_function *at = group; at < group + count; at++) {
		if (at->function->file || !key.file)
			key = *at->function;
		if (map_put(&set->by_function, map_key(at->function), at->side, identity) ||
		    add_variant(set, identity, at, &pair[at->side]))
			return -ENOMEM;
	}
	key.name = key.source_name = group->name;
	identity->function = function_get(&key);
	identity->shares_name = shares_name;
	identity->id = set->count;
	set->items[set->count++] = identity;
	return identity->function ? 0 : -ENOMEM;
}

static uint64_t inlined_key(const struct identity *function, enum diff_side side)
{
	return (uint64_t)function->id * NR_SIDES + side;
}

static int note_inlined(struct identities *set, enum diff_side side, const struct identity *host)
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

int identities_build(struct identities *set, const struct series pair[NR_SIDES], bool same_build)
{
	struct function_list list __cleanup(functions_clear) = {};
	size_t named, placed;
	bool by_file;

	if (functions_add_side(&list, SIDE_BASE, &pair[SIDE_BASE]) ||
	    functions_add_side(&list, SIDE_NEW, &pair[SIDE_NEW]))
		return -ENOMEM;
	by_file = list.has_files[SIDE_BASE] && list.has_files[SIDE_NEW];
	for (size_t i = 0; i < list.count; i++) {
		const struct function *function = list.items[i].function;

		list.items[i].place = by_file && function->file ? function->file : function->module;
	}
	array_sort(list.items, list.count, sizeof(*list.items), order_functions);

	for (size_t i = 0; i < list.count; i += named) {
		struct side_function *group = &list.items[i];

		named = count_alike(group, list.items + list.count, false);
		if (!same_build)
			follow_move(group, named);
		adopt_unplaced(group, named);
		for (size_t j = 0; j < named; j += placed) {
			placed = count_alike(group + j, group + named, true);
			if (add_identity(set, pair, group + j, placed, placed < named))
				return -ENOMEM;
		}
	}
	for (size_t i = 0; i < set->count; i++) {
		if (note_inlined(set, SIDE_BASE, set->items[i]) ||
		    note_inlined(set, SIDE_NEW, set->items[i]))
			return -ENOMEM;
	}
	return 0;
}

void identities_clear(struct identities *set)
{
	free(set->items);
	map_clear(&set->by_function);
	map_clear(&set->inlined);
	arena_clear(&set->arena);
	*set = (struct identities){};
}

const struct identity *identity_of(const struct identities *set, enum diff_side side,
				   const struct function *function)
{
	return map_get(&set->by_function, map_key(function), side);
}

bool identity_is_inlined(const struct identities *set, enum diff_side side,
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

struct code_layout identity_layout(const struct identity *identity, enum diff_side side)
{
	struct code_layout layout = {};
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
