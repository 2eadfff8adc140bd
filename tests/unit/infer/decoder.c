// SPDX-License-Identifier: GPL-2.0-only
/* The results must not depend on the version of capstone. */
#include "infer/decoder.h"

#include <elf.h>
#include <string.h>

#include "support/tap.h"

#define BASE 0xffffffff81000000
#define CODE(bytes) (const uint8_t *)(bytes), sizeof(bytes) - 1

struct example {
	const char *text;
	const uint8_t *code;
	size_t size;
	enum instruction_kind kind;
	enum operand_kind operand;
	uint64_t address;
};

static const struct example x86[] = {
	{ "call", CODE("\xe8\x10\0\0\0"), INSN_CALL, OPERAND_DIRECT, BASE + 0x15 },
	{ "cs call", CODE("\x2e\xe8\x10\0\0\0"), INSN_CALL, OPERAND_DIRECT, BASE + 0x16 },
	{ "call *%rax", CODE("\xff\xd0"), INSN_CALL, OPERAND_UNKNOWN },
	{ "call *0x100(%rax)", CODE("\xff\x90\0\1\0\0"), INSN_CALL, OPERAND_UNKNOWN },
	{ "call *0x10(%rip)", CODE("\xff\x15\x10\0\0\0"), INSN_CALL, OPERAND_POINTER, BASE + 0x16 },
	{ "call *ADDRESS", CODE("\xff\x14\x25\0\0\0\x81"), INSN_CALL, OPERAND_POINTER, BASE },
	{ "jmp *TABLE(,%rax,8)", CODE("\xff\x24\xc5\0\0\0\x81"), INSN_JUMP, OPERAND_TABLE, BASE },
	{ "notrack jmp *%rax", CODE("\x3e\xff\xe0"), INSN_JUMP, OPERAND_UNKNOWN },
	{ "jmp backwards", CODE("\xeb\xfc"), INSN_JUMP, OPERAND_DIRECT, BASE - 2 },
	{ "jne", CODE("\x0f\x85\x10\0\0\0"), INSN_BRANCH, OPERAND_DIRECT, BASE + 0x16 },
	{ "ret", CODE("\xc3"), INSN_RETURN },
	{ "rep ret", CODE("\xf3\xc3"), INSN_RETURN },
	{ "ud2", CODE("\x0f\x0b"), INSN_TRAP },
	{ "int3", CODE("\xcc"), INSN_STOP },
	{ "endbr64", CODE("\xf3\x0f\x1e\xfa"), INSN_LANDING },
	{ "nopl", CODE("\x0f\x1f\x44\0\0"), INSN_NOP },
	{ "wrpkru", CODE("\x0f\x01\xef"), INSN_PLAIN },
	{ "serialize", CODE("\x0f\x01\xe8"), INSN_PLAIN },
	{ "lkgs", CODE("\xf2\x0f\0\xf7"), INSN_PLAIN },
	{ "rdpid", CODE("\xf3\x0f\xc7\xf8"), INSN_PLAIN },
};

static const struct example arm64[] = {
	{ "bl", CODE("\4\0\0\x94"), INSN_CALL, OPERAND_DIRECT, BASE + 0x10 },
	{ "b backwards", CODE("\xff\xff\xff\x17"), INSN_JUMP, OPERAND_DIRECT, BASE - 4 },
	{ "b.ne", CODE("\x41\0\0\x54"), INSN_BRANCH, OPERAND_DIRECT, BASE + 8 },
	{ "tbnz", CODE("\x01\x01\xa8\x37"), INSN_BRANCH, OPERAND_DIRECT, BASE + 0x20 },
	{ "blr", CODE("\x20\0\x3f\xd6"), INSN_CALL, OPERAND_UNKNOWN },
	{ "br", CODE("\0\2\x1f\xd6"), INSN_JUMP, OPERAND_UNKNOWN },
	{ "ret", CODE("\xc0\3\x5f\xd6"), INSN_RETURN },
	{ "retaa", CODE("\xff\x0b\x5f\xd6"), INSN_RETURN },
	{ "brk", CODE("\0\0\x21\xd4"), INSN_TRAP },
	{ "bti c", CODE("\x5f\x24\3\xd5"), INSN_LANDING },
	{ "nop", CODE("\x1f\x20\3\xd5"), INSN_NOP },
	{ "paciasp", CODE("\x3f\x23\3\xd5"), INSN_PLAIN },
	{ "ldaddal", CODE("\x20\0\xe0\xf8"), INSN_PLAIN },
	{ "msr pan", CODE("\x9f\x41\0\xd5"), INSN_PLAIN },
};

static void try_examples(struct decoder *decoder, const struct example *examples, size_t count)
{
	for (const struct example *want = examples; want < examples + count; want++) {
		struct instruction got;

		ok(decoder_read(decoder, want->code, want->size, BASE, &got) &&
			   got.size == want->size && got.kind == want->kind &&
			   (!want->address || got.address == want->address) &&
			   (!(want->address || want->operand) || got.operand == want->operand),
		   "%s", want->text);
	}
}

static void test_x86(struct decoder *decoder)
{
	/* mov $ADDRESS,%rdi; mov OFFSET(%rip),%eax; call; add $NUMBER,%eax */
	uint64_t hash =
		decoder_hash(decoder,
			     CODE("\x48\xc7\xc7\0\0\0\x82\x8b\5\1\0\0\0\xe8\1\0\0\0\x83\xc0\1"), 0);
	struct instruction got;

	try_examples(decoder, x86, ARRAY_SIZE(x86));
	ok(!decoder_read(decoder, CODE("\xe8\0\0"), BASE, &got), "a cut instruction is not read");
	ok(hash == decoder_hash(
			   decoder,
			   CODE("\x48\xc7\xc7\x10\0\1\x82\x8b\5\0\xf0\xff\xff\xe8\0\1\0\0\x83\xc0\1"),
			   0),
	   "x86: addresses do not change the hash");
	ok(hash != decoder_hash(decoder,
				CODE("\x48\xc7\xc7\0\0\0\x82\x8b\5\1\0\0\0\xe8\1\0\0\0\x83\xc0\2"),
				0),
	   "x86: a constant does");
}

static void test_arm64(struct decoder *decoder)
{
	/* adrp x1; add x1, x1, #OFFSET; bl; add x0, x0, #NUMBER */
	uint64_t hash = decoder_hash(decoder,
				     CODE("\1\0\0\x90\x21\x40\x10\x91\4\0\0\x94\0\4\0\x91"), 0);
	struct instruction got;

	try_examples(decoder, arm64, ARRAY_SIZE(arm64));
	ok(!decoder_read(decoder, CODE("\xff\xff\xff\xd7"), BASE, &got),
	   "an unknown instruction among the branches is not read");
	ok(hash == decoder_hash(decoder, CODE("\x41\0\0\xb0\x21\x80\0\x91\7\1\0\x94\0\4\0\x91"), 0),
	   "arm64: addresses do not change the hash");
	ok(hash != decoder_hash(decoder, CODE("\1\0\0\x90\x21\x40\x10\x91\4\0\0\x94\0\x08\0\x91"),
				0),
	   "arm64: a constant does");
}

static void test_machine(unsigned int machine, void (*test)(struct decoder *decoder))
{
	struct decoder *decoder __cleanup(decoder_release) = NULL;

	if (!strstr(INLAY_FEATURES, "capstone")) {
		skip("decoding", "built without capstone");
		return;
	}
	decoder_new(machine, &decoder);
	test(must(decoder));
}

int main(void)
{
	test_machine(EM_X86_64, test_x86);
	test_machine(EM_AARCH64, test_arm64);
	ok(decoder_obstacle(EM_RISCV), "another architecture has a reason why not");
	return done_testing();
}
