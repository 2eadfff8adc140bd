// SPDX-License-Identifier: GPL-2.0-only
#include "capture/counters/pmus.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "trace/limits.h"
#include "util/compiler.h"
#include "util/containers/array.h"
#include "util/io/file.h"

static int read_line(const char *directory, const char *name, char **ret)
{
	char path[PATH_MAX];
	ssize_t len;

	snprintf(path, sizeof(path), "%s/%s", directory, name);
	len = file_read_all(path, ret);
	if (len < 0)
		return len;
	(*ret)[strcspn(*ret, "\n")] = '\0';
	return 0;
}

static int read_cpus(const char *directory, const char *name, struct idset *cpus)
{
	char *list __cleanup(memory_release) = NULL;
	int err = read_line(directory, name, &list);

	if (err)
		return err;
	return *list ? idset_parse(cpus, list, MAX_CPUS) : 0;
}

/* Only a core's PMU has the file "cpus". Those of caches and memory have "cpumask". */
static int add_if_core(struct pmus *pmus, const char *directory)
{
	struct idset cpus __cleanup(idset_clear) = {};
	char *type __cleanup(memory_release) = NULL;
	int err = read_cpus(directory, "cpus", &cpus);

	if (err)
		return err == -ENOENT ? 0 : err;
	err = read_line(directory, "type", &type);
	if (err)
		return err;
	if (array_reserve(&pmus->items, &pmus->capacity, pmus->count + 1))
		return -ENOMEM;
	pmus->items[pmus->count++] = (struct pmu){ strtoul(type, NULL, 10), cpus };
	cpus = (struct idset){};
	return 0;
}

/* Arm's PMUs list their offline CPUs too. */
static int match_online_cpus(struct pmus *pmus, const char *root)
{
	struct idset unserved __cleanup(idset_clear) = {};
	int err = read_cpus(root, "devices/system/cpu/online", &unserved);

	if (err)
		return err;
	for (struct pmu *pmu = pmus->items; pmu < pmus->items + pmus->count; pmu++) {
		for (long cpu = -1; (cpu = idset_next(&pmu->cpus, cpu + 1)) >= 0;)
			idset_remove(idset_has(&unserved, cpu) ? &unserved : &pmu->cpus, cpu);
	}
	pmus->partial = idset_next(&unserved, 0) >= 0;
	return 0;
}

int pmus_read(struct pmus *pmus, const char *root)
{
	glob_t devices __cleanup(globfree) = {};
	char pattern[PATH_MAX];
	int result;

	snprintf(pattern, sizeof(pattern), "%s/bus/event_source/devices/*", root);
	result = glob(pattern, GLOB_ERR, NULL, &devices);
	if (result && result != GLOB_NOMATCH)
		return -errno;
	for (size_t i = 0; i < devices.gl_pathc; i++) {
		int err = add_if_core(pmus, devices.gl_pathv[i]);

		if (err)
			return err;
	}
	return pmus->count ? match_online_cpus(pmus, root) : 0;
}

void pmus_clear(struct pmus *pmus)
{
	for (size_t i = 0; i < pmus->count; i++)
		idset_clear(&pmus->items[i].cpus);
	free(pmus->items);
	*pmus = (struct pmus){};
}
