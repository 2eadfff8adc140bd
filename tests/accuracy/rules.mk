# SPDX-License-Identifier: GPL-2.0-only

$(O)/tests/accuracy/score: %: %.o $(O)/libinlay.a
	$(call say,LINK,$@)
	$(Q)$(link)

check-programs: $(O)/tests/accuracy/score
