/* SPDX-License-Identifier: GPL-2.0-only */
/* The objects that stand for one traced kernel and its modules, and how far they are trusted. */
#ifndef INLAY_SYMBOLS_KERNEL_H
#define INLAY_SYMBOLS_KERNEL_H

#include "symbols/locate/search.h"

struct kernel {
	const struct debuginfo_config *config;
	const struct trace_info *info;
	struct object *vmlinux; /* NULL if there is none */
	struct symbols_fit fit;
	struct strlist open_modules; /* their names, in the order they were opened */
	bool is_browsing; /* modules are opened in case they matter: a missing one is not noted */

	/* For addresses.c: the KASLR offset. */
	uint64_t slide;
	bool has_slide, told_of_no_slide;

	/* What infer/ has read of the objects' code, and the function that kernel_clear() frees it with. */
	struct code_cache *code_cache;
	void (*free_code_cache)(struct code_cache *cache);

	/* Private. */
	struct file_search search;
	const struct object *other_build; /* a vmlinux that the search turned down */
	struct map modules; /* by name and build ID */
	struct map trust; /* by object */
	struct arena arena;
};

void kernel_init(struct kernel *kernel, struct debuginfo *debuginfo, const struct trace_info *info);
void kernel_clear(struct kernel *kernel);

/* Opens the file of -k, or searches. To find none is no error. */
int kernel_find_vmlinux(struct kernel *kernel);
/* Says at @level that there is no vmlinux, and how to get one. */
void kernel_explain_absence(const struct kernel *kernel, enum log_level level);

/*
 * The object for @module, or for vmlinux if that is NULL. @addr, if not 0, chooses among loads of
 * the module. *@ret is NULL if there is none or it is stale, which is said once.
 */
int kernel_object(struct kernel *kernel, const char *module, uint64_t addr, struct object **ret);

/*
 * Whether it is worth opening @module to look for a function whose name holds the @len bytes of
 * @text. Returns 1, 0, -ENOENT if there is no file at hand to tell by, or another negative errno.
 */
int kernel_module_may_name(struct kernel *kernel, const char *module, const char *text, size_t len);

/* Whether @object, which may be NULL, has turned out to be of another build. */
bool kernel_is_stale(const struct kernel *kernel, const struct object *object);
/* The object with the code of @symbol; NULL if it is stored, generated or in a stale module. */
struct object *kernel_object_of(const struct kernel *kernel, const struct symbol *symbol);

/*
 * Acts on a @reason to think that @object is of another build than the trace. Returns -ESTALE for
 * vmlinux, reported unless it was a guess. Returns 0 for a module, which is dropped with a warning;
 * under --force; and if the build IDs are equal, which outweighs any other reason.
 */
int kernel_mismatch(struct kernel *kernel, const struct object *object, const char *reason);

#endif
