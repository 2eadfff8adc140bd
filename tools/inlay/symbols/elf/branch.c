// SPDX-License-Identifier: GPL-2.0-only
/* Recognises the few encodings of calls and jumps on x86-64 and arm64. */
#include "symbols/elf/branch.h"

#include <string.h>

#include "format/bytes.h"
#include "util/containers/intern.h"
#include "util/text/prefix.h"

#define X86_CALL 0xe8
#define X86_JUMP 0xe9
#define X86_SHORT_JUMP 0xeb
#define X86_INDIRECT 0xff
#define X86_MAX_CALL_LENGTH 7

#define ARM64_OPCODE_MASK 0xfc000000
#define ARM64_B 0x14000000
#define ARM64_BL 0x94000000
#define ARM64_BLR_MASK 0xfffffc1f
#define ARM64_BLR 0xd63f0000

/* Retpolines and static calls: the code that ran went elsewhere. */
static bool is_thunk(const char *name)
{
	return strstr(name, "__x86_indirect_") || starts_with(name, "__SCT__");
}

/*
 * Takes @guess if it leads to the start of a symbol. A relocation of the field at @field, plus
 * @bias, overrides its target.
 */
static int try_direct(const struct symtab *symtab, const struct relocations *relocations,
		      struct branch guess, uint64_t field, uint64_t bias, struct branch *ret)
{
	const struct relocation *relocation = relocations_find(relocations, field);
	const char *name = relocation ? relocation->import : NULL;

	if (name) {
		guess.target = 0;
		guess.import = intern(name);
		if (!guess.import)
			return -ENOMEM;
	} else {
		const struct elf_symbol *symbol;

		if (relocation)
			guess.target = relocation->target + bias;
		symbol = symtab_at(symtab, guess.target);
		if (!symbol || symbol->address != guess.target)
			return 0;
		name = symbol->name;
	}
	if (!is_thunk(name))
		*ret = guess;
	else if (guess.kind == BRANCH_CALL)
		ret->kind = BRANCH_INDIRECT_CALL;
	return 0;
}

/* The length of an instruction that has one opcode byte, and then the ModRM byte at @operand. */
static unsigned int x86_length(const uint8_t *operand)
{
	unsigned int mode = *operand >> 6, base = *operand & 7;

	if (mode == 3)
		return 2;
	if (mode == 0)
		return base == 5 ? 6 : base == 4 ? 3 : 2;
	return 2 + (base == 4) + (mode == 1 ? 1 : 4);
}

static bool x86_ends_indirect_call(const struct image *image, uint64_t end)
{
	for (unsigned int len = 2; len <= X86_MAX_CALL_LENGTH; len++) {
		const uint8_t *code = image_bytes(image, end - len, len);

		if (!code || code[0] != X86_INDIRECT || (code[1] >> 3 & 7) != 2)
			continue;
		/* The second form is a scaled index without a base register. */
		if (x86_length(code + 1) == len ||
		    (len == 7 && code[1] == 0x14 && (code[2] & 7) == 5))
			return true;
	}
	return false;
}

static int read_x86(const struct symtab *symtab, const struct relocations *relocations,
		    uint64_t end, struct branch *ret)
{
	const uint8_t *code = image_bytes(symtab->image, end - 5, 5);
	struct branch guess = { BRANCH_JUMP };
	int err = 0;

	/* 0x8N ends the opcode of a conditional jump. */
	if (code && (code[0] == X86_CALL || code[0] == X86_JUMP || code[0] >> 4 == 8)) {
		guess.kind = code[0] == X86_CALL ? BRANCH_CALL : BRANCH_JUMP;
		guess.target = end + (int32_t)load32(code + 1, false);
		err = try_direct(symtab, relocations, guess, end - 4, 4, ret);
	} else if (code && code[3] == X86_SHORT_JUMP) {
		guess.target = end + (int8_t)code[4];
		err = try_direct(symtab, relocations, guess, end - 1, 1, ret);
	}
	if (ret->kind == BRANCH_NONE && x86_ends_indirect_call(symtab->image, end))
		ret->kind = BRANCH_INDIRECT_CALL;
	return err;
}

static int read_arm64(const struct symtab *symtab, const struct relocations *relocations,
		      uint64_t start, struct branch *ret)
{
	const uint8_t *code = image_bytes(symtab->image, start, 4);
	uint32_t word = code ? load32(code, false) : 0, opcode = word & ARM64_OPCODE_MASK;
	struct branch guess = {
		.kind = opcode == ARM64_BL ? BRANCH_CALL : BRANCH_JUMP,
		.target = start + ((int32_t)(word << 6) >> 4),
	};

	if (opcode == ARM64_BL || opcode == ARM64_B)
		return try_direct(symtab, relocations, guess, start, 0, ret);
	if ((word & ARM64_BLR_MASK) == ARM64_BLR)
		ret->kind = BRANCH_INDIRECT_CALL;
	return 0;
}

int branch_read(const struct symtab *symtab, const struct relocations *relocations,
		uint64_t address, struct branch *ret)
{
	*ret = (struct branch){};
	switch (symtab->image->machine) {
	case EM_X86_64:
		return read_x86(symtab, relocations, address + 1, ret);
	case EM_AARCH64:
		return read_arm64(symtab, relocations, address & ~3ULL, ret);
	default:
		return 0;
	}
}
