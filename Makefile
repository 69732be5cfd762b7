# Each target sets up what it needs: .venv for the project, and .venv-mxnet for real MXNet 1.9.1.

PYTHON ?= python3
# MXNet's last wheel needs NumPy 1.23, which has no build for a later Python.
OLD_PYTHON ?= python3.11
MXNET_PYTHON ?= $(CURDIR)/.venv-mxnet/bin/python
BIN := .venv/bin
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -q -n auto
ORACLE := $(if $(filter file,$(origin MXNET_PYTHON)),.venv-mxnet/ready)
# Left to itself it would put a second OpenCV, which needs a screen's libraries, over the headless one.
install_gluoncv = $(1)/pip install -q autocfg 'pandas<2.3' portalocker pyyaml tqdm yacs && $(1)/pip install -q --no-deps gluoncv==0.10.5

.PHONY: demo test test-export test-fast test-kills lint test-oracle test-cuda test-cuda-all test-gpu bench-gpu goldens stubs bench
.PHONY: bench-libraries bench-export score score-d2l

demo: .venv/ready
	mkdir -p demo-output
	cd demo-output && ../$(BIN)/mxparams run ../compat_docs/examples/legacy_autoencoder.py
	cd demo-output && ../$(BIN)/python ../compat_docs/examples/fluent_autoencoder.py

test: .venv/ready
	$(PYTEST) $(ARGS)

# Most tests' arrays are too small for the fast paths. Here every threshold is 0.
test-fast: .venv/ready
	MXPARAMS_FAST=always $(PYTEST) tests/ops tests/executor tests/optimizer tests/initializer tests/sparse tests/scala \
	    tests/kernels/test_convolutional.py tests/kernels/test_dense.py $(ARGS)

# Kills a process in the middle of saving each kind of set of files, and counts what is left.
KILLS ?= 200
test-kills: .venv/ready
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m tests.formats.kills $(KILLS)

# Whole networks, more random cases, and models from PyTorch.
test-export: .venv/ready
	$(call install_gluoncv,$(BIN))
	$(BIN)/pip install -q torch onnxscript
	DRAWS=40 $(PYTEST) tests/export/*.py $(ARGS)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p mxparams
	$(BIN)/lint-imports --no-cache --no-logo

# Every check that needs MXNet itself.
test-oracle: .venv/ready $(ORACLE)
	$(call install_gluoncv,$(BIN))
	MXNET_PYTHON=$(MXNET_PYTHON) $(PYTEST) tests/oracle/test_*.py $(ARGS)

# MXNet's own tests, without a network. MXNET= is a checkout of apache/mxnet at the tag 1.9.1.
score: .venv/ready
	$(BIN)/python -m tests.scores.unit_tests "$(MXNET)" $(ARGS)
	$(BIN)/python -m tests.scores.onnx_tests "$(MXNET)" $(ARGS)

# "Dive into Deep Learning" beside real MXNet. BOOK= is a checkout of d2l-ai/d2l-en at the tag v1.0.3.
score-d2l: .venv/ready $(ORACLE)
	$(BIN)/pip install -q ipython pandas
	$(if $(ORACLE),.venv-mxnet/bin/pip install -q ipython)
	$(BIN)/python -m tests.scores.book "$(BOOK)" --mxnet $(MXNET_PYTHON) $(ARGS)

# The GPU path without a GPU: the real CuPy on two devices made of the host. Kernels are kept in .cuda_cache.
ON_GPU := -k 'gpu or cuda'
test-cuda: .venv/cuda-ready
	$(PYTEST) --host-cuda $(ON_GPU) --ignore tests/cuda/test_edges.py $(addprefix tests/,cuda ops sparse ndarray \
	    autograd optimizer kvstore module gluon/test_amp.py gluon/test_sync_batch_norm.py gluon/test_trainer.py) $(ARGS)

# Also every operator's edge cases, random graphs and Gluon's layers.
test-cuda-all: .venv/cuda-ready
	$(PYTEST) --host-cuda $(ON_GPU) $(ARGS)

# These two use PYTHON as it is: it needs CuPy, pytest with xdist, and for the second PyTorch. They download nothing.
test-gpu:
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(PYTHON) -m pytest -q -n auto --need-gpu $(ON_GPU) $(ARGS)

bench-gpu:
	$(PYTHON) -m tests.benchmarks.gpu $(ARGS)

goldens: $(ORACLE)
	set -e; for script in $$(find tests -name 'record_*.py' | sort); do \
	    $(MXNET_PYTHON) -m $$(echo $${script%.py} | tr / .); done

# The type stubs and the operator table, from the declarations.
stubs: .venv/ready
	$(BIN)/python -m tests.generated

# EXAMPLES= names a folder of scripts, such as MXNet's example/, to time `mxparams check` on.
bench: .venv/ready $(ORACLE)
	$(BIN)/python -m tests.benchmarks.compare --mxnet $(MXNET_PYTHON) $(ARGS)
	$(if $(ARGS),,$(BIN)/python -m tests.benchmarks.sweep --mxnet $(MXNET_PYTHON))
	$(if $(ARGS),,$(BIN)/python -m tests.benchmarks.scaling)
	$(if $(ARGS),,$(BIN)/python -m tests.benchmarks.scala)
	$(if $(ARGS),,$(BIN)/python -m tests.benchmarks.tools $(EXAMPLES))

# GluonTS's, GluonNLP's and Sockeye's own models.
bench-libraries: .venv/ready $(ORACLE) .venv-libraries/ready
	PYTHONPATH=.venv-libraries $(BIN)/python -m tests.benchmarks.libraries --mxnet $(MXNET_PYTHON) \
	    --old-numpy .venv-libraries/old-numpy $(ARGS)

# MXNet's exporter needs an older onnx.
bench-export: .venv/ready $(ORACLE)
	$(MXNET_PYTHON) -m pip install -q --no-deps --target .venv-old-onnx onnx==1.14.1 'protobuf<5' typing-extensions
	$(BIN)/python -m tests.benchmarks.export $(MXNET_PYTHON) .venv-old-onnx

# A folder that both Pythons read. GluonNLP needs a C compiler.
.venv-libraries/ready: $(ORACLE)
	$(MXNET_PYTHON) -m pip install -q --no-deps --target .venv-libraries gluonts==0.17.0 gluonnlp==0.10.0 \
	    sockeye==2.3.24 sacrebleu==1.4.14 pandas==2.3.3 pydantic==1.10.27 portalocker python-dateutil pytz pyyaml \
	    six toolz typing-extensions tzdata
	$(MXNET_PYTHON) -m pip install -q --no-deps --target .venv-libraries/old-numpy numpy==1.26.4
	touch $@

.venv/ready: setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e '.[test,lint]'
	touch $@

.venv/cuda-ready: .venv/ready
	$(BIN)/pip install -q -e '.[test-cuda]'
	touch $@

.venv-mxnet/ready:
	$(OLD_PYTHON) -m venv .venv-mxnet
	.venv-mxnet/bin/pip install -q mxnet==1.9.1 numpy==1.23.5 scipy scikit-learn matplotlib \
	    'opencv-python-headless<4.10'
	$(call install_gluoncv,.venv-mxnet/bin)
	touch $@
