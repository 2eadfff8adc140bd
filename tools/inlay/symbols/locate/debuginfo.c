// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/locate/debuginfo.h"

#include <sys/stat.h>

#include "util/containers/intern.h"

static int check_kind(const struct image *image, bool want_module, enum log_level level)
{
	if (image->is_module == want_module)
		return 0;
	if (want_module)
		log_message(level, "%s: not a kernel module\nname vmlinux with -k", image->path);
	else
		log_message(
			level,
			"%s: this is a module or an object file, not vmlinux\nname modules with --modules",
			image->path);
	return -ENOEXEC;
}

/* The file may have been renamed, so ask it for its module's name. */
static int add_module_file(struct debuginfo *debuginfo, const char *path)
{
	struct image *image __cleanup(image_release) = NULL;
	int err = image_open(path, LOG_ERROR, &image);

	if (!err)
		err = check_kind(image, true, LOG_ERROR);
	return err ?: module_index_add(&debuginfo->named_modules, path, image_module_name(image));
}

static int add_modules(struct debuginfo *debuginfo, const char *path)
{
	struct stat status;

	if (stat(path, &status) || access(path, R_OK))
		return log_errno("--modules %s", path);
	if (S_ISDIR(status.st_mode))
		return module_index_add_tree(&debuginfo->named_modules, path, true);
	return add_module_file(debuginfo, path);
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

static int open_object(const struct debuginfo *debuginfo, const char *path, const char *module,
		       enum log_level level, struct object **ret)
{
	struct image *image __cleanup(image_release) = NULL;
	int err = image_open(path, level, &image);

	if (!err)
		err = check_kind(image, module, level);
	return err ?: object_new(take(image), module, debuginfo->config->sources, level, ret);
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
		int err = open_object(debuginfo, path, module, level, &object);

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
