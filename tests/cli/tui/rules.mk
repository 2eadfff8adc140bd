# SPDX-License-Identifier: GPL-2.0-only

$(O)/tests/cli/tui/make-spikes: %: %.o $(O)/libsupport.a $(O)/libinlay.a
	$(call say,LINK,$@)
	$(Q)$(link)

check-programs: $(O)/tests/cli/tui/make-spikes
