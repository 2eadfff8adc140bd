// SPDX-License-Identifier: GPL-2.0-only
#include "input/stacks/hints.h"

#include <fnmatch.h>
#include <stdbool.h>
#include <string.h>

#include "util/compiler.h"

static const char *const kernel_names[] = {
	/* Threads and idle tasks. */
	"ret_from_fork*",
	"ret_from_kernel_thread",
	"start_kernel*",
	"kthread",
	"cpu_startup_entry",
	"start_secondary*",
	"secondary_start*",
	"__secondary_switched",
	"__primary_switched",
	"common_startup_64",
	"x86_64_start_*",
	"rest_init",
	"start_cpu",
	"cpu_bringup_and_idle",
	/* x86 */
	"entry_SYS*",
	"entry_INT80*",
	"do_syscall_64",
	"__x64_sys_*",
	"asm_exc_*",
	"asm_sysvec_*",
	"asm_*_interrupt",
	"asm_int80_emulation",
	"asm_fred_entrypoint_*",
	"system_call*",
	"tracesys*",
	"stub_*ve",
	"stub_clone",
	"int_ret_from_sys_call",
	"int_signal",
	"return_from_SYSCALL_64",
	"retint_*",
	"ret_from_intr",
	"page_fault",
	"async_page_fault",
	"apic_timer_interrupt",
	"reschedule_interrupt",
	"call_function*_interrupt",
	"error_entry",
	"error_return",
	"syscall_return_via_sysret",
	"swapgs_restore_regs_and_return_to_usermode",
	"native_irq_return_iret",
	"__irqentry_text_*",
	/* arm and arm64 */
	"el0t_*",
	"el0_*",
	"ret_to_user",
	"work_pending",
	"ret_fast_syscall",
	/* powerpc, riscv and s390 */
	"*_common_virt",
	"interrupt_return*",
	"handle_exception",
	"ret_from_exception",
	"ret_from_syscall",
	"pgm_check_handler",
	"ext_int_handler",
	"io_int_handler",
};

static const char *const user_names[] = {
	"_start", "main",     "__libc_*",  "__GI_*", "start_thread", "thread_start", "clone",
	"clone3", "__clone*", "runtime.*", "*::*",   "*(*",	     "\\[unknown]",
};

static bool is_among(const char *name, const char *const *patterns, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!fnmatch(patterns[i], name, 0))
			return true;
	}
	return false;
}

enum side_hint hint_of(const char *name)
{
	if (is_among(name, kernel_names, ARRAY_SIZE(kernel_names)))
		return HINT_KERNEL;
	return is_among(name, user_names, ARRAY_SIZE(user_names)) ? HINT_USER : HINT_NONE;
}
