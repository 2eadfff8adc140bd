// SPDX-License-Identifier: GPL-2.0-only
/*
 * A tiny kernel for infer.t, with one function for each thing that shapes control flow. It builds for
 * x86-64 and arm64, and with -DMODULE as a module that imports the callees. It is never run.
 */
#define INLINE static inline __attribute__((always_inline))
#define TRACED __attribute__((noinline, used))
#define UNTRACED TRACED __attribute__((no_instrument_function, patchable_function_entry(0, 0)))

extern volatile int state;
extern void (*volatile pointer)(void);
#ifdef __clang__
__attribute__((nomerge))
#endif
void a(void), b(void), c(void), handle_mm_fault(void), helper(void);
__attribute__((cold)) void rare(void);

/* The store keeps the compiler from merging two calls, or turning one into a jump. */
#define CALLER(name, call)        \
	INLINE void name(void)    \
	{                         \
		call;             \
		state = __LINE__; \
	}

#define FUNCTION(kind, name, body) \
	kind void name(void)       \
	{                          \
		body;              \
	}

#ifdef MODULE
__attribute__((section(".modinfo"), used)) static const char name[] = "name=flows";
#else
volatile int state;
void (*volatile pointer)(void);

FUNCTION(TRACED, a, state = 1)
FUNCTION(TRACED, b, state = 2)
FUNCTION(TRACED, c, state = 3)
FUNCTION(TRACED, rare, state = 4)
FUNCTION(TRACED, handle_mm_fault, state = 5)
FUNCTION(UNTRACED, exc_page_fault, handle_mm_fault(); state = 6)
FUNCTION(UNTRACED, preempt_schedule_notrace, c(); state = 7)
CALLER(in_helper, b())
FUNCTION(UNTRACED, helper, in_helper())
#endif

CALLER(first, a())
CALLER(second, a())
CALLER(third, a())
CALLER(calls_b, b())
CALLER(calls_rare, rare())
CALLER(calls_helper, helper())
CALLER(calls_helper_too, helper())
CALLER(calls_pointer, pointer())
CALLER(outer, if (state) first(); else second())
CALLER(unlock, a(); state++)

FUNCTION(TRACED, in_order, first(); b(); second())
FUNCTION(
	TRACED, by_next_call,
	if (state) {
		first();
		calls_b();
	} else { second(); })
FUNCTION(TRACED, either, outer())
FUNCTION(
	TRACED, twins,
	if (state) {
		unlock();
		state = -1;
	} else {
		unlock();
		state = -2;
	})
FUNCTION(TRACED, loop, first(); while (state) second(); b(); third())
FUNCTION(
	TRACED, cold_part,
	if (state) {
		calls_rare();
		first();
	} else { second(); })
FUNCTION(TRACED, indirect, first(); calls_pointer(); second())
FUNCTION(TRACED, behind_untraced, first(); calls_helper(); second())
FUNCTION(TRACED, untraced_twice, calls_helper(); a(); calls_helper_too())
FUNCTION(TRACED, hides_callee, first(); in_order(); calls_b())

FUNCTION(INLINE, jumps_to_a, a())
FUNCTION(INLINE, jumps_to_b, b())
FUNCTION(INLINE, jumps_to_pointer, pointer())
FUNCTION(
	TRACED, tail,
	if (state) {
		first();
		jumps_to_b();
	} else { jumps_to_a(); })
FUNCTION(TRACED, tail_or_pointer, if (state) jumps_to_pointer(); else jumps_to_a())

TRACED void switches(void)
{
	first();
	switch (state) {
	case 0:
		second();
		break;
	case 1:
		calls_b();
		third();
		break;
	case 2:
		state++;
		break;
	case 3:
		state--;
		break;
	case 4:
		state ^= 4;
		break;
	case 5:
		state |= 5;
		break;
	case 6 ... 7:
		state &= 6;
		break;
	case 9:
		state *= 9;
		break;
	}
}

/* first() can only be reached by way of an entry in @table. */
#define PATCHED_BRANCH(name, table, rest)                                                  \
	TRACED void name(void)                                                             \
	{                                                                                  \
		asm goto("1: nop\n.pushsection " table ", \"aw\"\n"                        \
			 ".long 1b - ., %l[taken] - .\n" rest "\n.popsection" :: ::taken); \
		calls_b();                                                                 \
		return;                                                                    \
taken:                                                                                     \
		first();                                                                   \
	}

PATCHED_BRANCH(jump_label, "__jump_table", ".quad 0")
PATCHED_BRANCH(fixup, "__ex_table", ".long 0")

#ifdef __x86_64__
#define ALTERNATIVE                                                            \
	"1: .skip 5, 0x90\n"                                                   \
	".pushsection .altinstr_replacement, \"ax\"\n2: call a\n.popsection\n" \
	".pushsection .altinstructions, \"a\"\n.long 1b - ., 2b - .\n" FEATURE \
	"\n.byte 5, 5\n.popsection"
#else
#define ALTERNATIVE                                                                  \
	"1: nop\n.pushsection .altinstr_replacement, \"ax\"\n2: bl a\n.popsection\n" \
	".pushsection .altinstructions, \"a\"\n.long 1b - ., 2b - .\n.short 0\n"     \
	".byte 4, 4\n.popsection"
#endif
#ifndef FEATURE
#define FEATURE ".long 0"
#endif

CALLER(patched_in, asm volatile(ALTERNATIVE))
FUNCTION(TRACED, alternative, b(); patched_in(); calls_b())

#ifdef __x86_64__
#define ASSEMBLY(name, code)                                                                     \
	asm(".text\n.globl " name "\n.type " name ", @function\n" name ": " code "\n.size " name \
	    ", . - " name)

#ifndef MODULE
ASSEMBLY("__fentry__", "ret");
ASSEMBLY("__x86_return_thunk", "ret");
asm(".globl __x86_indirect_thunk_rax\n.set __x86_indirect_thunk_rax, __pi___x86_indirect_thunk_rax");
ASSEMBLY("__pi___x86_indirect_thunk_rax", "call 1f\n1: mov %rax, (%rsp)\nret");
ASSEMBLY("__SCT__tp_func_event", "jmp __traceiter_event");
FUNCTION(TRACED, __traceiter_event, state = 8)
ASSEMBLY("__SCT__key", "jmp b");
#endif

CALLER(by_retpoline, asm volatile("call __x86_indirect_thunk_rax"))
CALLER(by_static_call, asm volatile("call __SCT__key"))
CALLER(by_paravirt, asm volatile("call *pointer(%rip)"))
FUNCTION(TRACED, retpoline, first(); by_retpoline(); second())
FUNCTION(TRACED, static_call, first(); by_static_call(); second())
FUNCTION(TRACED, retpoline_and_static_call, by_static_call(); by_retpoline())
CALLER(trace_event, asm volatile("call __SCT__tp_func_event"))
FUNCTION(TRACED, tracepoint, trace_event(); if (state) by_retpoline())
FUNCTION(TRACED, paravirt, first(); by_paravirt(); second())
FUNCTION(TRACED, return_thunk, first(); if (state) asm volatile("jmp __x86_return_thunk"); second())
/* 0x06 is no instruction in 64-bit mode. */
FUNCTION(
	TRACED, unreadable,
	if (state) {
		asm volatile(".byte 0x06");
		first();
		jumps_to_b();
	} else { second(); })
#endif
