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
SOURCES := file://$(CURDIR)/$$(echo out/dist/*.whl) git+file://localhost$(CURDIR)

.PHONY: demo demo-gazebo test lint test-main test-jazzy test-oldest test-worlds wheel soak worlds pictures programs

demo: .venv/$(STAMP)
	rm -rf out/demo
	.venv/bin/caql run corridor --backend builtin --laps $(LAPS) --speed 4 --record out/demo
	.venv/bin/caql animate out/demo --out out/demo.gif

demo-gazebo: $(ENVS)/dev/$(STAMP)
	rm -rf out/demo-gazebo
	$(WITH_GAZEBO) caql run corridor --backend gazebo --laps $(LAPS) --record out/demo-gazebo
	$(WITH_GAZEBO) caql animate out/demo-gazebo --out out/demo-gazebo.gif

# The oldest versions are tested on the second core meanwhile.
test: lint test-jazzy programs
	nice -n 19 $(MAKE) -o wheel test-oldest > out/oldest.log 2>&1 & \
		$(MAKE) test-main; main=$$?; wait $$!; oldest=$$?; cat out/oldest.log; exit $$((main || oldest))

lint: $(ENVS)/dev/$(STAMP)
	$(WITH_GAZEBO) ruff check . && ruff format --check . && mypy && lint-imports --no-logo

test-main: $(ENVS)/dev/$(STAMP) $(ENVS)/action_type/$(STAMP) programs
	$(WITH_GAZEBO) tools/loopback pytest $(ARGS)

test-jazzy: $(ENVS)/jazzy/$(STAMP) wheel programs
	for source in $(SOURCES); do \
		tools/check_install $(ENVS)/jazzy "caql_ros[ros] @ $$source" 'caql run corridor --laps 1 --speed 0' || exit; \
	done

test-oldest: $(ENVS)/oldest/$(STAMP) wheel programs
	for source in $(SOURCES); do \
		tools/check_install $(ENVS)/oldest "caql_ros @ $$source" \
			'caql train room --out room.npz; caql eval room.npz --episodes 100; caql world room --out room.sdf' || exit; \
	done
	cd out && PYTHONPATH= $(ENVS)/oldest/bin/caql reproduce --quick --jobs 1 > /dev/null
	source $(ENVS)/oldest/bin/activate && tools/loopback pytest -p no:cacheprovider -m 'not ros and not soak' \
		--ignore=test/{bringup,floor,gazebo,ros,soak,test_benchmarks.py} $(ARGS)

test-worlds: $(ENVS)/harmonic/activate $(ENVS)/classic/activate programs
	tools/loopback tools/check_worlds $(ENVS)

wheel: $(ENVS)/dev/$(STAMP)
	rm -rf out/dist && mkdir -p out
	PYTHONPATH= $(ENVS)/dev/bin/python -m build --outdir out/dist > out/wheel.log

soak: $(ENVS)/dev/$(STAMP) programs
	$(WITH_GAZEBO) tools/loopback pytest -m soak $(ARGS)

worlds: .venv/$(STAMP)
	for name in room corridor; do \
		.venv/bin/caql world $$name --out worlds/$$name.sdf; \
		.venv/bin/caql world $$name --classic --out worlds/$$name.world; \
	done

pictures: $(ENVS)/dev/$(STAMP) programs
	$(WITH_GAZEBO) PYTHONPATH=$(CURDIR):$(CURDIR)/test tools/loopback python tools/pictures.py $(ARGS)

# Mesa's EGL draws Gazebo's lidars where there is no display or GPU.
programs:
	@hash chromium cmake g++ ip nft Xvfb xdotool 2>/dev/null && test -e /usr/share/glvnd/egl_vendor.d/50_mesa.json || \
		$(if $(filter 0,$(shell id -u)),,sudo) sh -c \
		'apt-get update && apt-get install -y chromium cmake g++ iproute2 libegl-mesa0 libgl1-mesa-dri nftables xvfb xdotool'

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

$(ENVS)/action_type/$(STAMP): | $(ENVS)/gazebo/$(STAMP) programs
	PYTHONPATH= tools/build_action_type $(ENVS)/gazebo/bin/python $(@D)
	touch $@

$(ENVS)/jazzy/$(STAMP): | $(ENVS)/gazebo/$(STAMP)
	$(ENVS)/gazebo/bin/python -m venv $(@D)
	$(@D)/bin/pip install --quiet --constraint tools/jazzy.txt --editable '.[ros]'
	touch $@

$(ENVS)/oldest/$(STAMP): | $(ENVS)/rattler/installed
	$(CONDA_ENV) $(ENVS)/python3.10 python=3.10
	$(ENVS)/python3.10/bin/python -m venv $(@D)
	$(@D)/bin/pip install --quiet --constraint tools/oldest.txt --editable '.[pettingzoo,test]'
	touch $@

$(ENVS)/harmonic/activate: | $(ENVS)/rattler/installed
	$(CONDA_ENV) $(@D) gz-sim8 'sqlite>=3.50'

$(ENVS)/classic/activate: | $(ENVS)/rattler/installed
	$(CONDA_ENV) $(@D) gazebo=11 'sqlite>=3.50'
