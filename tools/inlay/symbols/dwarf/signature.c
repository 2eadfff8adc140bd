// SPDX-License-Identifier: GPL-2.0-only
/* What a function's argument and result registers hold. */
#include <dwarf.h>
#include <string.h>

#include "symbols/state.h"
#include "util/containers/intern.h"

#define REGISTER_SIZE 8
#define MAX_REGISTERS 8

static unsigned int count_registers(const struct image *image)
{
	switch (image->machine) {
	case EM_X86_64:
		return 6;
	case EM_AARCH64:
		return 8;
	default:
		return 0;
	}
}

static bool follow(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *ret)
{
	Dwarf_Attribute reference;

	return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &reference), ret);
}

static enum value_kind kind_of_encoding(uint64_t encoding)
{
	switch (encoding) {
	case DW_ATE_boolean:
		return VALUE_BOOL;
	case DW_ATE_signed:
	case DW_ATE_signed_char:
		return VALUE_SIGNED;
	case DW_ATE_unsigned:
	case DW_ATE_unsigned_char:
		return VALUE_UNSIGNED;
	default:
		return VALUE_UNKNOWN;
	}
}

static enum value_kind kind_of(Dwarf_Die *type)
{
	Dwarf_Die base;

	switch (dwarf_tag(type)) {
	case DW_TAG_pointer_type:
		return VALUE_POINTER;
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
		return VALUE_OTHER;
	case DW_TAG_enumeration_type:
		if (follow(type, DW_AT_type, &base) && dwarf_peel_type(&base, &base) == 0)
			type = &base;
		fallthrough;
	case DW_TAG_base_type:
		return kind_of_encoding(die_number(type, DW_AT_encoding));
	default:
		return VALUE_UNKNOWN;
	}
}

/* Of a function's result, or of a parameter. Sizes stop at 255. */
static struct value_type type_of(Dwarf_Die *die)
{
	Dwarf_Word size;
	Dwarf_Die type;
	int peeled;

	if (!dwarf_hasattr_integrate(die, DW_AT_type))
		return (struct value_type){ VALUE_VOID };
	peeled = follow(die, DW_AT_type, &type) ? dwarf_peel_type(&type, &type) : -1;
	if (peeled > 0)
		return (struct value_type){ VALUE_VOID };
	if (peeled < 0 || dwarf_aggregate_size(&type, &size))
		return (struct value_type){ VALUE_UNKNOWN };
	return (struct value_type){ kind_of(&type), min(size, (Dwarf_Word)UINT8_MAX) };
}

/* The DIE of an outlined copy lists only some parameters, and in any order. */
static Dwarf_Die source_of(Dwarf_Die die)
{
	Dwarf_Die origin;

	for (int hops = 0; hops < MAX_SCOPE_DEPTH && dwarf_hasattr(&die, DW_AT_abstract_origin) &&
			   follow(&die, DW_AT_abstract_origin, &origin);
	     hops++)
		die = origin;
	return die;
}

/* gcc may drop the result of these clones, and does not say so. */
static bool may_lack_result(const char *name)
{
	return strstr(name, ".isra") || strstr(name, ".part");
}

static bool may_lack_parameters(const char *name)
{
	return may_lack_result(name) || strstr(name, ".constprop") || strstr(name, ".specialized");
}

struct registers {
	struct parameter items[MAX_REGISTERS];
	unsigned int count, limit;
};

/* Returns 1 if it is no longer sure which register the next parameter is in. */
static int add_parameter(struct registers *registers, Dwarf_Die *die)
{
	struct parameter parameter = { intern(dwarf_diename(die) ?: ""), type_of(die) };
	unsigned int needed = (parameter.type.size + REGISTER_SIZE - 1) / REGISTER_SIZE;

	if (!parameter.name)
		return -ENOMEM;
	/* Larger values go on the stack or by reference, and alignment may skip a register. */
	if (parameter.type.kind == VALUE_UNKNOWN || needed > 2 ||
	    registers->count + needed > registers->limit ||
	    (needed == 2 && parameter.type.kind != VALUE_OTHER))
		return 1;
	while (needed--)
		registers->items[registers->count++] = parameter;
	return 0;
}

static int read_parameters(struct object *object, Dwarf_Die *function, struct signature *signature)
{
	struct registers registers = { .limit = count_registers(object->image) };
	Dwarf_Die die;
	int done = 0;

	for (int end = dwarf_child(function, &die); !end && !done;
	     end = dwarf_siblingof(&die, &die)) {
		if (dwarf_tag(&die) == DW_TAG_formal_parameter)
			done = add_parameter(&registers, &die);
	}
	if (done < 0 || !registers.count)
		return min(done, 0);
	signature->parameters = arena_copy(&object->arena, registers.items,
					   registers.count * sizeof(*registers.items));
	signature->nr_parameters = registers.count;
	return signature->parameters ? 0 : -ENOMEM;
}

static int read_signature(const struct code_symbol *code, struct signature *signature)
{
	Dwarf_Die function = source_of(code->scope->die);
	const char *name = code->symbol.function->name;
	struct value_type result = type_of(&function);

	/* clang changes static functions without renaming them, and then says this. */
	if (die_is_assembly(&function) ||
	    die_number(&code->scope->die, DW_AT_calling_convention) == DW_CC_nocall)
		return 0;
	if (result.kind == VALUE_VOID || !may_lack_result(name))
		signature->result = result;
	if (may_lack_parameters(name))
		return 0;
	/* On x86-64 a pointer to a large result comes before the parameters. */
	if (result.size > 2 * REGISTER_SIZE && code->object->image->machine == EM_X86_64)
		return 0;
	return read_parameters(code->object, &function, signature);
}

int symbols_signature(struct symbols *symbols, const struct symbol *symbol,
		      const struct signature **ret)
{
	static const struct signature unknown;
	struct code_symbol *code = code_symbol_of(symbol);

	if (!code->signature && code->scope) {
		struct signature *signature = arena_alloc(&code->object->arena, sizeof(*signature));
		int err = signature ? read_signature(code, signature) : -ENOMEM;

		if (err)
			return err;
		code->signature = signature;
	}
	*ret = code->signature ?: &unknown;
	return 0;
}
