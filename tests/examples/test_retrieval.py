import numpy as np
import pytest

from tactful.core import folders
from tactful.core.generation import Example, Selection
from tactful.examples.library import built_in
from tactful.examples.phrases import PhraseIndex
from tactful.examples.retriever import Retriever
from tactful.runtimes.hnsw import Index

QUERY = "The damn printer is jammed again."
PAIRS = """text,rewrite
This bloody printer jams all day.,This printer jams all day.
This bloody printer jams all week.,This printer jams all week.
The damn scanner is stuck.,The scanner is stuck.
Your soup tastes like crap.,Your soup tastes bad.
"""


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text(PAIRS)
    return path


def found(retriever, file, **factors):
    return [example.text for example in retriever.find(QUERY, "light", Selection(**factors), file)]


def test_the_library_has_both_styles_and_contexts():
    assert len(built_in("light")) == len(built_in("polite")) >= 1500
    assert len(built_in("reply")) >= 400
    assert sum(bool(example.context) for example in built_in("light")) > 700


def test_the_papers_factors_choose_and_order_the_pairs(engine, pairs):
    retriever = engine.retriever()
    nearest = found(retriever, pairs, count=3, strategy="similar")
    assert ["printer" in text for text in nearest] == [True, True, False]
    assert found(retriever, pairs, count=3, strategy="similar", order="ascending") == nearest[::-1]
    assert found(retriever, pairs, count=1, strategy="dissimilar") == ["Your soup tastes like crap."]
    assert sum("printer" in text for text in found(retriever, pairs, count=2, strategy="mmr")) == 1
    assert len(found(retriever, pairs, count=40, strategy="random")) == 4
    assert len(found(retriever, pairs, count=40, pool_fraction=0.5)) == 2
    assert found(retriever, pairs, count=0) == []


def test_an_idiom_is_explained_whatever_the_subject(engine):
    text = "The greenhouse heating thermostat gets replaced over my dead body."
    assert any("dead body" in example.text for example in engine.retriever().find(text, "polite", Selection(2)))


def test_a_phrase_is_matched_by_what_its_rewrite_drops():
    others = [Example(f"Fix the damn {number} lamps.", f"Fix the {number} lamps.") for number in range(200)]
    phrases = PhraseIndex([Example("The blue van is the bee's knees.", "The blue van is very good."), *others])
    assert phrases.matches("Her soup is the bee’s knees!") == [0]
    assert phrases.matches("The blue van is damn late.") == []


def test_a_changed_file_is_indexed_again(engine, pairs):
    found(engine.retriever(), pairs)
    pairs.write_text(f"{PAIRS}{QUERY},The printer is jammed again.\n")
    assert found(engine.retriever(), pairs)[0] == QUERY


@pytest.mark.parametrize("damage", [lambda data: data[:100], lambda data: data[::-1], lambda data: b""])
def test_a_damaged_index_is_rebuilt(engine, pairs, damage):
    before = set(folders.indexes().iterdir())
    expected = found(engine.retriever(), pairs)
    [index] = set(folders.indexes().iterdir()) - before
    whole = index.read_bytes()
    index.write_bytes(damage(whole))
    assert found(Retriever(engine.embedder, engine.profile), pairs) == expected
    assert len(index.read_bytes()) == len(whole)


def test_a_users_own_pair_is_preferred_at_once(engine):
    mine = Example("The bloody copier has jammed.", "The copier needs some love.")
    assert mine.text not in found(engine.retriever(), None)
    engine.profile.change_examples(add=[mine])
    assert mine.text in found(engine.retriever(), None)


def test_a_query_of_the_wrong_width_never_reaches_hnswlib():
    with pytest.raises(ValueError, match="width"):
        Index.build(np.eye(4, dtype=np.float32)).nearest(np.ones(3, np.float32), 1)
