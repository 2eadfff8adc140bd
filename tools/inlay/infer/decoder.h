/* SPDX-License-Identifier: GPL-2.0-only */
/* What a machine instruction does to the flow of control, for x86-64 and arm64 on any host. */
#ifndef INLAY_INFER_DECODER_H
#define INLAY_INFER_DECODER_H

#include <stdbool.h>
#include <stdint.h>

#include "util/compiler.h"

enum instruction_kind {
	INSN_PLAIN,
	INSN_NOP,
	INSN_LANDING, /* endbr64 or bti */
	INSN_CALL,
	INSN_JUMP,
	INSN_BRANCH, /* a jump that may not be taken */
	INSN_RETURN,
	INSN_TRAP, /* BUG() stops here, and WARN() goes on */
	INSN_STOP, /* padding, or a way out of the kernel */
};

/* Where a call, a jump or a branch goes. */
enum operand_kind {
	OPERAND_DIRECT, /* to the address */
	OPERAND_POINTER, /* to what is stored at the address */
	OPERAND_TABLE, /* to one of the pointers that start at the address */
	OPERAND_UNKNOWN,
};

struct instruction {
	uint64_t address; /* of the operand, as the bytes give it without relocation */
	uint8_t size;
	uint8_t kind; /* enum instruction_kind */
	uint8_t operand; /* enum operand_kind */
	uint8_t field; /* the offset at which a relocation of the operand would apply */
	uint8_t bias; /* what to add to that relocation's symbol and addend to get the address */
};

struct decoder;

/* Why code of the ELF @machine cannot be decoded, for a message; NULL if it can. */
const char *decoder_obstacle(unsigned int machine);
/* Returns 0, -ENOMEM, or -ENOTSUP if there is an obstacle. Reports nothing. */
int decoder_new(unsigned int machine, struct decoder **ret);
void decoder_free(struct decoder *decoder);
DEFINE_RELEASE(decoder_release, struct decoder *, decoder_free)

/* Decodes the first instruction of @code, which lies at @addr. False if it is unknown or cut. */
bool decoder_read(struct decoder *decoder, const uint8_t *code, size_t size, uint64_t addr,
		  struct instruction *ret);

/*
 * Mixes the instructions of @code into @hash, which starts at 0, leaving out the addresses in them.
 * The result is the same on every host, but may differ between major versions of capstone.
 */
uint64_t decoder_hash(struct decoder *decoder, const uint8_t *code, size_t size, uint64_t hash);
/* The same with a decoder of its own. If there is none, *@hash stays. Returns 0 or -ENOMEM. */
int hash_instructions(unsigned int machine, const uint8_t *code, size_t size, uint64_t *hash);

#endif
