/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The code of one traced kernel and its modules, known from DWARF or from what a recording stored.
 * Results last as long as the symbols, and equal results have equal pointers. Errors are reported here.
 */
#ifndef INLAY_SYMBOLS_SYMBOLS_H
#define INLAY_SYMBOLS_SYMBOLS_H

#include <stdbool.h>

#include "trace/function.h"
#include "trace/info.h"
#include "trace/refs.h"
#include "util/containers/array.h"
#include "util/io/writer.h"

struct debuginfo_config {
	const char *vmlinux; /* -k; else it is searched for */
	struct strlist modules; /* --modules */
	bool debuginfod;
	bool force; /* use files of another build, with a warning */
	bool sources; /* fill in files and lines, for which the line tables must be read */
	bool prefers_code; /* take what a recording stored only if no vmlinux is found */
	bool required; /* to find none is an error; else it is a note */
	/* For code_details.hash, if that is wanted: hash_instructions() from infer/decoder.h. */
	int (*hash_code)(unsigned int machine, const uint8_t *code, size_t size, uint64_t *hash);
};

/* The files that are open. Several traces of one kernel can share them. */
struct debuginfo;

/* @config must outlive the result. */
int debuginfo_new(const struct debuginfo_config *config, struct debuginfo **ret);
void debuginfo_free(struct debuginfo *debuginfo);
DEFINE_RELEASE(debuginfo_release, struct debuginfo *, debuginfo_free)

/* A function that exists as machine code. Its aliases and its .cold part are the same symbol. */
struct symbol {
	const struct function *function;
};

/* One inlined copy of a function: one DIE. */
struct inlined {
	const struct inlined *outer; /* NULL if it lies directly in the host */
	const struct function *function;
	struct position called_at;
};

/* Where a call is made. */
struct place {
	const struct symbol *host;
	const struct inlined *inlined; /* the innermost, or NULL */
	struct position position;
};

struct symbols;

/*
 * Finds debug info for the trace that @info describes, which must outlive the result. *@ret is NULL
 * if there is none and none is required. A build ID that differs is -ESTALE.
 */
int symbols_open(struct debuginfo *debuginfo, const struct trace_info *info, struct symbols **ret);
void symbols_free(struct symbols *symbols);
DEFINE_RELEASE(symbols_release, struct symbols *, symbols_free)

enum site_status {
	SITE_RESOLVED,
	SITE_UNKNOWN, /* no debug info covers it, or its module is stale */
	SITE_AMBIGUOUS, /* it fits several functions */
	SITE_GENERATED, /* in a BPF program, a trampoline or a kretprobe: only place.host is set */
};

/*
 * Resolves the return address of a call to @callee whose traced parent is @parent, which may be
 * NULL. The two only choose among static functions of one name. Returns an enum site_status, or a
 * negative errno: -ESTALE when a symbol's size shows that vmlinux is of another build. That is not
 * reported if vmlinux was only guessed (struct symbols_fit): the caller is to go on without it.
 */
int symbols_resolve(struct symbols *symbols, const struct site_ref *site,
		    const struct symbol *parent, const struct func_ref *callee,
		    const struct place **ret);

/*
 * The function that @func names. @called_from may be NULL; it chooses among static functions of
 * one name. *@ret is NULL if the function is unknown or still ambiguous.
 */
int symbols_find(struct symbols *symbols, const struct func_ref *func,
		 const struct place *called_from, const struct symbol **ret);

/* The global function @name: in vmlinux, else in a module that is open. *@ret is NULL if none. */
int symbols_find_global(struct symbols *symbols, const char *name, const struct symbol **ret);

/* Whether @func, as a trace names it, may be @symbol: by its own name or by an alias. */
bool symbols_may_be(struct symbols *symbols, const struct func_ref *func,
		    const struct symbol *symbol);

enum value_kind {
	VALUE_UNKNOWN,
	VALUE_VOID,
	VALUE_BOOL,
	VALUE_SIGNED,
	VALUE_UNSIGNED,
	VALUE_POINTER,
	VALUE_OTHER, /* a structure or a union */
};

struct value_type {
	uint8_t kind; /* enum value_kind */
	uint8_t size; /* in bytes */
};

#define REGISTER_SIZE 8

/*
 * What one argument register holds. A value of two registers has the same entry for both. For a
 * larger one the register holds its address. VALUE_VOID marks a register that is no parameter's.
 */
struct parameter {
	const char *name;
	struct value_type type;
};

/* What the registers hold. A clone's may differ from the source's; what is unsure is unknown. */
struct signature {
	struct value_type result;
	const struct parameter *parameters; /* one for each argument register, in order */
	unsigned int nr_parameters;
};

/* Cheap after the first call for a symbol. Without debug info, the result is VALUE_UNKNOWN. */
int symbols_signature(struct symbols *symbols, const struct symbol *symbol,
		      const struct signature **ret);
/* What the function that @inlined is a copy of returns. */
struct value_type symbols_inlined_result(const struct inlined *inlined);

/* How a function was compiled: what a comparison of two builds asks. */
struct code_details {
	uint64_t size;
	unsigned int alignment; /* the largest power of two, up to 4096, that divides its address */
	uint64_t hash; /* of its instructions apart from relocations; 0 if not known */
	const char *producer; /* the compiler, its version and its flags */
	const struct function *const *inlined; /* all that is inlined into it, at any depth */
	size_t nr_inlined;
};

int symbols_details(struct symbols *symbols, const struct symbol *symbol,
		    const struct code_details **ret);

/*
 * Calls @found for each inlined function whose name matches @pattern (trace/pattern.h), once for
 * each function that holds a copy, in vmlinux and in the modules that the trace lists.
 * Stops at, and returns, the first result that is not 0.
 */
int symbols_list_inlined(struct symbols *symbols, const char *pattern,
			 int (*found)(const struct function *inlined, const struct symbol *host,
				      void *context),
			 void *context);

/* How well the debug info fits the trace, from what was asked so far. */
struct symbols_fit {
	const char *path; /* of vmlinux; NULL if only modules or stored symbols are used */
	bool stored;
	bool guessed; /* the running kernel's, for a trace that does not say what it came from */
	bool build_id_checked;
	uint64_t nr_sizes_checked;
	uint64_t nr_printed_checked; /* sites of vmlinux that fit: see printed.h */
	uint64_t nr_printed_misfits; /* those that do not */
	size_t nr_unsearched_modules; /* by the last symbols_list_inlined(): no file was at hand */
};

void symbols_get_fit(const struct symbols *symbols, struct symbols_fit *ret);

/*
 * Writes every answer given so far, with the signature and details of each symbol in them, as
 * trace_info.stored_symbols. With that, the same questions get the same answers without any file.
 * Files, lines and hashes are stored only if the debuginfo_config asks for them.
 */
int symbols_export(struct symbols *symbols, struct writer *out);

/* The files behind @symbols, for infer/ to read their code: see symbols/kernel.h. */
struct kernel *symbols_kernel(struct symbols *symbols);

#endif
