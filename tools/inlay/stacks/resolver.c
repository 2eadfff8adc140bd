// SPDX-License-Identifier: GPL-2.0-only
#include "stacks/resolver.h"

#include <errno.h>

#include "infer/irq_enable.h"
#include "infer/skipped.h"
#include "stacks/entry_code.h"
#include "symbols/printed.h"
#include "trace/limits.h"
#include "util/containers/arena.h"
#include "util/containers/intern.h"
#include "util/containers/map.h"

struct frame_list {
	struct stack_frame *items; /* the outermost first */
	size_t count, capacity;
};

/* What one site stands for. */
struct resolved_site {
	const struct site_ref *site;
	const struct place *place; /* NULL if debug info does not know it */
	struct frame_list frames;
	unsigned int entry_traits; /* enum entry_traits */
	bool interrupted;
	bool is_unresolved;
	bool after_irq_enable;
};

struct stack_resolver {
	struct symbols *symbols;
	struct map sites; /* by site, and whether it was interrupted */
	struct map gaps; /* by resolved site, and the next symbol inwards: the skipped frames */
	struct arena arena;
	struct frame_list scratch, result;
	const struct resolved_site *resolved[MAX_STACK_DEPTH];
	const struct function *user, *guest, *truncated;
};

int stack_resolver_new(struct symbols *symbols, struct stack_resolver **ret)
{
	struct stack_resolver *resolver __cleanup(memory_release) = calloc(1, sizeof(*resolver));

	if (!resolver)
		return -ENOMEM;
	resolver->symbols = symbols;
	resolver->user = function_named(FRAME_NAME_USER);
	resolver->guest = function_named(FRAME_NAME_GUEST);
	resolver->truncated = function_named(FRAME_NAME_TRUNCATED);
	if (!resolver->user || !resolver->guest || !resolver->truncated)
		return -ENOMEM;
	*ret = take(resolver);
	return 0;
}

void stack_resolver_free(struct stack_resolver *resolver)
{
	if (!resolver)
		return;
	map_clear(&resolver->sites);
	map_clear(&resolver->gaps);
	arena_clear(&resolver->arena);
	free(resolver->scratch.items);
	free(resolver->result.items);
	free(resolver);
}

static int append(struct frame_list *list, const struct stack_frame *frames, size_t count)
{
	if (array_reserve(&list->items, &list->capacity, list->count + count + 1))
		return -ENOMEM;
	for (size_t i = 0; i < count; i++)
		list->items[list->count++] = frames[i];
	return 0;
}

/* Adds the host of @place, and its inlined functions down to @inlined, which is at @position. */
static int append_chain(struct frame_list *list, const struct place *place,
			const struct inlined *inlined, struct position position, unsigned int flags)
{
	struct stack_frame frame = { place->host->function, position, place->host, FRAME_TRACED,
				     flags };

	if (inlined) {
		int err = append_chain(list, place, inlined->outer, inlined->called_at, flags);

		if (err)
			return err;
		frame = (struct stack_frame){ inlined->function, position, NULL, FRAME_INLINE,
					      flags };
	}
	return append(list, &frame, 1);
}

static int append_place(struct frame_list *list, const struct place *place, unsigned int flags)
{
	return append_chain(list, place, place->inlined, place->position, flags);
}

/* A function's .cold part has a symbol of its own. */
static int append_name(struct frame_list *list, const struct site_ref *site, enum frame_kind kind)
{
	const char *name = site->symbol ?: FRAME_NAME_UNKNOWN, *cold = strstr(name, ".cold");
	struct function key = { intern_bytes(name, cold ? (size_t)(cold - name) : strlen(name)),
				.module = site->module };
	struct stack_frame frame = { key.name ? function_get(&key) : NULL, .kind = kind };

	return frame.function ? append(list, &frame, 1) : -ENOMEM;
}

static int append_names(struct frame_list *list, const struct site_ref *site)
{
	int err = append_name(list, site, FRAME_TRACED);

	while (!err && (site = site->inlined))
		err = append_name(list, site, FRAME_INLINE);
	return err;
}

/* Moves the frames in the scratch list to where they last. */
static int keep_scratch(struct stack_resolver *resolver, struct frame_list *ret)
{
	struct frame_list *scratch = &resolver->scratch;

	ret->count = scratch->count;
	scratch->count = 0;
	if (!ret->count)
		return 0;
	ret->items = arena_copy(&resolver->arena, scratch->items, ret->count * sizeof(*ret->items));
	return ret->items ? 0 : -ENOMEM;
}

static bool is_bare_name(const struct site_ref *site)
{
	return !site->addr && !site->offset && !site->size;
}

/* Returns an enum site_status, or a negative errno. */
static int find_place(struct symbols *symbols, struct resolved_site *resolved)
{
	struct site_ref key = *resolved->site;
	const struct site_ref *site;
	int status;

	if (!symbols)
		return SITE_UNKNOWN;
	if (key.flags & SITE_PRINTED) {
		status = symbols_complete_site(symbols, resolved->site, resolved->interrupted,
					       &key);
		if (status <= 0)
			return status ? status : SITE_UNKNOWN;
		resolved->site = site_ref_get(&key);
		if (!resolved->site)
			return -ENOMEM;
	} else if (is_bare_name(&key)) {
		return SITE_UNKNOWN;
	}
	/* The symbols take a site for a return address, and so look at the byte before it. */
	if (resolved->interrupted) {
		key.offset += key.symbol != NULL;
		key.addr += key.addr != 0;
	}
	site = site_ref_get(&key);
	if (!site)
		return -ENOMEM;
	status = symbols_resolve(symbols, site, NULL, NULL, &resolved->place);
	if (status != SITE_RESOLVED)
		resolved->place = NULL;
	return status;
}

static int describe_site(struct stack_resolver *resolver, struct resolved_site *resolved)
{
	const struct site_ref *given = resolved->site;
	int err, status = find_place(resolver->symbols, resolved);
	struct stack_frame *host;

	if (status < 0)
		return status;
	/* Generated code has no source to find. */
	resolved->is_unresolved = resolver->symbols ? !resolved->place && status != SITE_GENERATED :
						      !resolved->site->symbol;
	if (resolved->place)
		err = append_place(&resolver->scratch, resolved->place, 0);
	else
		err = append_names(&resolver->scratch, given);
	if (err)
		return err;

	host = &resolver->scratch.items[0];
	resolved->entry_traits = entry_code_traits(host->function->name);
	if (resolved->entry_traits & ENTRY_INTERRUPT)
		host->flags |= FRAME_INTERRUPT;
	if (resolved->place && resolved->interrupted) {
		int follows = follows_irq_enable(resolver->symbols, resolved->site,
						 resolved->place);

		if (follows < 0)
			return follows;
		resolved->after_irq_enable = follows;
	}
	return keep_scratch(resolver, &resolved->frames);
}

static int resolve_site(struct stack_resolver *resolver, const struct site_ref *site,
			bool interrupted, const struct resolved_site **ret)
{
	struct resolved_site *resolved = map_get(&resolver->sites, map_key(site), interrupted);
	int err;

	*ret = resolved;
	if (resolved)
		return 0;
	resolved = arena_alloc(&resolver->arena, sizeof(*resolved));
	if (!resolved)
		return -ENOMEM;
	resolved->site = site;
	resolved->interrupted = interrupted;
	err = describe_site(resolver, resolved);
	if (err)
		return err;
	*ret = resolved;
	return map_put(&resolver->sites, map_key(site), interrupted, resolved);
}

static int describe_gap(struct stack_resolver *resolver, const struct stack_gap *gap,
			struct frame_list *ret)
{
	const struct place *places[MAX_SKIPPED];
	int count = find_skipped(resolver->symbols, gap, places);

	if (count < 0)
		return count;
	for (int i = 0; i < count; i++) {
		int err = append_place(&resolver->scratch, places[i], FRAME_INFERRED);

		if (err)
			return err;
	}
	return keep_scratch(resolver, ret);
}

/* Adds the frames that the stack has skipped between two of its sites. */
static int append_gap(struct stack_resolver *resolver, const struct resolved_site *outer,
		      const struct resolved_site *inner, struct source_stack *stack)
{
	struct frame_list *skipped;
	uint64_t callee;

	if (!outer->place || !inner->place || outer->interrupted)
		return 0;
	callee = map_key(inner->place->host) | inner->interrupted;
	skipped = map_get(&resolver->gaps, map_key(outer), callee);
	if (!skipped) {
		struct stack_gap gap = { outer->site, outer->place, inner->place->host,
					 inner->interrupted };
		int err;

		skipped = arena_alloc(&resolver->arena, sizeof(*skipped));
		if (!skipped)
			return -ENOMEM;
		err = describe_gap(resolver, &gap, skipped);
		if (!err)
			err = map_put(&resolver->gaps, map_key(outer), callee, skipped);
		if (err)
			return err;
	}
	stack->has_inferred |= skipped->count > 0;
	return append(&resolver->result, skipped->items, skipped->count);
}

static int append_marker(struct stack_resolver *resolver, const struct function *function)
{
	return append(&resolver->result, &(struct stack_frame){ function, .kind = FRAME_MARKER },
		      1);
}

/* From the inside out, as a frame tells how to read the address that comes after it. */
static int resolve_sites(struct stack_resolver *resolver, const struct stack_ref *stack,
			 unsigned int count)
{
	bool interrupted = stack->interrupted;

	for (unsigned int i = 0; i < count; i++) {
		int err = resolve_site(resolver, stack->sites[i], interrupted,
				       &resolver->resolved[i]);

		if (err)
			return err;
		interrupted = resolver->resolved[i]->entry_traits & ENTRY_SAVES_REGISTERS;
	}
	return 0;
}

int stack_resolve(struct stack_resolver *resolver, const struct stack_ref *stack,
		  struct source_stack *ret)
{
	unsigned int count = min(stack->nr_sites, (unsigned int)MAX_STACK_DEPTH);
	int err = resolve_sites(resolver, stack, count);

	*ret = (struct source_stack){};
	resolver->result.count = 0;
	if (!err && (stack->truncated || count < stack->nr_sites || !count))
		err = append_marker(resolver, resolver->truncated);
	for (unsigned int i = count; !err && i-- > 0;) {
		const struct resolved_site *site = resolver->resolved[i];

		ret->has_unresolved |= site->is_unresolved;
		ret->after_irq_enable = site->after_irq_enable;
		err = append(&resolver->result, site->frames.items, site->frames.count);
		if (!err && i > 0)
			err = append_gap(resolver, site, resolver->resolved[i - 1], ret);
	}
	ret->frames = resolver->result.items;
	ret->nr_frames = resolver->result.count;
	return err;
}

int stack_resolve_sample(struct stack_resolver *resolver, const struct sample *sample,
			 struct source_stack *ret)
{
	int err;

	if (sample->type == SAMPLE_KERNEL)
		return stack_resolve(resolver, &sample->stack, ret);
	resolver->result.count = 0;
	err = append_marker(resolver,
			    sample->type == SAMPLE_USER ? resolver->user : resolver->guest);
	*ret = (struct source_stack){ resolver->result.items, resolver->result.count };
	return err;
}
