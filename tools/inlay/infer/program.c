// SPDX-License-Identifier: GPL-2.0-only
/* Finds routines by address and by name, and tells which of them the tracer can see. */
#include "infer/program.h"

#include <fnmatch.h>
#include <string.h>

#include "symbols/kernel.h"
#include "util/containers/intern.h"

/* Before __fentry__ and patchable entries, the call to mcount came after the prologue. */
#define MAX_PROLOGUE 12
#define X86_HOOK_SIZE 5
#define MAX_INSN_SIZE 15

void program_clear(struct program *program)
{
	map_for_each(entry, &program->codes) {
		struct object_code *code = entry->value;

		decoder_free(code->decoder);
		map_clear(&code->patches);
	}
	map_clear(&program->codes);
	map_clear(&program->routines);
	arena_clear(&program->arena);
}

const char *program_obstacle(const struct object *object)
{
	if (image_lacks_code(object->image))
		return "the file has debug info only, and no code";
	return decoder_obstacle(object->image->machine);
}

/* *@ret is NULL if the code cannot be read. */
static int get_code(struct program *program, struct object *object, struct object_code **ret)
{
	struct object_code *code = map_get(&program->codes, map_key(object), 0);
	int err;

	*ret = code;
	if (code || program_obstacle(object))
		return 0;
	code = arena_alloc(&program->arena, sizeof(*code));
	if (!code || map_put(&program->codes, map_key(object), 0, code))
		return -ENOMEM;
	code->object = object;
	*ret = code;
	err = decoder_new(object->image->machine, &code->decoder);
	return err ? err : patches_read(&code->patches, &program->arena, object);
}

static enum routine_role role_of(const char *name)
{
	static const struct {
		const char *pattern;
		enum routine_role role;
	} roles[] = {
		/* The name that kallsyms prefers may be an alias that begins with __pi_. */
		{ "*__x86_return_thunk", ROLE_RETURN },
		{ "*__x86_indirect_*", ROLE_RETPOLINE },
		{ "__x86_retpoline_*", ROLE_RETPOLINE },
		{ "__SCT__preempt_schedule*", ROLE_PREEMPTION },
		{ "__SCT__tp_func_*", ROLE_TRACEPOINT },
		{ "__traceiter_*", ROLE_TRACEPOINT },
		{ "__SCT__*", ROLE_STATIC_CALL },
		{ "__fentry__", ROLE_HOOK },
		{ "mcount", ROLE_HOOK },
		{ "_mcount", ROLE_HOOK },
		{ "*preempt_schedule", ROLE_PREEMPTION },
		{ "*preempt_schedule_thunk", ROLE_PREEMPTION },
		{ "*preempt_schedule_notrace*", ROLE_PREEMPTION },
	};

	for (size_t i = 0; i < ARRAY_SIZE(roles); i++)
		if (!fnmatch(roles[i].pattern, name, 0))
			return roles[i].role;
	return ROLE_FUNCTION;
}

static const struct relocation *operand_relocation(const struct object_code *code, uint64_t address,
						   const struct instruction *insn)
{
	return relocations_find(&code->object->relocations, address + insn->field);
}

bool code_decode(const struct object_code *code, uint64_t address, struct instruction *ret)
{
	const struct section *section = image_section_at(code->object->image, address);
	const struct relocation *relocation;
	uint64_t offset;

	if (!section || !section->is_code || !section->bytes)
		return false;
	offset = address - section->address;
	if (!decoder_read(code->decoder, section->bytes + offset,
			  min(section->size - offset, (uint64_t)MAX_INSN_SIZE), address, ret))
		return false;
	relocation = ret->kind == INSN_PLAIN ? NULL : operand_relocation(code, address, ret);
	if (relocation)
		ret->address = relocation->import ? 0 : relocation->target + ret->bias;
	return true;
}

static bool calls_hook(const struct object_code *code, uint64_t address,
		       const struct instruction *insn)
{
	const struct relocation *relocation = operand_relocation(code, address, insn);
	const struct elf_symbol *symbol = symtab_at(&code->object->symtab, insn->address);

	if (insn->operand != OPERAND_DIRECT)
		return false;
	if (relocation && relocation->import)
		return role_of(relocation->import) == ROLE_HOOK;
	return symbol && role_of(symbol->name) == ROLE_HOOK;
}

/* The hook is a call, or room for one: a long nop on x86, and two nops on arm64. */
static bool has_hook(const struct object_code *code, uint64_t address)
{
	bool is_arm64 = code->object->image->machine == EM_AARCH64, at_start = true;
	unsigned int nr_nops = 0;
	struct instruction insn;

	for (int i = 0; i < MAX_PROLOGUE && code_decode(code, address, &insn); i++) {
		if (insn.kind == INSN_CALL)
			return calls_hook(code, address, &insn);
		if (insn.kind == INSN_NOP && at_start && !patches_at(&code->patches, address)) {
			if (is_arm64 ? ++nr_nops == 2 : insn.size == X86_HOOK_SIZE)
				return true;
		} else if (insn.kind == INSN_PLAIN || insn.kind == INSN_NOP) {
			at_start = false;
		} else if (insn.kind != INSN_LANDING) {
			break;
		}
		address += insn.size;
	}
	return false;
}

static int add_routine(struct program *program, struct object_code *code, uint64_t address,
		       const char *name, struct routine **ret)
{
	struct routine *routine = arena_alloc(&program->arena, sizeof(*routine));

	name = intern(name);
	if (!routine || !name)
		return -ENOMEM;
	routine->name = name;
	routine->code = code;
	routine->address = address;
	routine->role = role_of(name);
	routine->has_hook = !code || has_hook(code, address);
	*ret = routine;
	return map_put(&program->routines, map_key(code), code ? address : map_key(name), routine);
}

int program_routine_at(struct program *program, struct object_code *code, uint64_t address,
		       struct routine **ret)
{
	const struct elf_symbol *symbol;

	*ret = map_get(&program->routines, map_key(code), address);
	if (*ret)
		return 0;
	symbol = symtab_at(&code->object->symtab, address);
	if (!symbol || symbol->address != address || elf_symbol_is_cold(symbol))
		return 0;
	if (symbol->type != STT_FUNC && symbol->binding == STB_LOCAL)
		return 0;
	return add_routine(program, code, address, symbol->name, ret);
}

int program_routine_of(struct program *program, const struct symbol *symbol, struct routine **ret)
{
	struct object *object = kernel_object_of(symbols_kernel(program->symbols), symbol);
	struct object_code *code = NULL;
	int err = object ? get_code(program, object, &code) : 0;

	*ret = NULL;
	if (err || !code)
		return err;
	return program_routine_at(program, code, code_symbol_of(symbol)->address, ret);
}

static int find_import(struct program *program, const char *name, struct routine **ret)
{
	const struct symbol *symbol;
	int err;

	name = intern(name);
	if (!name)
		return -ENOMEM;
	*ret = map_get(&program->routines, 0, map_key(name));
	if (*ret)
		return 0;

	err = symbols_find_global(program->symbols, name, &symbol);
	if (!err && symbol)
		err = program_routine_of(program, symbol, ret);
	if (err)
		return err;
	if (*ret)
		return map_put(&program->routines, 0, map_key(name), *ret);
	return add_routine(program, NULL, 0, name, ret);
}

int program_follow(struct program *program, struct object_code *code, uint64_t address,
		   const struct instruction *insn, struct routine **ret)
{
	const struct relocation *relocation = operand_relocation(code, address, insn);

	if (relocation && relocation->import)
		return find_import(program, relocation->import, ret);
	return program_routine_at(program, code, insn->address, ret);
}

int routine_name_of(struct symbols *symbols, const struct func_ref *func, const char **name,
		    const struct symbol **symbol)
{
	int err = symbols_find(symbols, func, NULL, symbol);

	if (!err)
		*name = *symbol ? (*symbol)->function->name : func->name;
	return err;
}
