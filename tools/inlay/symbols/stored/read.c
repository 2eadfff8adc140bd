// SPDX-License-Identifier: GPL-2.0-only
/* Reads stored symbols, which may be damaged, into a struct symbols. */
#include "symbols/stored/stored.h"

#include <limits.h>

#include "symbols/answers.h"
#include "symbols/state.h"
#include "trace/rust.h"
#include "util/containers/intern.h"

/* An error sticks. After one, numbers read as 0 and references as NULL. */
struct stored_reader {
	struct symbols *symbols;
	const uint8_t *at, *end;
	int err;
	struct {
		const void **items;
		size_t count;
	} tables[NR_STORED_SECTIONS];
};

static bool check(struct stored_reader *reader, bool is_true, int err)
{
	if (!is_true && !reader->err)
		reader->err = err;
	return !reader->err;
}

static bool is_valid(struct stored_reader *reader, bool is_true)
{
	return check(reader, is_true, -EBADMSG);
}

static bool is_allocated(struct stored_reader *reader, const void *pointer)
{
	return check(reader, pointer, -ENOMEM);
}

static uint64_t read_bounded(struct stored_reader *reader, uint64_t limit)
{
	uint64_t value = 0;

	for (unsigned int shift = 0; is_valid(reader, shift < 64 && reader->at < reader->end);
	     shift += 7) {
		value |= (uint64_t)(*reader->at & 0x7f) << shift;
		if (*reader->at++ < 0x80)
			return is_valid(reader, value <= limit) ? value : 0;
	}
	return 0;
}

static uint64_t read_number(struct stored_reader *reader)
{
	return read_bounded(reader, UINT64_MAX);
}

/* Of things that follow and take a byte or more each, so that the file bounds all memory. */
static size_t read_count(struct stored_reader *reader)
{
	uint64_t count = read_number(reader);

	return is_valid(reader, count <= (size_t)(reader->end - reader->at)) ? count : 0;
}

static const void *read_optional(struct stored_reader *reader, enum stored_section section)
{
	uint64_t number = read_bounded(reader, reader->tables[section].count);

	return number ? reader->tables[section].items[number - 1] : NULL;
}

static const void *read_reference(struct stored_reader *reader, enum stored_section section)
{
	const void *item = read_optional(reader, section);

	is_valid(reader, item);
	return item;
}

/* NULL after any error. */
static void *allocate(struct stored_reader *reader, size_t size)
{
	void *memory = reader->err ? NULL : arena_alloc(&reader->symbols->arena, size ?: 1);

	is_allocated(reader, memory);
	return memory;
}

static const void *read_string(struct stored_reader *reader)
{
	size_t len = read_count(reader);

	if (!is_valid(reader, !memchr(reader->at, '\0', len)))
		return NULL;
	reader->at += len;
	return intern_bytes(reader->at - len, len);
}

/* Left out unless asked for, as with DWARF: they tell functions of one name apart. */
static struct position read_position(struct stored_reader *reader)
{
	struct position position;

	position.file = read_optional(reader, STORED_STRINGS);
	position.line = read_bounded(reader, UINT_MAX);
	return reader->symbols->kernel.config->sources ? position : (struct position){};
}

static const void *read_function(struct stored_reader *reader)
{
	struct position defined;
	struct function key;

	key.name = read_reference(reader, STORED_STRINGS);
	key.source_name = read_reference(reader, STORED_STRINGS);
	key.module = read_optional(reader, STORED_STRINGS);
	defined = read_position(reader);
	key.file = defined.file;
	key.line = defined.line;
	return reader->err ? NULL : function_get(&key);
}

static struct value_type read_type(struct stored_reader *reader)
{
	uint64_t kind = read_number(reader), size = read_bounded(reader, UINT8_MAX);

	return (struct value_type){ kind <= VALUE_OTHER ? kind : VALUE_UNKNOWN, size };
}

static const struct signature *read_signature(struct stored_reader *reader)
{
	struct value_type result = read_type(reader);
	size_t count = read_count(reader);
	struct parameter *parameters = allocate(reader, count * sizeof(*parameters));
	struct signature *signature = allocate(reader, sizeof(*signature));

	if (!parameters || !signature)
		return NULL;
	for (size_t i = 0; i < count; i++) {
		parameters[i].name = read_reference(reader, STORED_STRINGS);
		parameters[i].type = read_type(reader);
	}
	*signature = (struct signature){ result, parameters, count };
	return signature;
}

/* Without their files, two functions of one name are one. */
static void read_inlined_set(struct stored_reader *reader, struct code_details *details)
{
	struct map seen __cleanup(map_clear) = {};
	size_t count = read_count(reader);
	const struct function **functions = allocate(reader, count * sizeof(*functions));

	for (size_t i = 0; functions && i < count; i++) {
		const struct function *function = read_reference(reader, STORED_FUNCTIONS);

		if (map_get(&seen, map_key(function), 0))
			continue;
		check(reader, !map_put(&seen, map_key(function), 0, details), -ENOMEM);
		functions[details->nr_inlined++] = function;
	}
	details->inlined = functions;
}

static const struct code_details *read_details(struct stored_reader *reader)
{
	struct code_details *details = allocate(reader, sizeof(*details));

	if (!details)
		return NULL;
	details->size = read_number(reader);
	details->alignment = read_bounded(reader, UINT_MAX);
	details->hash = read_number(reader);
	details->producer = read_optional(reader, STORED_STRINGS);
	read_inlined_set(reader, details);
	return details;
}

static const void *read_symbol(struct stored_reader *reader)
{
	struct code_symbol *code = allocate(reader, sizeof(*code));

	if (!code)
		return NULL;
	code->symbol.function = read_reference(reader, STORED_FUNCTIONS);
	code->address = read_number(reader);
	code->is_global = read_bounded(reader, 1);
	code->signature = read_signature(reader);
	code->details = read_details(reader);
	return &code->symbol;
}

static const void *read_inlined(struct stored_reader *reader)
{
	struct code_inlined *code = allocate(reader, sizeof(*code));
	unsigned int depth = 0;

	if (!code)
		return NULL;
	code->inlined.outer = read_optional(reader, STORED_INLINED);
	code->inlined.function = read_reference(reader, STORED_FUNCTIONS);
	code->inlined.called_at = read_position(reader);
	for (const struct inlined *outer = code->inlined.outer; outer; outer = outer->outer)
		depth++;
	is_valid(reader, depth <= MAX_SCOPE_DEPTH);
	return &code->inlined;
}

static const void *read_place(struct stored_reader *reader)
{
	struct code_place *code = allocate(reader, sizeof(*code));
	uint64_t kind;

	if (!code)
		return NULL;
	code->place.host = read_reference(reader, STORED_SYMBOLS);
	code->place.inlined = read_optional(reader, STORED_INLINED);
	code->place.position = read_position(reader);
	kind = read_number(reader);
	code->branch.kind = kind <= BRANCH_JUMP ? kind : BRANCH_NONE;
	code->branch.target = read_number(reader);
	code->branch.import = read_optional(reader, STORED_STRINGS);
	check(reader, !rust_rename(&code->branch.import), -ENOMEM);
	return &code->place;
}

/* Notes what @ref means, and that the module of @symbol is stored. NULL if out of memory. */
static void *keep(struct symbols *symbols, struct ordered_map *memo, const void *ref,
		  void *candidates, const struct symbol *symbol)
{
	if (!ref ||
	    map_put(&symbols->stored_modules, map_key(symbol->function->module), 0, symbols) ||
	    ordered_map_put(memo, ref, NULL, candidates))
		return NULL;
	return candidates;
}

static const void *read_site(struct stored_reader *reader)
{
	struct site_candidates *candidates;
	struct site_ref key = {};
	size_t count;

	key.symbol = read_optional(reader, STORED_STRINGS);
	key.module = read_optional(reader, STORED_STRINGS);
	key.offset = read_number(reader);
	key.size = read_number(reader);
	key.addr = read_number(reader);
	count = read_count(reader);
	candidates = allocate(reader, sizeof(*candidates) + count * sizeof(*candidates->items));
	if (!candidates)
		return NULL;
	for (; candidates->count < count; candidates->count++) {
		candidates->items[candidates->count].place = read_reference(reader, STORED_PLACES);
		candidates->items[candidates->count].twin = read_bounded(reader, candidates->count);
	}
	if (!is_valid(reader, count))
		return NULL;
	candidates->site = site_ref_get(&key);
	return keep(reader->symbols, &reader->symbols->sites, candidates->site, candidates,
		    candidates->items[0].place->host);
}

/* NULL if it has no name. */
static const struct func_ref *read_func_ref(struct stored_reader *reader)
{
	const struct func_ref *func;
	struct func_ref key;

	key.name = read_optional(reader, STORED_STRINGS);
	key.module = read_optional(reader, STORED_STRINGS);
	key.addr = read_number(reader);
	if (!key.name)
		return NULL;
	func = func_ref_get(&key);
	is_allocated(reader, func);
	return func;
}

static const void *read_func(struct stored_reader *reader)
{
	const struct func_ref *func = read_func_ref(reader);
	size_t count = read_count(reader);
	struct func_candidates *candidates =
		allocate(reader, sizeof(*candidates) + count * sizeof(*candidates->items));

	if (!candidates)
		return NULL;
	candidates->func = func;
	while (candidates->count < count)
		candidates->items[candidates->count++] = read_reference(reader, STORED_SYMBOLS);
	if (!is_valid(reader, func && count))
		return NULL;
	return keep(reader->symbols, &reader->symbols->funcs, func, candidates,
		    candidates->items[0]);
}

static const void *read_answer(struct stored_reader *reader)
{
	uint64_t kind = read_number(reader);
	struct question question = { kind };
	const struct place **places;
	size_t count;

	question.symbol = read_reference(reader, STORED_SYMBOLS);
	question.other = read_optional(reader, STORED_SYMBOLS);
	question.func = read_func_ref(reader);
	read_bounded(reader, UINT_MAX); /* a value, which no kind of question has so far */
	count = read_count(reader);
	places = allocate(reader, count * sizeof(*places));
	for (size_t i = 0; places && i < count; i++)
		places[i] = read_reference(reader, STORED_PLACES);
	/* A later release may ask more kinds of question. */
	if (reader->err || kind >= NR_QUESTION_KINDS)
		return places;
	return symbols_remember(reader->symbols, &question, places, count);
}

static const void *read_fit(struct stored_reader *reader)
{
	struct symbols_fit *fit = &reader->symbols->kernel.fit;

	fit->build_id_checked = read_bounded(reader, 1);
	fit->nr_sizes_checked = read_number(reader);
	return fit;
}

static void read_records(struct stored_reader *reader, enum stored_section section, size_t count)
{
	/* Each returns the record; NULL without an error means that memory ran out. */
	static const void *(*const readers[NR_STORED_SECTIONS])(struct stored_reader *) = {
		[STORED_STRINGS] = read_string, [STORED_FUNCTIONS] = read_function,
		[STORED_SYMBOLS] = read_symbol, [STORED_INLINED] = read_inlined,
		[STORED_PLACES] = read_place,	[STORED_SITES] = read_site,
		[STORED_FUNCS] = read_func,	[STORED_ANSWERS] = read_answer,
		[STORED_FIT] = read_fit,
	};
	const void **items = allocate(reader, count * sizeof(*items));

	reader->tables[section].items = items;
	for (size_t i = 0; items && i < count; i++) {
		items[i] = readers[section](reader);
		if (!is_allocated(reader, items[i]))
			return;
		reader->tables[section].count++;
	}
	is_valid(reader, reader->at == reader->end);
}

static void read_sections(struct stored_reader *reader)
{
	const uint8_t *end = reader->end;
	enum stored_section next = 0;

	while (!reader->err && reader->at < end) {
		uint64_t tag = read_number(reader), count = read_number(reader);
		size_t size = read_count(reader);

		reader->end = reader->at + size;
		/* Others are of a later release. */
		if (tag < NR_STORED_SECTIONS && is_valid(reader, tag == next && count <= size))
			read_records(reader, next++, count);
		reader->at = reader->end;
		reader->end = end;
	}
	is_valid(reader, next == NR_STORED_SECTIONS);
}

int stored_load(struct symbols *symbols, const struct trace_info *info)
{
	const uint8_t *data = info->stored_symbols;
	struct stored_reader reader = { symbols, data, data + info->stored_symbols_size };
	size_t magic = strlen(STORED_MAGIC);
	uint64_t version;

	if (is_valid(&reader,
		     info->stored_symbols_size >= magic && memcmp(data, STORED_MAGIC, magic) == 0))
		reader.at += magic;
	version = read_number(&reader);
	if (version > STORED_VERSION)
		return log_fail(
			-ENOTSUP,
			"%s: its symbols were stored by a later inlay\nupgrade inlay, or name the traced kernel's vmlinux with -k",
			info->name);
	is_valid(&reader, version == STORED_VERSION);
	read_sections(&reader);
	if (reader.err == -EBADMSG)
		return log_fail(
			-EBADMSG,
			"%s: its stored symbols are corrupt\nname the traced kernel's vmlinux with -k, or use --no-inline",
			info->name);
	if (reader.err)
		return reader.err;
	symbols->stored = (const struct symbol **)reader.tables[STORED_SYMBOLS].items;
	symbols->nr_stored = reader.tables[STORED_SYMBOLS].count;
	symbols->kernel.fit.stored = symbols->nr_stored;
	return 0;
}
