// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/stored/stored.h"

#include <limits.h>

#include "symbols/state.h"
#include "trace/rust.h"
#include "util/containers/intern.h"

/* An error sticks. After one, numbers read as 0 and references as NULL. */
struct loader {
	struct symbols *symbols;
	const uint8_t *at, *end;
	int err;
	struct {
		const void **items;
		size_t count;
	} tables[NR_STORED_SECTIONS];
};

static bool check(struct loader *loader, bool holds, int err)
{
	if (!holds && !loader->err)
		loader->err = err;
	return !loader->err;
}

static bool is_valid(struct loader *loader, bool holds)
{
	return check(loader, holds, -EBADMSG);
}

static bool is_allocated(struct loader *loader, const void *pointer)
{
	return check(loader, pointer, -ENOMEM);
}

static uint64_t read_bounded(struct loader *loader, uint64_t limit)
{
	uint64_t value = 0;

	for (unsigned int shift = 0; is_valid(loader, shift < 64 && loader->at < loader->end);
	     shift += 7) {
		value |= (uint64_t)(*loader->at & 0x7f) << shift;
		if (*loader->at++ < 0x80)
			return is_valid(loader, value <= limit) ? value : 0;
	}
	return 0;
}

static uint64_t read_number(struct loader *loader)
{
	return read_bounded(loader, UINT64_MAX);
}

/* Of things that follow and take a byte or more each, so that the file bounds all memory. */
static size_t read_count(struct loader *loader)
{
	uint64_t count = read_number(loader);

	return is_valid(loader, count <= (size_t)(loader->end - loader->at)) ? count : 0;
}

static const void *read_optional(struct loader *loader, enum stored_section section)
{
	uint64_t number = read_bounded(loader, loader->tables[section].count);

	return number ? loader->tables[section].items[number - 1] : NULL;
}

static const void *read_reference(struct loader *loader, enum stored_section section)
{
	const void *item = read_optional(loader, section);

	is_valid(loader, item);
	return item;
}

/* NULL after any error. */
static void *allocate(struct loader *loader, size_t size)
{
	void *memory = loader->err ? NULL : arena_alloc(&loader->symbols->arena, size ?: 1);

	is_allocated(loader, memory);
	return memory;
}

static const void *read_string(struct loader *loader)
{
	size_t len = read_count(loader);

	if (!is_valid(loader, !memchr(loader->at, '\0', len)))
		return NULL;
	loader->at += len;
	return intern_bytes(loader->at - len, len);
}

/* Left out unless asked for, as with DWARF: they tell functions of one name apart. */
static struct position read_position(struct loader *loader)
{
	struct position position;

	position.file = read_optional(loader, STORED_STRINGS);
	position.line = read_bounded(loader, UINT_MAX);
	return loader->symbols->config->sources ? position : (struct position){};
}

static const void *read_function(struct loader *loader)
{
	struct position defined;
	struct function key;

	key.name = read_reference(loader, STORED_STRINGS);
	key.source_name = read_reference(loader, STORED_STRINGS);
	key.module = read_optional(loader, STORED_STRINGS);
	defined = read_position(loader);
	key.file = defined.file;
	key.line = defined.line;
	return loader->err ? NULL : function_get(&key);
}

static struct value_type read_type(struct loader *loader)
{
	uint64_t kind = read_number(loader), size = read_bounded(loader, UINT8_MAX);

	return (struct value_type){ kind <= VALUE_OTHER ? kind : VALUE_UNKNOWN, size };
}

static const struct signature *read_signature(struct loader *loader)
{
	struct value_type result = read_type(loader);
	size_t count = read_count(loader);
	struct parameter *parameters = allocate(loader, count * sizeof(*parameters));
	struct signature *signature = allocate(loader, sizeof(*signature));

	if (!parameters || !signature)
		return NULL;
	for (size_t i = 0; i < count; i++) {
		parameters[i].name = read_reference(loader, STORED_STRINGS);
		parameters[i].type = read_type(loader);
	}
	*signature = (struct signature){ result, parameters, count };
	return signature;
}

/* Without their files, two functions of one name are one. */
static void read_inlined_set(struct loader *loader, struct code_details *details)
{
	struct map seen __cleanup(map_clear) = {};
	size_t count = read_count(loader);
	const struct function **functions = allocate(loader, count * sizeof(*functions));

	for (size_t i = 0; functions && i < count; i++) {
		const struct function *function = read_reference(loader, STORED_FUNCTIONS);

		if (map_get(&seen, map_key(function), 0))
			continue;
		check(loader, !map_put(&seen, map_key(function), 0, details), -ENOMEM);
		functions[details->nr_inlined++] = function;
	}
	details->inlined = functions;
}

static const struct code_details *read_details(struct loader *loader)
{
	struct code_details *details = allocate(loader, sizeof(*details));

	if (!details)
		return NULL;
	details->size = read_number(loader);
	details->alignment = read_bounded(loader, UINT_MAX);
	details->hash = read_number(loader);
	details->producer = read_optional(loader, STORED_STRINGS);
	read_inlined_set(loader, details);
	return details;
}

static const void *read_symbol(struct loader *loader)
{
	struct code_symbol *code = allocate(loader, sizeof(*code));

	if (!code)
		return NULL;
	code->symbol.function = read_reference(loader, STORED_FUNCTIONS);
	code->address = read_number(loader);
	code->is_global = read_bounded(loader, 1);
	code->signature = read_signature(loader);
	code->details = read_details(loader);
	return &code->symbol;
}

static const void *read_inlined(struct loader *loader)
{
	struct code_inlined *code = allocate(loader, sizeof(*code));
	unsigned int depth = 0;

	if (!code)
		return NULL;
	code->inlined.outer = read_optional(loader, STORED_INLINED);
	code->inlined.function = read_reference(loader, STORED_FUNCTIONS);
	code->inlined.called_at = read_position(loader);
	for (const struct inlined *outer = code->inlined.outer; outer; outer = outer->outer)
		depth++;
	is_valid(loader, depth <= MAX_SCOPE_DEPTH);
	return &code->inlined;
}

static const void *read_place(struct loader *loader)
{
	struct code_place *code = allocate(loader, sizeof(*code));
	uint64_t kind;

	if (!code)
		return NULL;
	code->place.host = read_reference(loader, STORED_SYMBOLS);
	code->place.inlined = read_optional(loader, STORED_INLINED);
	code->place.position = read_position(loader);
	kind = read_number(loader);
	code->branch.kind = kind <= BRANCH_JUMP ? kind : BRANCH_NONE;
	code->branch.target = read_number(loader);
	code->branch.import = read_optional(loader, STORED_STRINGS);
	check(loader, !rust_rename(&code->branch.import), -ENOMEM);
	return &code->place;
}

/* Notes that @symbol's module is stored, and what @ref means. */
static int keep(struct loader *loader, struct ordered_map *memo, const void *ref, void *candidates,
		const struct symbol *symbol)
{
	struct symbols *symbols = loader->symbols;

	if (!ref)
		return -ENOMEM;
	return map_put(&symbols->stored_modules, map_key(symbol->function->module), 0, symbols) ?:
		       ordered_map_put(memo, ref, NULL, candidates);
}

static const void *read_site(struct loader *loader)
{
	struct site_candidates *candidates;
	struct site_ref key = {};
	size_t count;

	key.symbol = read_optional(loader, STORED_STRINGS);
	key.module = read_optional(loader, STORED_STRINGS);
	key.offset = read_number(loader);
	key.size = read_number(loader);
	key.addr = read_number(loader);
	count = read_count(loader);
	candidates = allocate(loader, sizeof(*candidates) + count * sizeof(*candidates->items));
	if (!candidates)
		return NULL;
	for (; candidates->count < count; candidates->count++) {
		candidates->items[candidates->count].place = read_reference(loader, STORED_PLACES);
		candidates->items[candidates->count].twin = read_bounded(loader, candidates->count);
	}
	if (!is_valid(loader, count))
		return NULL;
	candidates->site = site_ref_get(&key);
	return keep(loader, &loader->symbols->sites, candidates->site, candidates,
		    candidates->items[0].place->host) ?
		       NULL :
		       candidates;
}

/* NULL if it has no name. */
static const struct func_ref *read_func_ref(struct loader *loader)
{
	const struct func_ref *func;
	struct func_ref key;

	key.name = read_optional(loader, STORED_STRINGS);
	key.module = read_optional(loader, STORED_STRINGS);
	key.addr = read_number(loader);
	if (!key.name)
		return NULL;
	func = func_ref_get(&key);
	is_allocated(loader, func);
	return func;
}

static const void *read_func(struct loader *loader)
{
	const struct func_ref *func = read_func_ref(loader);
	size_t count = read_count(loader);
	struct func_candidates *candidates =
		allocate(loader, sizeof(*candidates) + count * sizeof(*candidates->items));

	if (!candidates)
		return NULL;
	candidates->func = func;
	while (candidates->count < count)
		candidates->items[candidates->count++] = read_reference(loader, STORED_SYMBOLS);
	if (!is_valid(loader, func && count))
		return NULL;
	return keep(loader, &loader->symbols->funcs, func, candidates, candidates->items[0]) ?
		       NULL :
		       candidates;
}

static const void *read_answer(struct loader *loader)
{
	uint64_t kind = read_number(loader);
	struct question question = { kind };
	const struct place **places;
	struct answer answer;

	question.symbol = read_reference(loader, STORED_SYMBOLS);
	question.other = read_optional(loader, STORED_SYMBOLS);
	question.func = read_func_ref(loader);
	answer.value = read_bounded(loader, UINT_MAX);
	answer.nr_places = read_count(loader);
	answer.places = places = allocate(loader, answer.nr_places * sizeof(*places));
	for (size_t i = 0; places && i < answer.nr_places; i++)
		places[i] = read_reference(loader, STORED_PLACES);
	/* A later release may ask more kinds of question. */
	if (loader->err || kind >= NR_QUESTION_KINDS)
		return places;
	return symbols_remember(loader->symbols, &question, &answer);
}

static const void *read_fit(struct loader *loader)
{
	struct symbols_fit *fit = &loader->symbols->kernel.fit;

	fit->build_id_checked = read_bounded(loader, 1);
	fit->nr_sizes_checked = read_number(loader);
	return fit;
}

static void read_records(struct loader *loader, enum stored_section section, size_t count)
{
	/* Each returns the record; NULL without an error means that memory ran out. */
	static const void *(*const readers[NR_STORED_SECTIONS])(struct loader *) = {
		[STORED_STRINGS] = read_string, [STORED_FUNCTIONS] = read_function,
		[STORED_SYMBOLS] = read_symbol, [STORED_INLINED] = read_inlined,
		[STORED_PLACES] = read_place,	[STORED_SITES] = read_site,
		[STORED_FUNCS] = read_func,	[STORED_ANSWERS] = read_answer,
		[STORED_FIT] = read_fit,
	};
	const void **items = allocate(loader, count * sizeof(*items));

	loader->tables[section].items = items;
	for (size_t i = 0; items && i < count; i++) {
		items[i] = readers[section](loader);
		if (!is_allocated(loader, items[i]))
			return;
		loader->tables[section].count++;
	}
	is_valid(loader, loader->at == loader->end);
}

static void read_sections(struct loader *loader)
{
	const uint8_t *end = loader->end;
	enum stored_section next = 0;

	while (!loader->err && loader->at < end) {
		uint64_t tag = read_number(loader), count = read_number(loader);
		size_t size = read_count(loader);

		loader->end = loader->at + size;
		/* Others are of a later release. */
		if (tag < NR_STORED_SECTIONS && is_valid(loader, tag == next && count <= size))
			read_records(loader, next++, count);
		loader->at = loader->end;
		loader->end = end;
	}
	is_valid(loader, next == NR_STORED_SECTIONS);
}

int stored_load(struct symbols *symbols, const struct trace_info *info)
{
	const uint8_t *data = info->stored_symbols;
	struct loader loader = { symbols, data, data + info->stored_symbols_size };
	size_t magic = strlen(STORED_MAGIC);
	uint64_t version;

	if (is_valid(&loader,
		     info->stored_symbols_size >= magic && memcmp(data, STORED_MAGIC, magic) == 0))
		loader.at += magic;
	version = read_number(&loader);
	if (version > STORED_VERSION)
		return log_fail(
			-ENOTSUP,
			"%s: its symbols were stored by a later inlay\nupgrade inlay, or name the traced kernel's vmlinux with -k",
			info->name);
	is_valid(&loader, version == STORED_VERSION);
	read_sections(&loader);
	if (loader.err == -EBADMSG)
		return log_fail(
			-EBADMSG,
			"%s: its stored symbols are corrupt\nname the traced kernel's vmlinux with -k, or use --no-inline",
			info->name);
	if (loader.err)
		return loader.err;
	symbols->stored = (const struct symbol **)loader.tables[STORED_SYMBOLS].items;
	symbols->nr_stored = loader.tables[STORED_SYMBOLS].count;
	symbols->kernel.fit.stored = symbols->nr_stored;
	return 0;
}
