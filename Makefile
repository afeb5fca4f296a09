PYTHON ?= python3
BIN := .venv/bin
HATELENS := $(BIN)/python -m core

.PHONY: run test pictures assets weights results
.SECONDARY:

run: .venv/installed
	$(HATELENS) app

test: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadfile

pictures: .venv/dev-installed
	$(BIN)/python -m benchmarks.pictures

.venv/installed: requirements.txt constraints.txt
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 14) or sys.exit(\
		"hatelens needs Python 3.11 to 3.13. Name one, as in: make run PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/dev-installed: .venv/installed requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	$(BIN)/pip install -c constraints.txt --no-deps wefe  # its own pins are for an older NumPy
	command -v chromium || $(BIN)/playwright install chromium
	touch $@

# Everything under assets/models and assets/results, from the product's own commands.
TRAIN := $(HATELENS) train --dataset hate-mix --overwrite
AVERAGE := $(HATELENS) models average --dataset hate-mix --overwrite
GRU := gru --units 96 --epochs 3
VARIANTS := gender-hard gender-soft race-hard race-soft
MODELS := space ssm semi-ssm gru $(VARIANTS:%=gru-%)
STUDIES := fahim fahim-losses fahim-encoders sun-builtin remedies-dialect remedies-targets
AUDITED := hatecheck hatexplain sbic davidson

assets: weights results
weights: $(MODELS:%=weights-%)
results: $(MODELS:%=lexicon-%) $(MODELS:%=audit-%) $(STUDIES:%=study-%)

# `base` is the mean of eight runs, averaged again with the mean of four gentle passes that start from it.
RUNS := 2-1 2-2 3-0 3-1 3-2 3-3 3-4 3-5
run-%: .venv/installed
	$(TRAIN) space --epochs $(subst -, --seed ,$*) --name $@
first-mean: $(RUNS:%=run-%)
	$(AVERAGE) $^ --name $@
pass-%: first-mean
	$(TRAIN) space --start $< --epochs 1 --seed $* --name $@
base: pass-10 pass-11 pass-12 pass-13
	$(AVERAGE) $^ $(^:%=first-mean) --name $@

# `mean` is the mean of two runs that go on from it. `fetch gab` stops if Gab is missing.
wide: base
	$(HATELENS) fetch gab
	$(TRAIN) space --start $< --pace 1 --epochs 3 --seed 21 --name $@
gentle: base
	$(TRAIN) space --start $< --epochs 1 --seed 20 --name $@
mean: wide gentle
	$(AVERAGE) $^ --name $@

# The default detector is two parts a student of roberta-base, and one part `mean`.
teacher: .venv/installed
	$(TRAIN) space --encoder FacebookAI/roberta-base --epochs 1 --name $@
student: mean teacher
	$(TRAIN) space --start mean --teacher teacher --pace 0.7 --epochs 2 --seed 30 --name $@
distilled: student
	$(AVERAGE) student student mean --name $@
new-space: distilled
	$(HATELENS) models effects $< --dataset hate-mix --posts 22000 --name $@ --overwrite

new-ssm new-semi-ssm: new-%: .venv/installed
	$(TRAIN) $* --name $@

new-gru: .venv/installed
	$(TRAIN) $(GRU) --name $@

new-gru-%: .venv/installed
	$(TRAIN) $(GRU) --bias $(subst -, --debias ,$*) --name $@

weights-%: new-%
	$(HATELENS) models export $< assets/models/$*.safetensors --overwrite

lexicon-%: .venv/installed
	$(HATELENS) lexicon --model $* --dataset vidgen --min-count 3 \
		--out assets/results/lexicons/vidgen/$*.parquet

audit-%: .venv/installed
	for data in $(AUDITED); do $(HATELENS) audit --model $* --dataset $$data --no-posts \
		--out assets/results/audits/$$data/$*.parquet || exit; done

study-%: .venv/installed
	$(HATELENS) study $* --out assets/results/$* --overwrite
	rm assets/results/$*/report.html
