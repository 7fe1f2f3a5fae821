"""No test here judges a time: only that each part runs, and the arithmetic."""

import json
import os

import numpy as np
import pytest

from support import assert_refused, run_tactful
from tactful.core import folders
from tactful.core.errors import TactfulError
from tactful.core.progress import quiet
from tactful.examples.library import built_in
from tactful.measure.bench import texts
from tactful.measure.bench.batch import batches_by_length
from tactful.measure.bench.commands import Answered
from tactful.measure.bench.figures import Figure, Target, turn_about
from tactful.measure.bench.retrieval import recall
from tactful.measure.bench.rewrites import milliseconds_for
from tactful.measure.bench.setting import borrowed_home
from tactful.runtimes.hnsw import Index
from tactful.store.profile import Profile


def bench(options, *paths):
    done = run_tactful("bench", "--json", "--rounds", 1, *options.split(), *paths, timeout=1500)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["parts"]


def test_ratios_are_taken_round_by_round():
    figure = Figure("work", "s", [1, 2, 10], [4, 10, 20], Target("at least", 5)).as_json()
    assert (figure["ratio"], figure["met"]) == ({"median": 4, "lowest": 2, "highest": 5}, False)
    assert Figure("work", "s", [10], [1], Target("at most", 11), is_speed_up=False).ratios == [10]
    assert [Figure("work", "s", [value], target=Target("at most", 2)).met for value in (2, 3)] == [True, False]


def test_each_side_goes_first_in_turn():
    calls = []
    for turn in range(2):
        assert turn_about(turn, lambda: calls.append("ours") or 1, lambda: calls.append("theirs") or 2) == (1, 2)
    assert calls == ["ours", "theirs", "theirs", "ours"]


def test_time_that_gave_no_checked_rewrite_counts_against_us():
    assert milliseconds_for(1, [[Answered(1, 1), Answered(2, 0)]]) == [3000]
    assert milliseconds_for(3, [[Answered(1, 3), Answered(1, 1)]]) == [1500]
    with pytest.raises(TactfulError, match="no rewrite passed"):
        milliseconds_for(1, [[Answered(1, 0)]])


def test_the_drafts_are_new_and_mostly_flagged(scorer):
    drafts = texts.rude_drafts()
    assert len(set(drafts) - {example.text for example in built_in("light")}) == len(drafts)
    assert sum(scorer.check(draft).flagged for draft in drafts) >= 0.85 * len(drafts)
    assert len(set(texts.comments(300))) == 300


def test_the_baseline_gets_every_comment_once_in_batches_by_length():
    encoded = [[7] * length for length in (512, 3, 300, 512, 40, 3, 512, 301)]
    lengths = [[len(ids) for ids in batch] for batch in batches_by_length(encoded)]
    assert lengths == [[3, 3, 40], [300, 301], [512, 512], [512]]


def test_recall_sees_an_index_that_misses():
    vectors = np.random.default_rng(0).normal(size=(80, 8)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    assert recall(Index.build(vectors), vectors, vectors) == 1
    assert recall(Index.build(vectors[:40]), vectors, vectors) == pytest.approx(0.5, abs=0.1)


def test_it_borrows_the_models_and_sees_no_draft(home):
    (folders.models() / "weights").write_text("weights")
    profile = Profile()
    profile.save_draft("write", {"text": "Mine."})
    profile.set_setting("gpu_layers", 0)
    with borrowed_home(quiet):
        borrowed, theirs = folders.data(), Profile()
        assert (theirs.draft("write"), theirs.setting("gpu_layers")) == ({}, 0)
        assert (folders.models() / "weights").read_text() == "weights"
        theirs.close()
    profile.close()
    assert os.environ["TACTFUL_HOME"] == str(home)
    assert (folders.models() / "weights").exists()
    assert not borrowed.exists()


def test_the_parts_that_need_no_download(tmp_path):
    comments = tmp_path / "comments.csv"
    comments.write_text("id,text\n1,You are an idiot.\n2,Thanks a lot.\n3,Thanks a lot.\n4,\n")
    parts = bench("batch queue long-check --queue-rows 300 --comments", comments)
    [batch] = parts["batch"]
    assert batch["name"].endswith("on 2 comments")
    assert batch["ratio"]["median"] == batch["baseline"]["median"] / batch["ours"]["median"]
    assert {figure["name"].split()[-1] for figure in parts["queue"]} > {"open", "sort", "filter", "search"}
    assert len(parts["long-check"]) == 2


def test_the_parts_that_need_the_models(ready_home):
    parts = bench("rewrite three tokens retrieval window serve --drafts 3 --pairs 100 --batch-rows 20 --requests 300")
    assert parts["rewrite"][0]["baseline"] and parts["three"][0]["baseline"]
    assert [figure["unit"] for figure in parts["tokens"]] == ["tokens/s"] * 2
    assert parts["retrieval"][1]["ours"]["median"] > 0.98
    assert "MB" in [figure["unit"] for figure in parts["window"]]
    assert [figure["met"] for figure in parts["serve"] if "wrong statuses" in figure["name"]] == [True]
    assert list((ready_home / "cache").glob("bench-100-*.npy"))


def test_a_part_that_cannot_run_is_named_and_the_rest_are_shown():
    done = run_tactful("bench", "rewrite", "check", "--rounds", 1)
    assert_refused(done, "The part rewrite was not measured", "tactful setup")
    assert "| Cold `tactful check` |" in done.stdout


def test_mistakes_are_refused_before_any_work():
    assert_refused(run_tactful("bench", "everything"), "Choose from: rewrite")
    assert_refused(run_tactful("bench", "--comments", "absent.csv"), "absent.csv")
    assert_refused(run_tactful("bench", "--drafts", 31), "Add rounds")
