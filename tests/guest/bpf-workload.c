// SPDX-License-Identifier: GPL-2.0-only
/* Loads a BPF program that calls bpf_printk("hi"), and runs it once. */
#include <linux/bpf.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
	static const struct bpf_insn program[] = {
		{ BPF_ST | BPF_MEM | BPF_W, .dst_reg = BPF_REG_10, .off = -4,
		  .imm = 'h' | 'i' << 8 },
		{ BPF_ALU64 | BPF_MOV | BPF_X, .dst_reg = BPF_REG_1, .src_reg = BPF_REG_10 },
		{ BPF_ALU64 | BPF_ADD, .dst_reg = BPF_REG_1, .imm = -4 },
		{ BPF_ALU64 | BPF_MOV, .dst_reg = BPF_REG_2, .imm = 4 },
		{ BPF_JMP | BPF_CALL, .imm = BPF_FUNC_trace_printk },
		{ BPF_JMP | BPF_EXIT },
	};
	static union bpf_attr load, run;
	int fd;

	load.prog_type = BPF_PROG_TYPE_RAW_TRACEPOINT;
	load.insns = (uintptr_t)program;
	load.insn_cnt = sizeof(program) / sizeof(*program);
	load.license = (uintptr_t) "GPL";
	fd = syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load));
	run.test.prog_fd = fd;
	if (fd >= 0 && !syscall(SYS_bpf, BPF_PROG_TEST_RUN, &run, sizeof(run)))
		return 0;
	perror("bpf");
	return 1;
}
