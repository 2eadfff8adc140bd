// SPDX-License-Identifier: GPL-2.0-only
/* What a function's argument and result registers hold. */
#include <string.h>

#include "symbols/dwarf/passing.h"
#include "symbols/state.h"
#include "util/containers/intern.h"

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
		if (die_follow(type, DW_AT_type, &base) && dwarf_peel_type(&base, &base) == 0)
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
	peeled = die_follow(die, DW_AT_type, &type) ? dwarf_peel_type(&type, &type) : -1;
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
			   die_follow(&die, DW_AT_abstract_origin, &origin);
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
	unsigned int machine;
	bool is_rust;
};

static const struct parameter no_parameter = { "", { VALUE_VOID } };

/* Of a function's result, or of a parameter. */
static enum passing passing_in(const struct registers *registers, Dwarf_Die *die)
{
	struct value_type value = type_of(die);
	Dwarf_Die type;

	if (value.kind == VALUE_VOID)
		return PASSING_NOTHING;
	/* Rust has rules of its own, which agree with C's for plain numbers and pointers. */
	if (!registers->limit || !die_follow(die, DW_AT_type, &type) ||
	    (registers->is_rust && (value.kind == VALUE_OTHER || value.size > REGISTER_SIZE)))
		return PASSING_UNSURE;
	return passing_of(&type, registers->machine);
}

/* Like the two below, returns 1 once it is not sure which register the next parameter is in. */
static int fill(struct registers *registers, struct parameter parameter, unsigned int count)
{
	if (registers->count + count > registers->limit)
		return 1;
	parameter.name = intern(parameter.name);
	if (!parameter.name)
		return -ENOMEM;
	while (count--)
		registers->items[registers->count++] = parameter;
	return 0;
}

static int add_pair(struct registers *registers, struct parameter parameter, bool is_aligned)
{
	bool is_number = parameter.type.kind != VALUE_OTHER;

	if (registers->machine == EM_X86_64) {
		/* It goes on the stack whole, but clang before 18 splits an __int128. */
		if (registers->count + 1 == registers->limit)
			return is_number;
	} else if (is_aligned && registers->count % 2) {
		/* DWARF does not tell whether it is the alignment that counts for a structure. */
		int done = is_number ? fill(registers, no_parameter, 1) : 1;

		if (done)
			return done;
	}
	return fill(registers, parameter, 2);
}

static int add_parameter(struct registers *registers, Dwarf_Die *die)
{
	struct parameter parameter = { dwarf_diename(die) ?: "", type_of(die) };

	switch (passing_in(registers, die)) {
	case PASSING_NOTHING:
		return 0;
	case PASSING_ONE_REGISTER:
		return fill(registers, parameter, 1);
	case PASSING_TWO_REGISTERS:
		return add_pair(registers, parameter, false);
	case PASSING_ALIGNED_PAIR:
		return add_pair(registers, parameter, true);
	case PASSING_MEMORY:
		return registers->machine == EM_X86_64 ? 0 : fill(registers, parameter, 1);
	default:
		return 1;
	}
}

/* On x86-64 the address for a result in memory comes before the parameters; arm64 has x8 for it. */
static int add_result(struct registers *registers, enum passing passing)
{
	if (registers->machine != EM_X86_64)
		return 0;
	return passing == PASSING_MEMORY ? fill(registers, no_parameter, 1) :
					   passing == PASSING_UNSURE;
}

static int add_parameters(struct registers *registers, Dwarf_Die *function)
{
	Dwarf_Die die;
	int done = 0;

	for (int end = dwarf_child(function, &die); !end && !done;
	     end = dwarf_siblingof(&die, &die)) {
		if (dwarf_tag(&die) == DW_TAG_formal_parameter)
			done = add_parameter(registers, &die);
	}
	return done;
}

static int read_signature(const struct code_symbol *code, struct signature *signature)
{
	uint64_t convention = die_number(&code->scope->die, DW_AT_calling_convention);
	Dwarf_Die function = source_of(code->scope->die);
	const char *name = code->symbol.function->name;
	struct value_type result = type_of(&function);
	struct registers registers = {
		.limit = count_registers(code->object->image),
		.machine = code->object->image->machine,
		.is_rust = dwarf_srclang(&code->scope->parent->die) == DW_LANG_Rust,
	};
	enum passing returned = passing_in(&registers, &function);
	int done;

	/* clang changes static functions without renaming them, and then says this. */
	if (die_is_assembly(&function) || convention == DW_CC_nocall)
		return 0;
	/* The result register then holds nothing of the result. */
	if (returned == PASSING_NOTHING || returned == PASSING_MEMORY)
		signature->result.kind = VALUE_VOID;
	else if (!may_lack_result(name))
		signature->result = result;
	if (may_lack_parameters(name) || convention > DW_CC_normal)
		return 0;

	done = add_result(&registers, returned);
	if (!done)
		done = add_parameters(&registers, &function);
	if (done < 0 || !registers.count)
		return min(done, 0);
	signature->parameters = arena_copy(&code->object->arena, registers.items,
					   registers.count * sizeof(*registers.items));
	signature->nr_parameters = registers.count;
	return signature->parameters ? 0 : -ENOMEM;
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

struct value_type symbols_inlined_result(const struct inlined *inlined)
{
	struct scope *scope = code_inlined_of(inlined)->scope;

	return scope ? type_of(&scope->die) : (struct value_type){ VALUE_UNKNOWN };
}
