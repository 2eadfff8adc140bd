// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/stored/stored.h"

#include "symbols/dwarf/details.h"
#include "symbols/state.h"
#include "trace/rust.h"
#include "util/containers/intern.h"
#include "util/text/protobuf.h"

/*
 * Each store_*() adds a record unless it is there already, and returns its number, from 1 up. It
 * first stores all that the record refers to. NULL is 0, and an error sticks.
 */
struct exporter {
	struct symbols *symbols;
	struct writer sections[NR_STORED_SECTIONS];
	uint64_t counts[NR_STORED_SECTIONS];
	struct map numbers; /* by section and pointer */
	struct arena arena;
	int err;
};

static void exporter_clear(struct exporter *exporter)
{
	for (size_t i = 0; i < NR_STORED_SECTIONS; i++)
		writer_clear(&exporter->sections[i]);
	map_clear(&exporter->numbers);
	arena_clear(&exporter->arena);
}

static bool failed(struct exporter *exporter, int err)
{
	exporter->err = exporter->err ?: err;
	return exporter->err;
}

/* Whether there is nothing to do for @item but to refer to it as *@ret. */
static bool is_settled(const struct exporter *exporter, enum stored_section section,
		       const void *item, uint64_t *ret)
{
	const uint64_t *number = map_get(&exporter->numbers, section, map_key(item));

	*ret = number ? *number : 0;
	return number || !item || exporter->err;
}

static uint64_t add_record(struct exporter *exporter, enum stored_section section, const void *item)
{
	uint64_t number = ++exporter->counts[section];
	uint64_t *copy = arena_copy(&exporter->arena, &number, sizeof(number));

	failed(exporter,
	       copy ? map_put(&exporter->numbers, section, map_key(item), copy) : -ENOMEM);
	return number;
}

static uint64_t store_string(struct exporter *exporter, const char *string)
{
	struct writer *out = &exporter->sections[STORED_STRINGS];
	uint64_t number;

	if (is_settled(exporter, STORED_STRINGS, string, &number))
		return number;
	protobuf_varint(out, strlen(string));
	writer_str(out, string);
	return add_record(exporter, STORED_STRINGS, string);
}

/* As the trace spells it, so that it is found by an inlay that cannot demangle. */
static uint64_t store_kernel_name(struct exporter *exporter, const char *name)
{
	const char *symbol = name ? intern(rust_symbol(name)) : NULL;

	if (name && !symbol)
		failed(exporter, -ENOMEM);
	return store_string(exporter, symbol);
}

static uint64_t store_function(struct exporter *exporter, const struct function *function)
{
	struct writer *out = &exporter->sections[STORED_FUNCTIONS];
	uint64_t number;

	/* Only object_function() gives none. */
	if (!function) {
		failed(exporter, -ENOMEM);
		return 0;
	}
	if (is_settled(exporter, STORED_FUNCTIONS, function, &number))
		return number;
	protobuf_varint(out, store_string(exporter, function->name));
	protobuf_varint(out, store_string(exporter, function->source_name));
	protobuf_varint(out, store_string(exporter, function->module));
	protobuf_varint(out, store_string(exporter, function->file));
	protobuf_varint(out, function->line);
	return add_record(exporter, STORED_FUNCTIONS, function);
}

static void put_type(struct writer *out, struct value_type type)
{
	protobuf_varint(out, type.kind);
	protobuf_varint(out, type.size);
}

static void put_signature(struct exporter *exporter, struct writer *out,
			  const struct symbol *symbol)
{
	const struct signature *signature;

	if (failed(exporter, symbols_signature(exporter->symbols, symbol, &signature)))
		return;
	put_type(out, signature->result);
	protobuf_varint(out, signature->nr_parameters);
	for (unsigned int i = 0; i < signature->nr_parameters; i++) {
		protobuf_varint(out, store_string(exporter, signature->parameters[i].name));
		put_type(out, signature->parameters[i].type);
	}
}

static void put_functions(struct exporter *exporter, struct writer *out,
			  const struct function *const *functions, size_t count)
{
	protobuf_varint(out, count);
	for (size_t i = 0; i < count; i++)
		protobuf_varint(out, store_function(exporter, functions[i]));
}

static void put_details(struct exporter *exporter, struct writer *out, const struct symbol *symbol)
{
	struct function_list list __cleanup(function_list_clear) = {};
	const struct code_symbol *code = code_symbol_of(symbol);
	const struct code_details *details;

	if (failed(exporter, symbols_details(exporter->symbols, symbol, &details)))
		return;
	protobuf_varint(out, details->size);
	protobuf_varint(out, details->alignment);
	protobuf_varint(out, details->hash);
	protobuf_varint(out, store_string(exporter, details->producer));
	if (!code->object || code->object->with_sources)
		put_functions(exporter, out, details->inlined, details->nr_inlined);
	else if (!failed(exporter, details_list_inlined(code, true, &list)))
		put_functions(exporter, out, list.items, list.count);
}

static uint64_t store_symbol(struct exporter *exporter, const struct symbol *symbol)
{
	struct writer *out = &exporter->sections[STORED_SYMBOLS];
	const struct function *function;
	const struct code_symbol *code;
	uint64_t number;

	if (is_settled(exporter, STORED_SYMBOLS, symbol, &number))
		return number;
	code = code_symbol_of(symbol);
	function = symbol->function;
	/* This run may have needed no files and lines, but a later one may. */
	if (code->scope)
		function = object_function(code->object, &code->scope->die, function->name, true);
	protobuf_varint(out, store_function(exporter, function));
	protobuf_varint(out, code->address);
	protobuf_varint(out, code->is_global);
	put_signature(exporter, out, symbol);
	put_details(exporter, out, symbol);
	return add_record(exporter, STORED_SYMBOLS, symbol);
}

static void put_position(struct exporter *exporter, struct writer *out, struct position position)
{
	protobuf_varint(out, store_string(exporter, position.file));
	protobuf_varint(out, position.line);
}

static uint64_t store_inlined(struct exporter *exporter, struct object *object,
			      const struct inlined *inlined)
{
	struct writer *out = &exporter->sections[STORED_INLINED];
	struct inlined full;
	struct scope *scope;
	uint64_t number;

	if (is_settled(exporter, STORED_INLINED, inlined, &number))
		return number;
	full = *inlined;
	scope = code_inlined_of(inlined)->scope;
	if (scope) {
		full.function = object_function(object, &scope->die, NULL, true);
		failed(exporter, sources_call(&object->sources, &scope->die, &full.called_at));
	}
	protobuf_varint(out, store_inlined(exporter, object, full.outer));
	protobuf_varint(out, store_function(exporter, full.function));
	put_position(exporter, out, full.called_at);
	return add_record(exporter, STORED_INLINED, inlined);
}

static uint64_t store_place(struct exporter *exporter, const struct place *place)
{
	struct writer *out = &exporter->sections[STORED_PLACES];
	const struct code_place *code;
	struct position position;
	struct object *object;
	uint64_t number;

	if (is_settled(exporter, STORED_PLACES, place, &number))
		return number;
	code = code_place_of(place);
	object = code_symbol_of(place->host)->object;
	position = place->position;
	if (object)
		failed(exporter, object_line_at(object, code->address, &position));
	protobuf_varint(out, store_symbol(exporter, place->host));
	protobuf_varint(out, store_inlined(exporter, object, place->inlined));
	put_position(exporter, out, position);
	protobuf_varint(out, code->branch.kind);
	protobuf_varint(out, code->branch.target);
	protobuf_varint(out, store_kernel_name(exporter, code->branch.import));
	return add_record(exporter, STORED_PLACES, place);
}

static void store_site(struct exporter *exporter, const void *value)
{
	struct writer *out = &exporter->sections[STORED_SITES];
	const struct site_candidates *candidates = value;
	const struct site_ref *site = candidates->site;

	if (symbols_is_stale(exporter->symbols, candidates->items[0].place->host))
		return;
	protobuf_varint(out, store_kernel_name(exporter, site->symbol));
	protobuf_varint(out, store_string(exporter, site->module));
	protobuf_varint(out, site->offset);
	protobuf_varint(out, site->size);
	protobuf_varint(out, site->addr);
	protobuf_varint(out, candidates->count);
	for (size_t i = 0; i < candidates->count; i++) {
		protobuf_varint(out, store_place(exporter, candidates->items[i].place));
		protobuf_varint(out, candidates->items[i].twin);
	}
	exporter->counts[STORED_SITES]++;
}

static void put_func_ref(struct exporter *exporter, struct writer *out, const struct func_ref *func)
{
	protobuf_varint(out, store_kernel_name(exporter, func->name));
	protobuf_varint(out, store_string(exporter, func->module));
	protobuf_varint(out, func->addr);
}

static void store_func(struct exporter *exporter, const void *value)
{
	struct writer *out = &exporter->sections[STORED_FUNCS];
	const struct func_candidates *candidates = value;

	if (symbols_is_stale(exporter->symbols, candidates->items[0]))
		return;
	put_func_ref(exporter, out, candidates->func);
	protobuf_varint(out, candidates->count);
	for (size_t i = 0; i < candidates->count; i++)
		protobuf_varint(out, store_symbol(exporter, candidates->items[i]));
	exporter->counts[STORED_FUNCS]++;
}

static void store_answer(struct exporter *exporter, const void *value)
{
	struct writer *out = &exporter->sections[STORED_ANSWERS];
	const struct kept_answer *kept = value;

	if (symbols_is_stale(exporter->symbols, kept->question.symbol))
		return;
	protobuf_varint(out, kept->question.kind);
	protobuf_varint(out, store_symbol(exporter, kept->question.symbol));
	protobuf_varint(out, store_symbol(exporter, kept->question.other));
	put_func_ref(exporter, out, kept->question.func ?: &(struct func_ref){});
	protobuf_varint(out, kept->answer.value);
	protobuf_varint(out, kept->answer.nr_places);
	for (size_t i = 0; i < kept->answer.nr_places; i++)
		protobuf_varint(out, store_place(exporter, kept->answer.places[i]));
	exporter->counts[STORED_ANSWERS]++;
}

static void store_all(struct exporter *exporter, const struct ordered_map *memo,
		      void (*store)(struct exporter *exporter, const void *value))
{
	for (size_t i = 0; i < memo->count && !exporter->err; i++)
		store(exporter, memo->values[i]);
}

static void store_fit(struct exporter *exporter, const struct symbols_fit *fit)
{
	protobuf_varint(&exporter->sections[STORED_FIT], fit->build_id_checked);
	protobuf_varint(&exporter->sections[STORED_FIT], fit->nr_sizes_checked);
	exporter->counts[STORED_FIT]++;
}

int symbols_export(struct symbols *symbols, struct writer *out)
{
	struct exporter exporter __cleanup(exporter_clear) = { symbols };

	store_all(&exporter, &symbols->sites, store_site);
	store_all(&exporter, &symbols->funcs, store_func);
	for (size_t kind = 0; kind < NR_QUESTION_KINDS; kind++)
		store_all(&exporter, &symbols->answers[kind], store_answer);
	store_fit(&exporter, &symbols->kernel.fit);
	for (size_t i = 0; i < NR_STORED_SECTIONS; i++)
		failed(&exporter, exporter.sections[i].err);
	if (exporter.err)
		return exporter.err;

	writer_str(out, STORED_MAGIC);
	protobuf_varint(out, STORED_VERSION);
	for (size_t i = 0; i < NR_STORED_SECTIONS; i++) {
		protobuf_varint(out, i);
		protobuf_varint(out, exporter.counts[i]);
		protobuf_varint(out, exporter.sections[i].len);
		writer_bytes(out, exporter.sections[i].data, exporter.sections[i].len);
	}
	return out->err;
}
