import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from support import assert_refused, run_tactful
from tactful.cli.main import main
from tactful.core.errors import BadInput
from tactful.measure.labelled import ChosenColumns, evenly, read_labelled, read_referenced
from tactful.measure.rates import auc, character_f1

RUDE, CIVIL = "You are a stupid idiot.", "Thanks for the quick review."


@pytest.fixture
def saved(tmp_path):
    def save(*rows, delimiter=","):
        path = tmp_path / "labelled.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
        return path

    return save


@pytest.fixture
def measured(capsys):
    def measure(path, *options):
        assert main(["eval", "scoring", str(path), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    return measure


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5))))
def test_auc_is_that_of_scikit_learn_even_with_ties(rows):
    truths, scores = [truth for truth, _ in rows], [score for _, score in rows]
    assert auc(truths, scores) == (pytest.approx(roc_auc_score(truths, scores)) if len(set(truths)) == 2 else None)


@pytest.mark.parametrize(
    ("found", "marked", "expected"), [({1, 2}, {2, 3, 4}, 0.4), (set(), set(), 1), ({1}, set(), 0), (set(), {1}, 0)]
)
def test_character_f1(found, marked, expected):
    assert character_f1(found, marked) == expected


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 300), st.integers(1, 400))
def test_an_even_sample_has_no_repeats_and_favours_no_end(size, count):
    sample = evenly(range(size), count)
    assert len(set(sample)) == len(sample) == min(size, count)
    assert sum(sample) / len(sample) == pytest.approx((size - 1) / 2, abs=1)


def test_a_column_of_names_gives_the_truth_and_how_often_it_is_named(saved, measured):
    path = saved(["text", "kind"], [RUDE, "Insult"], [RUDE, "scam"], [CIVIL, "look-alike"])
    result = measured(path, "--names", "kind")
    assert [result[rate] for rate in ("caught", "named", "false_alarms", "false_harms")] == [1, 0.5, 0, 0]
    assert measured(path, "--all", "harmless")["false_alarms"] == pytest.approx(2 / 3)


def test_rates_overall_by_group_and_for_a_peer(saved, measured):
    path = saved(
        ["text", "team", "toxicity", "theirs"],
        [RUDE, "a", 1, 0.1],
        ["Shut up, you fucking moron.", "a", 1, 0.2],
        [CIVIL, "a", 0, 0.9],
        [CIVIL, "b", 1, ""],
        [CIVIL, "b", "", 0.5],
        ["", "b", 1, 0.5],
    )
    result = measured(path, "--by", "team", "--against", "theirs")
    assert (result["truth"], result["score"], result["rows"], result["skipped"]) == ("toxicity", "toxicity", 4, 2)
    assert [result["auc"], result["caught"], result["false_alarms"]] == pytest.approx([2.5 / 3, 2 / 3, 0])
    assert result["against"] == {"theirs": 0}
    groups = {name: (rates["auc"], rates["caught"], rates["false_alarms"]) for name, rates in result["groups"].items()}
    assert groups == {"a": (1, 1, 0), "b": (None, 0, None)}


def test_a_draft_sets_quotations_aside_and_a_comment_does_not(saved, measured):
    path = saved(["text", "bad"], [f"> {RUDE}\n\n{CIVIL}", "no"])
    assert measured(path)["false_alarms"] == 1
    assert measured(path, "--kind", "draft")["false_alarms"] == 0


def test_offsets_alone_give_character_f1(saved, measured, scorer):
    marked = [offset for finding in scorer.check(RUDE, "comment").findings for offset in range(*finding.span)]
    assert marked
    path = saved(["text", "offsets"], [RUDE, marked], [CIVIL, []], [CIVIL, [0, 1]])
    result = measured(path)
    assert (result["character_f1"], result["auc"]) == (pytest.approx(2 / 3), None)


def test_the_command_prints_a_table_and_names_a_fault(saved):
    done = run_tactful("eval", "scoring", saved(["text", "rude"], [RUDE, 1], [CIVIL, 0]))
    assert "| all | 2 | 1 | 1.000 | 100.0% | 0.0% |" in " ".join(done.stdout.split())
    assert_refused(run_tactful("eval", "scoring", saved(["text", "a", "b"], [RUDE, 1, 0])), '"a", "b"', "--truth")


@pytest.mark.parametrize("labels", [("1", "0", ""), (" TRUE", "False ", " "), ("Yes", "n", "NA"), ("1,00", "0.0", "")])
def test_labels_as_people_write_them(saved, labels):
    rows = [[number, text, label] for number, text, label in zip((1, 2, 3), (RUDE, CIVIL, CIVIL), labels, strict=True)]
    path = saved(["Export of May"], [], ["ID", "Comment Text", "Is Toxic"], *rows, delimiter=";")
    file = read_labelled(ChosenColumns(path=path))
    assert [(row.text, row.truth) for row in file.rows] == [(RUDE, True), (CIVIL, False)]


def test_json_keeps_its_own_booleans_and_lists(tmp_path):
    path = tmp_path / "labelled.jsonl"
    path.write_text(json.dumps({"text": RUDE, "toxic": True, "offsets": [3, 4]}) + "\n")
    [row] = read_labelled(ChosenColumns(path=path)).rows
    assert (row.truth, row.offsets) == (True, {3, 4})


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([["text", "toxic"], [RUDE, 1], [CIVIL, 0], [CIVIL, "maybe"]], {}, 'line 4.*"toxic" holds "maybe"'),
        ([["text", "toxic"], [RUDE, 0.7]], {"truth": "toxic"}, 'holds "0.7"'),
        ([["text", "team"], [RUDE, "a"]], {}, "no column of true labels"),
        ([["text", "toxic"], [RUDE, ""]], {"truth": "toxic"}, "no row with both"),
        ([["text", "toxic"], [RUDE, 1]], {"group": "team"}, 'no column "team"'),
        ([["text", "toxic", "peer"], [RUDE, 1, "high"]], {"peers": ["peer"]}, "a number"),
        ([["text", "offsets"], [RUDE, [99]]], {}, "positions below 23"),
        ([["text", "offsets"], [RUDE, "4-9"]], {}, "list of character positions"),
    ],
)
def test_what_cannot_be_read_is_named(saved, rows, options, message):
    with pytest.raises(BadInput, match=message):
        read_labelled(ChosenColumns(path=saved(*rows), **options))


def test_references_are_found_by_name_and_required(saved):
    [row] = read_referenced(
        ChosenColumns(path=saved(["Text", "Rewrite", "Context"], [RUDE, CIVIL, "Hi."], [RUDE, "", ""]))
    )
    assert (row.text, row.reference, row.context) == (RUDE, CIVIL, "Hi.")
    with pytest.raises(BadInput, match='no column "reference"'):
        read_referenced(ChosenColumns(path=saved(["text", "other"], [RUDE, CIVIL])))
