// SPDX-License-Identifier: GPL-2.0-only
/* Opens each file once, however many traces use it. */
#include "symbols/locate/debuginfo.h"

#include <sys/stat.h>

#include "util/containers/intern.h"

/* Sets *@image also if the file is of the wrong kind, for the caller to free. */
static int open_image(const char *path, bool want_module, enum log_level level,
		      struct image **image)
{
	int err = image_open(path, level, image);

	if (err || (*image)->is_module == want_module)
		return err;
	if (want_module)
		log_message(level, "%s: not a kernel module\nname vmlinux with -k", path);
	else
		log_message(
			level,
			"%s: this is a module or an object file, not vmlinux\nname modules with --modules",
			path);
	return -ENOEXEC;
}

static int add_modules(struct debuginfo *debuginfo, const char *path)
{
	struct image *image __cleanup(image_release) = NULL;
	struct stat status;
	int err;

	if (stat(path, &status) || access(path, R_OK))
		return log_errno("--modules %s", path);
	if (S_ISDIR(status.st_mode))
		return module_index_add_tree(&debuginfo->named_modules, path, true);
	err = open_image(path, true, LOG_ERROR, &image);
	if (err)
		return err;
	/* The file may have been renamed, so ask it for its module's name. */
	return module_index_add(&debuginfo->named_modules, path, image_module_name(image));
}

int debuginfo_new(const struct debuginfo_config *config, struct debuginfo **ret)
{
	struct debuginfo *debuginfo __cleanup(debuginfo_release) = calloc(1, sizeof(*debuginfo));

	if (!debuginfo)
		return -ENOMEM;
	debuginfo->config = config;
	for (size_t i = 0; i < config->modules.count; i++) {
		int err = add_modules(debuginfo, config->modules.items[i]);

		if (err)
			return err;
	}
	*ret = take(debuginfo);
	return 0;
}

void debuginfo_free(struct debuginfo *debuginfo)
{
	if (!debuginfo)
		return;
	map_for_each(entry, &debuginfo->objects)
		object_free(entry->value);
	map_clear(&debuginfo->objects);
	module_index_clear(&debuginfo->named_modules);
	free(debuginfo);
}

int debuginfo_open(struct debuginfo *debuginfo, const char *path, const char *module,
		   enum log_level level, struct object **ret)
{
	struct object *object;

	path = intern(path);
	if (!path)
		return -ENOMEM;
	object = map_get(&debuginfo->objects, map_key(path), map_key(module));
	if (!object) {
		struct image *image __cleanup(image_release) = NULL;
		int err = open_image(path, module, level, &image);

		if (!err)
			err = object_new(take(image), module, debuginfo->config, level, &object);
		if (err)
			return err;
		if (map_put(&debuginfo->objects, map_key(path), map_key(module), object)) {
			object_free(object);
			return -ENOMEM;
		}
	}
	*ret = object;
	return 0;
}
