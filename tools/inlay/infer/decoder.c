// SPDX-License-Identifier: GPL-2.0-only
/* The only user of capstone, with what capstone 4 does not know decoded by hand. */
#include "infer/decoder.h"

#include <ctype.h>
#include <elf.h>
#include <errno.h>
#include <string.h>

#include "format/bytes.h"
#include "util/text/prefix.h"

#ifdef HAVE_CAPSTONE
#include <capstone.h>

#define ARM64_INSN_SIZE 4

struct decoder {
	csh handle;
	cs_insn *insn;
	bool arm64;
};

const char *decoder_obstacle(unsigned int machine)
{
	if (machine != EM_X86_64 && machine != EM_AARCH64)
		return "the kernel is for neither x86-64 nor arm64";
	if (!cs_support(machine == EM_AARCH64 ? CS_ARCH_ARM64 : CS_ARCH_X86))
		return "capstone was built without this kernel's architecture";
	return NULL;
}

int decoder_new(unsigned int machine, struct decoder **ret)
{
	struct decoder *decoder __cleanup(decoder_release) = NULL;

	if (decoder_obstacle(machine))
		return -ENOTSUP;
	decoder = calloc(1, sizeof(*decoder));
	if (!decoder)
		return -ENOMEM;
	decoder->arm64 = machine == EM_AARCH64;
	if (cs_open(decoder->arm64 ? CS_ARCH_ARM64 : CS_ARCH_X86,
		    decoder->arm64 ? CS_MODE_LITTLE_ENDIAN : CS_MODE_64, &decoder->handle))
		return -ENOMEM;
	decoder->insn = cs_malloc(decoder->handle);
	if (!decoder->insn)
		return -ENOMEM;
	*ret = take(decoder);
	return 0;
}

void decoder_free(struct decoder *decoder)
{
	if (!decoder)
		return;
	if (decoder->insn)
		cs_free(decoder->insn, 1);
	if (decoder->handle)
		cs_close(&decoder->handle);
	free(decoder);
}

static bool disassemble(struct decoder *decoder, const uint8_t *code, size_t size, uint64_t addr)
{
	return cs_disasm_iter(decoder->handle, &code, &size, &addr, decoder->insn);
}

static enum instruction_kind x86_kind(const cs_insn *insn)
{
	switch (insn->id) {
	case X86_INS_NOP:
		return INSN_NOP;
	case X86_INS_CALL:
		return INSN_CALL;
	case X86_INS_JMP:
		return INSN_JUMP;
	case X86_INS_LOOP:
	case X86_INS_LOOPE:
	case X86_INS_LOOPNE:
	case X86_INS_XBEGIN:
		return INSN_BRANCH;
	case X86_INS_RET:
		return INSN_RETURN;
	case X86_INS_UD2:
		return INSN_TRAP;
	case X86_INS_INT3:
	case X86_INS_LJMP:
		return INSN_STOP;
	default:
		if (insn->mnemonic[0] == 'j' || starts_with(insn->mnemonic, "bnd j"))
			return INSN_BRANCH;
		if (starts_with(insn->mnemonic, "sysret"))
			return INSN_STOP;
		return strcmp(insn->mnemonic, "endbr64") ? INSN_PLAIN : INSN_LANDING;
	}
}

static void x86_operand(const cs_insn *insn, struct instruction *ret)
{
	const uint8_t *end = insn->bytes + insn->size;

	ret->operand = OPERAND_UNKNOWN;
	if (isdigit((unsigned char)insn->op_str[0])) {
		ret->operand = OPERAND_DIRECT;
		ret->address = strtoull(insn->op_str, NULL, 0);
		ret->bias = insn->size > 4 ? 4 : 1;
		ret->field = insn->size - ret->bias;
		return;
	}
	if (insn->size < 6 || strchr(insn->op_str, ':'))
		return;

	/* What remains of interest ends in a 32-bit displacement. */
	ret->field = insn->size - 4;
	ret->address = (int32_t)load32(end - 4, false);
	if (strstr(insn->op_str, "[rip")) {
		ret->operand = OPERAND_POINTER;
		ret->address += insn->address + insn->size;
		ret->bias = 4;
	} else if (insn->size >= 7 && (end[-6] & 0xc7) == 0x04 && (end[-5] & 0x07) == 0x05) {
		/* A SIB byte without a base: it has no index either, or one that counts 8 bytes. */
		if (end[-5] == 0x25)
			ret->operand = OPERAND_POINTER;
		else if (end[-5] >> 6 == 3)
			ret->operand = OPERAND_TABLE;
	}
}

/*
 * The size of a system instruction that capstone may not know: the register forms of the opcodes
 * 0f 00 (lkgs), 0f 01 (wrpkru, serialize), 0f ae (tpause) and 0f c7 (rdpid). None is a jump.
 */
static unsigned int x86_system_size(const uint8_t *code, size_t size)
{
	static const uint8_t opcodes[] = { 0x00, 0x01, 0xae, 0xc7 };
	size_t at = 0;

	if (at < size && (code[at] == 0x66 || code[at] == 0xf2 || code[at] == 0xf3))
		at++;
	if (at < size && (code[at] & 0xf0) == 0x40)
		at++;
	if (at + 3 > size || code[at] != 0x0f || code[at + 2] < 0xc0)
		return 0;
	return memchr(opcodes, code[at + 1], sizeof(opcodes)) ? at + 3 : 0;
}

static bool x86_read(struct decoder *decoder, const uint8_t *code, size_t size, uint64_t addr,
		     struct instruction *ret)
{
	const cs_insn *insn = decoder->insn;

	if (!disassemble(decoder, code, size, addr)) {
		ret->size = x86_system_size(code, size);
		return ret->size;
	}
	ret->size = insn->size;
	ret->kind = x86_kind(insn);
	if (ret->kind == INSN_CALL || ret->kind == INSN_JUMP || ret->kind == INSN_BRANCH)
		x86_operand(insn, ret);
	/* Capstone 4 leaves out the operands of ud0 and ud1, so where they end is not known. */
	if (insn->id == X86_INS_UD0 || starts_with(insn->mnemonic, "ud1") ||
	    starts_with(insn->mnemonic, "ud2b"))
		ret->kind = INSN_STOP;
	return true;
}

static enum instruction_kind arm64_kind(const char *mnemonic)
{
	static const struct {
		const char *mnemonic;
		enum instruction_kind kind;
	} kinds[] = {
		{ "nop", INSN_NOP },	 { "bl", INSN_CALL },	 { "blr", INSN_CALL },
		{ "b", INSN_JUMP },	 { "br", INSN_JUMP },	 { "cbz", INSN_BRANCH },
		{ "cbnz", INSN_BRANCH }, { "tbz", INSN_BRANCH }, { "tbnz", INSN_BRANCH },
		{ "brk", INSN_TRAP },	 { "eret", INSN_STOP },	 { "udf", INSN_STOP },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (mnemonic[0] == kinds[i].mnemonic[0] && !strcmp(mnemonic, kinds[i].mnemonic))
			return kinds[i].kind;
	if (starts_with(mnemonic, "b."))
		return INSN_BRANCH;
	if (starts_with(mnemonic, "ret"))
		return INSN_RETURN;
	if (starts_with(mnemonic, "blra"))
		return INSN_CALL;
	return starts_with(mnemonic, "bra") ? INSN_JUMP : INSN_PLAIN;
}

static bool arm64_read(struct decoder *decoder, const uint8_t *code, size_t size, uint64_t addr,
		       struct instruction *ret)
{
	const char *target;
	uint32_t word;

	if (size < ARM64_INSN_SIZE)
		return false;
	word = load32(code, false);
	ret->size = ARM64_INSN_SIZE;

	/* Capstone 4 knows neither bti, nor retaa and retab, nor the atomics of ARMv8.1. */
	if ((word & 0xffffff3f) == 0xd503241f) {
		ret->kind = INSN_LANDING;
		return true;
	}
	if ((word & 0xfffffbff) == 0xd65f0bff) {
		ret->kind = INSN_RETURN;
		return true;
	}
	if (!disassemble(decoder, code, size, addr)) {
		bool is_system = (word & 0xffc00000) == 0xd5000000;

		/* Only one group of encodings holds instructions that transfer control. */
		return (word & 0x1c000000) != 0x14000000 || is_system;
	}

	ret->kind = arm64_kind(decoder->insn->mnemonic);
	target = strrchr(decoder->insn->op_str, '#');
	ret->operand = target ? OPERAND_DIRECT : OPERAND_UNKNOWN;
	ret->address = target ? strtoull(target + 1, NULL, 0) : 0;
	return true;
}

bool decoder_read(struct decoder *decoder, const uint8_t *code, size_t size, uint64_t addr,
		  struct instruction *ret)
{
	*ret = (struct instruction){ .kind = INSN_PLAIN };
	return (decoder->arm64 ? arm64_read : x86_read)(decoder, code, size, addr, ret);
}

/* FNV-1a: unlike util/containers/hash.h, its values may be stored. */
static uint64_t mix(uint64_t hash, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3ULL;
	return hash;
}

/* Leaves out what follows rip or a segment, and numbers as large as the kernel's addresses. */
static uint64_t mix_x86_operands(uint64_t hash, const char *text)
{
	bool relative = strstr(text, "[rip") || strstr(text, "gs:[");
	bool in_brackets = false;

	while (*text) {
		char *end = (char *)text + 1;
		bool is_address = false;

		if (*text == '[' || *text == ']')
			in_brackets = *text == '[';
		if (starts_with(text, "0x")) {
			uint64_t number = strtoull(text, &end, 16);

			/* One in the top 2 GiB is printed whole, or as a negative offset. */
			is_address = number >> 28 == 0xffffffff8 || number >> 28 == 0x7;
		}
		if (!is_address && !(relative && in_brackets))
			hash = mix(hash, text, end - text);
		text = end;
	}
	return hash;
}

/* @pages has a bit for each register that adrp has loaded: an offset from it is an address too. */
static uint64_t mix_arm64(uint64_t hash, uint32_t word, uint32_t *pages)
{
	uint8_t bytes[ARM64_INSN_SIZE];

	if ((word & 0x1f000000) == 0x10000000) { /* adr, adrp */
		*pages |= BIT(word & 31);
		word &= 0x9f00001f;
	} else if ((word & 0x7c000000) == 0x14000000) { /* b, bl */
		word &= 0xfc000000;
	} else if (*pages & BIT(word >> 5 & 31) && /* add, ldr or str with 12 bits of offset */
		   ((word & 0xffc00000) == 0x91000000 || (word & 0x3b000000) == 0x39000000)) {
		word &= ~0x003ffc00;
	}
	store_uint(bytes, word, sizeof(bytes), false);
	return mix(hash, bytes, sizeof(bytes));
}

uint64_t decoder_hash(struct decoder *decoder, const uint8_t *code, size_t size, uint64_t hash)
{
	const cs_insn *insn = decoder->insn;
	uint32_t pages = 0;
	size_t at = 0;

	hash ^= 0xcbf29ce484222325ULL;
	for (; decoder->arm64 && at + ARM64_INSN_SIZE <= size; at += ARM64_INSN_SIZE)
		hash = mix_arm64(hash, load32(code + at, false), &pages);

	while (at < size) {
		enum instruction_kind kind;

		if (decoder->arm64 || !disassemble(decoder, code + at, size - at, at)) {
			hash = mix(hash, code + at++, 1);
			continue;
		}
		at += insn->size;
		kind = x86_kind(insn);
		if (kind == INSN_NOP)
			continue;
		hash = mix(hash, insn->mnemonic, strlen(insn->mnemonic) + 1);
		if (kind == INSN_PLAIN || !isdigit((unsigned char)insn->op_str[0]))
			hash = mix_x86_operands(hash, insn->op_str);
	}
	return hash;
}

#else

const char *decoder_obstacle(unsigned int machine)
{
	return "this inlay was built without capstone";
}

int decoder_new(unsigned int machine, struct decoder **ret)
{
	return -ENOTSUP;
}

/* No decoder can exist, so the rest is never reached. */

void decoder_free(struct decoder *decoder)
{
}

bool decoder_read(struct decoder *decoder, const uint8_t *code, size_t size, uint64_t addr,
		  struct instruction *ret)
{
	return false;
}

uint64_t decoder_hash(struct decoder *decoder, const uint8_t *code, size_t size, uint64_t hash)
{
	return hash;
}

#endif

int hash_instructions(unsigned int machine, const uint8_t *code, size_t size, uint64_t *hash)
{
	struct decoder *decoder __cleanup(decoder_release) = NULL;
	int err = decoder_new(machine, &decoder);

	if (!err)
		*hash = decoder_hash(decoder, code, size, *hash);
	return err == -ENOTSUP ? 0 : err;
}
