// SPDX-License-Identifier: GPL-2.0-only
/* How a function was compiled. */
#include <dwarf.h>

#include "infer/decoder.h"
#include "symbols/dwarf/details.h"
#include "symbols/state.h"
#include "util/containers/intern.h"

#define MAX_ALIGNMENT 4096

struct gatherer {
	struct die_visitor visitor;
	struct object *object;
	bool with_source;
	struct map seen;
	struct function_list *list;
};

static int gather(struct die_visitor *visitor, Dwarf_Die *die)
{
	struct gatherer *gatherer = container_of(visitor, struct gatherer, visitor);
	const struct function *function = object_function(gatherer->object, die, NULL,
							  gatherer->with_source);
	struct function_list *list = gatherer->list;

	if (!function)
		return -ENOMEM;
	if (map_get(&gatherer->seen, map_key(function), 0))
		return 0;
	if (array_reserve(&list->items, &list->capacity, list->count + 1))
		return -ENOMEM;
	list->items[list->count++] = function;
	return map_put(&gatherer->seen, map_key(function), 0, gatherer);
}

int details_list_inlined(const struct code_symbol *code, bool with_source,
			 struct function_list *list)
{
	struct gatherer gatherer = { { gather }, code->object, with_source, .list = list };
	int err = code->scope ? scopes_visit_inlined(code->object->scopes, &code->scope->die,
						     &gatherer.visitor) :
				0;

	map_clear(&gatherer.seen);
	return err;
}

static int read_inlined(const struct code_symbol *code, struct code_details *details)
{
	struct function_list list __cleanup(function_list_clear) = {};
	int err = details_list_inlined(code, code->object->with_sources, &list);

	if (err || !list.count)
		return err;
	details->inlined = arena_copy(&code->object->arena, list.items,
				      list.count * sizeof(*list.items));
	details->nr_inlined = list.count;
	return details->inlined ? 0 : -ENOMEM;
}

static int read_producer(const struct code_symbol *code, struct code_details *details)
{
	Dwarf_Attribute attribute;
	const char *producer;

	if (!code->scope)
		return 0;
	producer =
		dwarf_formstring(dwarf_attr(&code->scope->parent->die, DW_AT_producer, &attribute));
	details->producer = producer ? intern(producer) : NULL;
	return producer && !details->producer ? -ENOMEM : 0;
}

static int hash_code(const struct code_symbol *code, struct code_details *details)
{
	struct decoder *decoder __cleanup(decoder_release) = NULL;
	const struct image *image = code->object->image;
	int err = decoder_new(image->machine, &decoder);
	uint64_t hash = 0;

	if (err)
		return err == -ENOTSUP ? 0 : err;
	for (size_t i = 0; i < code->nr_ranges; i++) {
		uint64_t size = code->ranges[i].end - code->ranges[i].start;
		const uint8_t *bytes = image_bytes(image, code->ranges[i].start, size);

		if (!bytes)
			return 0;
		hash = decoder_hash(decoder, bytes, size, hash);
	}
	details->hash = hash;
	return 0;
}

static int read_details(const struct code_symbol *code, struct code_details *details)
{
	const struct section *section = image_section_at(code->object->image, code->address);
	uint64_t bits = code->address | MAX_ALIGNMENT;

	/* Where the kernel puts a module's section is known only as far as its alignment goes. */
	if (code->object->module && section)
		bits |= section->alignment ?: 1;
	details->alignment = bits & -bits;
	for (size_t i = 0; i < code->nr_ranges; i++)
		details->size += code->ranges[i].end - code->ranges[i].start;
	return read_producer(code, details)	   ?:
		       read_inlined(code, details) ?:
						     hash_code(code, details);
}

int symbols_details(struct symbols *symbols, const struct symbol *symbol,
		    const struct code_details **ret)
{
	static const struct code_details unknown;
	struct code_symbol *code = code_symbol_of(symbol);

	if (!code->details && code->object) {
		struct code_details *details = arena_alloc(&code->object->arena, sizeof(*details));
		int err = details ? read_details(code, details) : -ENOMEM;

		if (err)
			return err;
		code->details = details;
	}
	*ret = code->details ?: &unknown;
	return 0;
}
