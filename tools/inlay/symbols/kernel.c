// SPDX-License-Identifier: GPL-2.0-only
/* Opens vmlinux and modules as they are needed, and drops those of another build. */
#include "symbols/kernel.h"

#include "symbols/dwarf/name_filter.h"

enum trust {
	TRUST_ASSUMED, /* nothing speaks against it so far */
	TRUST_PROVEN, /* by its build ID */
	TRUST_FORCED,
	TRUST_STALE,
};

struct module_state {
	struct object *object; /* NULL if none was found that fits */
	bool is_explained; /* the user has been told why not */
};

void kernel_init(struct kernel *kernel, struct debuginfo *debuginfo, const struct trace_info *info)
{
	*kernel = (struct kernel){
		.config = debuginfo->config,
		.info = info,
		.search = { .debuginfo = debuginfo, .release = info->release },
	};
}

void kernel_clear(struct kernel *kernel)
{
	if (kernel->code_cache)
		kernel->free_code_cache(kernel->code_cache);
	strlist_clear(&kernel->open_modules);
	search_clear(&kernel->search);
	map_clear(&kernel->modules);
	map_clear(&kernel->trust);
	arena_clear(&kernel->arena);
}

static enum trust trust_in(const struct kernel *kernel, const struct object *object)
{
	const enum trust *trust = map_get(&kernel->trust, map_key(object), 0);

	return trust ? *trust : TRUST_ASSUMED;
}

static int set_trust(struct kernel *kernel, const struct object *object, enum trust trust)
{
	enum trust *copy = arena_copy(&kernel->arena, &trust, sizeof(trust));

	return copy ? map_put(&kernel->trust, map_key(object), 0, copy) : -ENOMEM;
}

bool kernel_is_stale(const struct kernel *kernel, const struct object *object)
{
	return trust_in(kernel, object) == TRUST_STALE;
}

struct object *kernel_object_of(const struct kernel *kernel, const struct symbol *symbol)
{
	struct object *object = code_symbol_of(symbol)->object;

	return kernel_is_stale(kernel, object) ? NULL : object;
}

int kernel_mismatch(struct kernel *kernel, const struct object *object, const char *reason)
{
	const char *path = object->image->path, *trace = kernel->info->name ?: "the trace";
	bool guessed = kernel->fit.guessed && !object->module;

	if (trust_in(kernel, object) != TRUST_ASSUMED)
		return 0;
	if (kernel->config->force && !guessed) {
		log_warning(
			"%s is of another build than %s: %s\nusing it because of --force: frames may be wrong",
			path, trace, reason);
		return set_trust(kernel, object, TRUST_FORCED);
	}
	if (set_trust(kernel, object, TRUST_STALE))
		return -ENOMEM;
	if (object->module) {
		log_warning(
			"%s is of another build than %s: %s\ncalls in %s get no frames; name the traced module with --modules",
			path, trace, reason, object->module);
		return 0;
	}
	log_message(
		guessed ? LOG_DEBUG : LOG_ERROR,
		"%s is of another build than %s: %s\nname the traced kernel's vmlinux with -k, or install its debug package",
		path, trace, reason);
	return -ESTALE;
}

static int check_build_id(struct kernel *kernel, const struct object *object, const char *traced)
{
	const char *own = object->image->build_id;
	char reason[256];

	if (!traced)
		return 0;
	if (own == traced)
		return set_trust(kernel, object, TRUST_PROVEN);
	snprintf(reason, sizeof(reason), "its build ID is %.64s, not %.64s", own ?: "missing",
		 traced);
	return kernel_mismatch(kernel, object, reason);
}

static void tell_if_codeless(struct object *object)
{
	if (object->told_of_no_code || !image_lacks_code(object->image))
		return;
	object->told_of_no_code = true;
	log_note(
		"%s holds no code, so some tail calls in it lose their frames, and call sites cannot be inferred\n"
		"install the package with %s itself, or put that file beside this one, named like it without .debug",
		object->image->path, object->module ? "the module" : "the kernel");
}

static int search_vmlinux(struct kernel *kernel)
{
	const char *build_id = kernel->info->build_id, *running = running_release();
	struct search_result found;
	bool guess;
	int err;

	/* A kernel that was rebuilt keeps its release, so even an equal one is only a guess. */
	guess = !build_id && (!kernel->info->release || kernel->info->release == running);
	if (guess) {
		build_id = running_build_id(NULL);
		kernel->search.release = running;
	}
	err = search_object(&kernel->search, NULL, build_id, &found);
	if (err)
		return err;
	kernel->vmlinux = found.object;
	kernel->other_build = found.other_build;
	kernel->fit.guessed = guess && found.object;
	return 0;
}

int kernel_find_vmlinux(struct kernel *kernel)
{
	const char *path = kernel->config->vmlinux;
	int err;

	if (path)
		err = debuginfo_open(kernel->search.debuginfo, path, NULL, LOG_ERROR,
				     &kernel->vmlinux);
	else
		err = search_vmlinux(kernel);
	if (err || !kernel->vmlinux)
		return err;

	kernel->search.vmlinux = kernel->vmlinux;
	kernel->fit.path = kernel->vmlinux->image->path;
	err = check_build_id(kernel, kernel->vmlinux, kernel->info->build_id);
	kernel->fit.build_id_checked = trust_in(kernel, kernel->vmlinux) == TRUST_PROVEN;
	if (!err)
		err = search_code(&kernel->search, kernel->vmlinux);
	if (!err)
		tell_if_codeless(kernel->vmlinux);
	return err;
}

void kernel_explain_absence(const struct kernel *kernel, enum log_level level)
{
	const struct trace_info *info = kernel->info;
	const char *outcome = level == LOG_ERROR ? "" : ", so its inlined functions are not shown";

	if (info->release || info->build_id)
		log_message(level, "found no debug info for kernel %s%s",
			    info->release ?: info->build_id, outcome);
	else
		log_message(level, "found no debug info for the traced kernel%s", outcome);
	if (kernel->other_build)
		log_message(level, "%s is of another build", kernel->other_build->image->path);
	log_message(
		level,
		"name its vmlinux with -k, or install its debug package (linux-image-RELEASE-dbg, kernel-debuginfo)");
}

/* The build ID of the latest load of @name that holds @addr, else of its latest load; or NULL. */
static const char *loaded_build_id(const struct kernel *kernel, const char *name, uint64_t addr)
{
	for (size_t i = kernel->info->nr_modules; i--;) {
		const struct module_info *load = &kernel->info->modules[i];

		if (load->name == name && (!addr || addr - load->addr < load->size))
			return load->build_id;
	}
	return addr ? loaded_build_id(kernel, name, 0) : NULL;
}

/* Readies the search for the module @name, and returns the build ID to look for, or NULL. */
static const char *prepare_search(struct kernel *kernel, const char *name, const char *build_id)
{
	if (!kernel->search.release && kernel->vmlinux)
		kernel->search.release = image_release_name(kernel->vmlinux->image);
	return !build_id && kernel->fit.guessed ? running_build_id(name) : build_id;
}

static int open_module(struct kernel *kernel, const char *name, const char *build_id,
		       struct module_state *module)
{
	const char *wanted = prepare_search(kernel, name, build_id);
	struct object *object;
	struct search_result found;
	int err = search_object(&kernel->search, name, wanted, &found);

	if (err)
		return err;
	object = found.object ?: found.other_build;
	if (!object)
		return 0;
	module->is_explained = true;
	/* The file stays good for the load that it does fit. */
	if (!found.object && build_id && trust_in(kernel, object) == TRUST_PROVEN) {
		log_warning(
			"%s was loaded in two builds, and calls in one get no frames; name both files with --modules",
			name);
		return 0;
	}
	err = check_build_id(kernel, object, build_id);
	if (err || kernel_is_stale(kernel, object))
		return err;
	err = search_code(&kernel->search, object);
	if (err)
		return err;
	module->object = object;
	return strlist_add(&kernel->open_modules, name);
}

static int find_module(struct kernel *kernel, const char *name, uint64_t addr, struct object **ret)
{
	const char *build_id = loaded_build_id(kernel, name, addr);
	struct module_state *module = map_get(&kernel->modules, map_key(name), map_key(build_id));
	int err = 0;

	if (!module) {
		module = arena_alloc(&kernel->arena, sizeof(*module));
		if (!module || map_put(&kernel->modules, map_key(name), map_key(build_id), module))
			return -ENOMEM;
		err = open_module(kernel, name, build_id, module);
	}
	if (!err && !module->object && !module->is_explained && !kernel->is_browsing) {
		log_note("found no debug info for module %s: name its file with --modules", name);
		module->is_explained = true;
	}
	if (module->object && !kernel->is_browsing)
		tell_if_codeless(module->object);
	*ret = module->object;
	return err;
}

int kernel_module_may_name(struct kernel *kernel, const char *module, const char *text, size_t len)
{
	const char *build_id = loaded_build_id(kernel, module, 0);
	const struct module_state *known = map_get(&kernel->modules, map_key(module),
						   map_key(build_id));
	struct image *image __cleanup(image_release) = NULL;
	int err;

	if (known)
		return known->object ? 1 : -ENOENT;
	build_id = prepare_search(kernel, module, build_id);
	err = search_peek(&kernel->search, module, build_id, &image);
	if (err)
		return err;
	return image ? debug_strings_may_hold(image, text, len) : -ENOENT;
}

int kernel_object(struct kernel *kernel, const char *module, uint64_t addr, struct object **ret)
{
	struct object *object = kernel->vmlinux;
	int err = module ? find_module(kernel, module, addr, &object) : 0;

	if (!err)
		*ret = kernel_is_stale(kernel, object) ? NULL : object;
	return err;
}
