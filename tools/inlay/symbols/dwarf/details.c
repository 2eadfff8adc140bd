// SPDX-License-Identifier: GPL-2.0-only
/* How a function was compiled: its size, its compiler, and what was inlined into it. */
#include "symbols/object.h"
#include "util/containers/intern.h"
#include "util/containers/ordered_map.h"

#define MAX_ALIGNMENT 4096

/* The functions that are inlined into one, each once. */
struct inlined_set {
	struct die_visitor visitor;
	struct object *object;
	struct ordered_map functions;
};

static int add_inlined(struct die_visitor *visitor, Dwarf_Die *die)
{
	struct inlined_set *set = container_of(visitor, struct inlined_set, visitor);
	const struct function *function = object_function(set->object, die, NULL);

	if (!function)
		return -ENOMEM;
	if (ordered_map_get(&set->functions, function, NULL))
		return 0;
	return ordered_map_put(&set->functions, function, NULL, (void *)function);
}

static int read_inlined(const struct code_symbol *code, struct code_details *details)
{
	struct inlined_set set = { { add_inlined }, code->object };
	int err = scopes_visit_inlined(&code->object->scopes, &code->scope->die, &set.visitor);

	if (!err && set.functions.count) {
		details->nr_inlined = set.functions.count;
		details->inlined = arena_copy(&code->object->arena, set.functions.values,
					      details->nr_inlined * sizeof(*details->inlined));
		err = details->inlined ? 0 : -ENOMEM;
	}
	ordered_map_clear(&set.functions);
	return err;
}

static int hash_code(const struct code_symbol *code, struct code_details *details)
{
	const struct object *object = code->object;
	uint64_t hash = 0;

	for (size_t i = 0; object->config->hash_code && i < code->nr_ranges; i++) {
		uint64_t size = code->ranges[i].end - code->ranges[i].start;
		const uint8_t *bytes = image_bytes(object->image, code->ranges[i].start, size);
		int err;

		if (!bytes)
			return 0;
		err = object->config->hash_code(object->image->machine, bytes, size, &hash);
		if (err)
			return err;
	}
	details->hash = hash;
	return 0;
}

static int read_details(const struct code_symbol *code, struct code_details *details)
{
	const struct section *section = image_section_at(code->object->image, code->address);
	uint64_t bits = code->address | MAX_ALIGNMENT;
	const char *producer;
	int err;

	/* Where the kernel puts a module's section is known only as far as its alignment goes. */
	if (code->object->module && section)
		bits |= section->alignment ?: 1;
	details->alignment = bits & -bits;
	for (size_t i = 0; i < code->nr_ranges; i++)
		details->size += code->ranges[i].end - code->ranges[i].start;
	err = hash_code(code, details);
	if (err || !code->scope)
		return err;

	producer = die_string(&code->scope->parent->die, DW_AT_producer);
	details->producer = producer ? intern(producer) : NULL;
	if (producer && !details->producer)
		return -ENOMEM;
	return read_inlined(code, details);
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
