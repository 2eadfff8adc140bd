/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Rust's symbols, which the kernel prints in their mangled "v0" form. Every name is demangled as it
 * enters inlay, so that all stages compare the same text. Any thread may call these.
 */
#ifndef INLAY_TRACE_RUST_H
#define INLAY_TRACE_RUST_H

#include <stdbool.h>
#include <stddef.h>

static inline bool rust_may_be_mangled(const char *symbol)
{
	return symbol[0] == '_' && symbol[1] == 'R';
}

/*
 * The path that @symbol stands for, with any suffix such as ".llvm.1" kept; it is never freed, and
 * is not interned. Any other symbol is returned as it is, and so are all without libiberty.
 */
const char *rust_name(const char *symbol);
/* The same for an interned symbol, or NULL, which is changed in place. Returns 0 or -ENOMEM. */
int rust_rename(const char **symbol);
/* The first symbol for which rust_name() gave @name; else @name. Accepts NULL. */
const char *rust_symbol(const char *name);

/* The length of the path, such as "<a::B as c::D>::f::{closure#0}", that starts @text; or 0. */
size_t rust_path_length(const char *text, size_t len);

#endif
