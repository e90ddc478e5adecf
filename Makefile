# Each target installs what it needs into .venv, at the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt
JARS := .jars/kafka/copied .jars/hdfs/copied .jars/connector/copied

.PHONY: demo test test-cluster test-faults cluster jars lint docs check-installs constraints

demo: .venv/core
	$(BIN)/isogloss demo -o out/demo

test: .venv/dev
	$(BIN)/pytest

# These start Kafka, HDFS and Spark on loopback, and need Java 17 and Maven.
test-cluster: .venv/dev jars
	$(BIN)/pytest tests/cluster -m "cluster and not faults"

test-faults: .venv/dev jars
	$(BIN)/pytest tests/cluster -m faults

cluster: .venv/dev jars
	PYTHONPATH=tests $(BIN)/python -m cluster.servers

jars: $(JARS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/dev
	$(BIN)/python scripts/write_reference.py

check-installs: $(BIN)/uv
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python scripts/check_installs.py

constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --upgrade --universal --python-version 3.11 --no-header \
		--no-annotate --extra neural --extra spark --extra kafka --group dev pyproject.toml \
		-o constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/core: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

.venv/dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable ".[neural,spark,kafka]" --group dev
	touch $@

.jars/%/copied: tests/cluster/pom.xml
	rm -rf $(@D)
	MAVEN_OPTS="-XX:TieredStopAtLevel=1 $$MAVEN_OPTS" mvn --quiet --batch-mode --file $< \
		--activate-profiles $* dependency:copy-dependencies -DincludeScope=runtime \
		-DoutputDirectory="$(CURDIR)/$(@D)"
	touch $@
