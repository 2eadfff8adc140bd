# SPDX-License-Identifier: GPL-2.0-only

accuracy_programs := $(O)/tests/accuracy/score $(O)/tests/accuracy/list-samples

$(accuracy_programs): %: %.o $(O)/libinlay.a
	$(call say,LINK,$@)
	$(Q)$(link)

check-programs: $(accuracy_programs)
guest-programs: $(O)/tests/accuracy/list-samples
