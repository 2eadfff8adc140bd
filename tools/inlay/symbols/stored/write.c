// SPDX-License-Identifier: GPL-2.0-only
/* Writes what was asked of a struct symbols, and all that it refers to. */
#include "symbols/stored/stored.h"

#include "symbols/answers.h"
#include "symbols/state.h"
#include "trace/rust.h"
#include "util/containers/intern.h"
#include "util/text/protobuf.h"

/*
 * Each store_*() adds a record unless it is there already, and returns its number, from 1 up. It
 * first stores all that the record refers to. NULL is 0, and an error sticks.
 */
struct stored_output {
	struct symbols *symbols;
	struct writer sections[NR_STORED_SECTIONS];
	uint64_t counts[NR_STORED_SECTIONS];
	struct map numbers; /* by section and pointer */
	struct arena arena;
	int err;
};

static void stored_output_clear(struct stored_output *store)
{
	for (size_t i = 0; i < NR_STORED_SECTIONS; i++)
		writer_clear(&store->sections[i]);
	map_clear(&store->numbers);
	arena_clear(&store->arena);
}

static bool failed(struct stored_output *store, int err)
{
	if (!store->err)
		store->err = err;
	return store->err;
}

/* Whether there is nothing to do for @item but to refer to it as *@ret. */
static bool is_stored(const struct stored_output *store, enum stored_section section,
		      const void *item, uint64_t *ret)
{
	const uint64_t *number = map_get(&store->numbers, section, map_key(item));

	*ret = number ? *number : 0;
	return number || !item || store->err;
}

static uint64_t add_record(struct stored_output *store, enum stored_section section,
			   const void *item)
{
	uint64_t number = ++store->counts[section];
	uint64_t *copy = arena_copy(&store->arena, &number, sizeof(number));

	failed(store, copy ? map_put(&store->numbers, section, map_key(item), copy) : -ENOMEM);
	return number;
}

static uint64_t store_string(struct stored_output *store, const char *string)
{
	struct writer *out = &store->sections[STORED_STRINGS];
	uint64_t number = 0;

	if (!string || is_stored(store, STORED_STRINGS, string, &number))
		return number;
	protobuf_varint(out, strlen(string));
	writer_str(out, string);
	return add_record(store, STORED_STRINGS, string);
}

/* As the trace spells it, so that it is found by an inlay that cannot demangle. */
static uint64_t store_kernel_name(struct stored_output *store, const char *name)
{
	const char *symbol = name ? intern(rust_symbol(name)) : NULL;

	if (name && !symbol)
		failed(store, -ENOMEM);
	return store_string(store, symbol);
}

static uint64_t store_function(struct stored_output *store, const struct function *function)
{
	struct writer *out = &store->sections[STORED_FUNCTIONS];
	uint64_t number;

	if (is_stored(store, STORED_FUNCTIONS, function, &number))
		return number;
	protobuf_varint(out, store_string(store, function->name));
	protobuf_varint(out, store_string(store, function->source_name));
	protobuf_varint(out, store_string(store, function->module));
	protobuf_varint(out, store_string(store, function->file));
	protobuf_varint(out, function->line);
	return add_record(store, STORED_FUNCTIONS, function);
}

static void put_type(struct writer *out, struct value_type type)
{
	protobuf_varint(out, type.kind);
	protobuf_varint(out, type.size);
}

static void put_signature(struct stored_output *store, struct writer *out,
			  const struct symbol *symbol)
{
	const struct signature *signature;

	if (failed(store, symbols_signature(store->symbols, symbol, &signature)))
		return;
	put_type(out, signature->result);
	protobuf_varint(out, signature->nr_parameters);
	for (unsigned int i = 0; i < signature->nr_parameters; i++) {
		protobuf_varint(out, store_string(store, signature->parameters[i].name));
		put_type(out, signature->parameters[i].type);
	}
}

static void put_details(struct stored_output *store, struct writer *out,
			const struct symbol *symbol)
{
	const struct code_details *details;

	if (failed(store, symbols_details(store->symbols, symbol, &details)))
		return;
	protobuf_varint(out, details->size);
	protobuf_varint(out, details->alignment);
	protobuf_varint(out, details->hash);
	protobuf_varint(out, store_string(store, details->producer));
	protobuf_varint(out, details->nr_inlined);
	for (size_t i = 0; i < details->nr_inlined; i++)
		protobuf_varint(out, store_function(store, details->inlined[i]));
}

static uint64_t store_symbol(struct stored_output *store, const struct symbol *symbol)
{
	struct writer *out = &store->sections[STORED_SYMBOLS];
	uint64_t number;

	if (is_stored(store, STORED_SYMBOLS, symbol, &number))
		return number;
	protobuf_varint(out, store_function(store, symbol->function));
	protobuf_varint(out, code_symbol_of(symbol)->address);
	protobuf_varint(out, code_symbol_of(symbol)->is_global);
	put_signature(store, out, symbol);
	put_details(store, out, symbol);
	return add_record(store, STORED_SYMBOLS, symbol);
}

static void put_position(struct stored_output *store, struct writer *out, struct position position)
{
	protobuf_varint(out, store_string(store, position.file));
	protobuf_varint(out, position.line);
}

static uint64_t store_inlined(struct stored_output *store, const struct inlined *inlined)
{
	struct writer *out = &store->sections[STORED_INLINED];
	uint64_t number;

	if (is_stored(store, STORED_INLINED, inlined, &number))
		return number;
	protobuf_varint(out, store_inlined(store, inlined->outer));
	protobuf_varint(out, store_function(store, inlined->function));
	put_position(store, out, inlined->called_at);
	return add_record(store, STORED_INLINED, inlined);
}

static uint64_t store_place(struct stored_output *store, const struct place *place)
{
	struct writer *out = &store->sections[STORED_PLACES];
	const struct branch *branch = &code_place_of(place)->branch;
	uint64_t number;

	if (is_stored(store, STORED_PLACES, place, &number))
		return number;
	protobuf_varint(out, store_symbol(store, place->host));
	protobuf_varint(out, store_inlined(store, place->inlined));
	put_position(store, out, place->position);
	protobuf_varint(out, branch->kind);
	protobuf_varint(out, branch->target);
	protobuf_varint(out, store_kernel_name(store, branch->import));
	return add_record(store, STORED_PLACES, place);
}

static void store_site(struct stored_output *store, const struct site_candidates *candidates)
{
	struct writer *out = &store->sections[STORED_SITES];
	const struct site_ref *site = candidates->site;

	if (symbols_is_stale(store->symbols, candidates->items[0].place->host))
		return;
	protobuf_varint(out, store_kernel_name(store, site->symbol));
	protobuf_varint(out, store_string(store, site->module));
	protobuf_varint(out, site->offset);
	protobuf_varint(out, site->size);
	protobuf_varint(out, site->addr);
	protobuf_varint(out, candidates->count);
	for (size_t i = 0; i < candidates->count; i++) {
		protobuf_varint(out, store_place(store, candidates->items[i].place));
		protobuf_varint(out, candidates->items[i].twin);
	}
	store->counts[STORED_SITES]++;
}

static void put_func_ref(struct stored_output *store, struct writer *out,
			 const struct func_ref *func)
{
	protobuf_varint(out, store_kernel_name(store, func->name));
	protobuf_varint(out, store_string(store, func->module));
	protobuf_varint(out, func->addr);
}

static void store_func(struct stored_output *store, const struct func_candidates *candidates)
{
	struct writer *out = &store->sections[STORED_FUNCS];

	if (symbols_is_stale(store->symbols, candidates->items[0]))
		return;
	put_func_ref(store, out, candidates->func);
	protobuf_varint(out, candidates->count);
	for (size_t i = 0; i < candidates->count; i++)
		protobuf_varint(out, store_symbol(store, candidates->items[i]));
	store->counts[STORED_FUNCS]++;
}

static void store_answer(struct stored_output *store, const struct answer *answer)
{
	struct writer *out = &store->sections[STORED_ANSWERS];

	if (symbols_is_stale(store->symbols, answer->question.symbol))
		return;
	protobuf_varint(out, answer->question.kind);
	protobuf_varint(out, store_symbol(store, answer->question.symbol));
	protobuf_varint(out, store_symbol(store, answer->question.other));
	put_func_ref(store, out, answer->question.func ?: &(struct func_ref){});
	protobuf_varint(out, 0); /* a value, which no kind of question has so far */
	protobuf_varint(out, answer->nr_places);
	for (size_t i = 0; i < answer->nr_places; i++)
		protobuf_varint(out, store_place(store, answer->places[i]));
	store->counts[STORED_ANSWERS]++;
}

static void store_fit(struct stored_output *store, const struct symbols_fit *fit)
{
	protobuf_varint(&store->sections[STORED_FIT], fit->build_id_checked);
	protobuf_varint(&store->sections[STORED_FIT], fit->nr_sizes_checked);
	store->counts[STORED_FIT]++;
}

int symbols_export(struct symbols *symbols, struct writer *out)
{
	struct stored_output store __cleanup(stored_output_clear) = { symbols };

	for (size_t i = 0; i < symbols->sites.count; i++)
		store_site(&store, symbols->sites.values[i]);
	for (size_t i = 0; i < symbols->funcs.count; i++)
		store_func(&store, symbols->funcs.values[i]);
	for (size_t i = 0; i < symbols->answers.count; i++)
		store_answer(&store, symbols->answers.values[i]);
	store_fit(&store, &symbols->kernel.fit);
	for (size_t i = 0; i < NR_STORED_SECTIONS; i++)
		failed(&store, store.sections[i].err);
	if (store.err)
		return store.err;

	writer_str(out, STORED_MAGIC);
	protobuf_varint(out, STORED_VERSION);
	for (size_t i = 0; i < NR_STORED_SECTIONS; i++) {
		protobuf_varint(out, i);
		protobuf_varint(out, store.counts[i]);
		protobuf_varint(out, store.sections[i].len);
		writer_bytes(out, store.sections[i].data, store.sections[i].len);
	}
	return out->err;
}
