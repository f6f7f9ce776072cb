# Rebuilds every bundled model, from the public data in NERLET_DATA:
#
#     pip install -r models/requirements.txt
#     make -C models
#
# Lists, word classes and the teacher's labels are kept in made/, and are made only if missing.
# `make inputs` stops short of the teacher and the models. It is all that recipes/research needs.
# `make lists` also stops short of the word classes, and so downloads nothing. `make check` runs the
# tests that need the classes.

PYTHON ?= python3
NERLET ?= cargo run --quiet --locked --release --
DATA = $(or $(NERLET_DATA),$(error set NERLET_DATA, and fill it with data/fetch))

VECTORS = sentence-transformers/LaBSE --revision 836121a0533e5664b21c7aacc5d22951f2b8b25b
CLASSES = $(patsubst %,made/%-classes.tsv,en ur es it commands)
MODELS = en en-small ur it it-paper

.PHONY: all inputs lists check $(MODELS)
.DELETE_ON_ERROR:

all: $(MODELS)
inputs: $(CLASSES) lists
lists: made/people.tsv it/lists/places.tsv

check: inputs
	cargo test --locked --release --test corpora with_classes -- --ignored --nocapture

en: made/en-classes.tsv made/people.tsv made/addresses.jsonl
ur: made/ur-classes.tsv made/people.tsv
it it-paper: it/lists/places.tsv
en ur it it-paper:
	$(NERLET) build $@/recipe.toml -o $@/$@.nerlet

en-small: made/people.tsv
	$(NERLET) build en/small.toml -o en/en-small.nerlet

made/people.tsv: make_names.py sources.py en/companies.txt
	$(PYTHON) make_names.py

it/lists/places.tsv: make_italian_lists.py it/more-places.txt sources.py
	$(PYTHON) make_italian_lists.py

made/addresses.jsonl:
	$(PYTHON) make_sentences.py
	$(PYTHON) ../scripts/teach made/addresses.txt --dtype bfloat16 -o $@

made/vectors/model.safetensors:
	hf download $(VECTORS) --local-dir made/vectors tokenizer.json model.safetensors

made/en-classes.tsv: TEXT = --corpus $(DATA)/en-crossner/*/*.txt $(DATA)/en-btc/*.conll \
	$(DATA)/en-wikigold/wikigold.conll.txt $(DATA)/en-wnut17/wnut17train.conll
made/ur-classes.tsv: TEXT = made/ur-vocabulary.txt --corpus $(DATA)/ur-ilner/Urdu-*.txt \
	--max-words 30000
made/es-classes.tsv: TEXT = --corpus $(DATA)/conll2002/esp.train
made/it-classes.tsv: TEXT = --corpus $(DATA)/it-nermud/*_train.tsv
made/commands-classes.tsv: TEXT = --corpus $(DATA)/en-snips/train

$(CLASSES): | made/vectors/model.safetensors made/people.tsv
	$(NERLET) classes --vectors made/vectors $(TEXT) -o $@
