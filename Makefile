# Every target sets up what it needs. `make demo` uses .venv; the large environments are kept in ENVS.
SHELL := bash
PYTHON ?= python3
ENVS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/caql_ros_envs
LAPS ?= 2

# The environments bring their own ROS, which must not mix with a sourced one.
unexport AMENT_PREFIX_PATH COLCON_PREFIX_PATH GZ_CONFIG_PATH LD_LIBRARY_PATH RMW_IMPLEMENTATION ROS_DISTRO
export PYTHONPATH := $(CURDIR)
export PATH := $(PATH):/usr/sbin

# An environment is brought up to date when what it should hold changes.
STAMP := installed-$(firstword $(shell cat setup.py tools/*.txt | cksum))
CONDA_ENV := $(ENVS)/rattler/bin/python tools/conda_env.py
WITH_GAZEBO := source $(ENVS)/gazebo/activate && source $(ENVS)/dev/bin/activate &&

.PHONY: demo demo-gazebo test lint test-main soak worlds programs

demo: .venv/$(STAMP)
	.venv/bin/caql run corridor --backend builtin --laps $(LAPS) --speed 4 --record out/demo
	.venv/bin/caql animate out/demo --out out/demo.gif

demo-gazebo: $(ENVS)/dev/$(STAMP)
	$(WITH_GAZEBO) caql run corridor --backend gazebo --laps $(LAPS) --record out/demo-gazebo
	$(WITH_GAZEBO) caql animate out/demo-gazebo --out out/demo-gazebo.gif

test: lint test-main

lint: $(ENVS)/dev/$(STAMP)
	$(WITH_GAZEBO) ruff check . && ruff format --check . && mypy && lint-imports --no-logo

test-main: $(ENVS)/dev/$(STAMP) programs
	$(WITH_GAZEBO) tools/loopback pytest $(ARGS)

soak: $(ENVS)/dev/$(STAMP) programs
	$(WITH_GAZEBO) tools/loopback pytest -m soak $(ARGS)

worlds: .venv/$(STAMP)
	for name in room corridor; do \
		.venv/bin/caql world $$name --out worlds/$$name.sdf; \
		.venv/bin/caql world $$name --classic --out worlds/$$name.world; \
	done

programs:
	@hash chromium ip nft Xvfb 2>/dev/null || $(if $(filter 0,$(shell id -u)),,sudo) sh -c \
		'apt-get update && apt-get install -y chromium iproute2 nftables xvfb'

.venv/$(STAMP):
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable '.[ros]'
	touch $@

$(ENVS)/rattler/installed:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet py-rattler
	touch $@

$(ENVS)/gazebo/$(STAMP): | $(ENVS)/rattler/installed
	$(CONDA_ENV) $(@D) $$(grep -v '^#' tools/gazebo.txt)
	touch $@

$(ENVS)/dev/$(STAMP): | $(ENVS)/gazebo/$(STAMP)
	$(ENVS)/gazebo/bin/python -m venv --system-site-packages $(@D)
	$(@D)/bin/pip install --quiet --editable '.[ros,pettingzoo,dev]'
	touch $@
