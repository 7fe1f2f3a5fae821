"""A share and the export that it came from make one queue, in either order."""

import csv
import re
from collections import Counter

import numpy as np
import pytest

from moderation.platforms.samples import ANDROID, DISCORD, LIVE_CHAT, OUTBOX, WORDPRESS, mbox
from tactful.core.progress import quiet
from tactful.core.queues import Decision, Filter, ImportRequest, Ruling
from tactful.moderation.exporting import COLUMNS, export_table
from tactful.moderation.importing import import_comments
from tactful.moderation.linking import link_comments
from tactful.moderation.merging import merge_file
from tactful.store.queue import Queue, create_queue
from tactful.store.queue_decisions import decide
from tactful.store.queue_view import select

DAY = "2026-01-15"
EXPORTS = {
    "threads.csv": f"id,thread,author,date,text\n1,a,ann,{DAY},=one\n2,a,bob,{DAY},two\n3,b,cat,{DAY},two\n",
    "renumbered.csv": f"id,thread,author,date,text\n1,a,ann,{DAY},one\n1,b,bob,{DAY},two\n1,b,bob,2026-01-16,three\n",
    "no ids.csv": f"author,date,text\nann,{DAY},hi\nbob,{DAY},hi\nbob,2026-01-16,hi\nann,{DAY},bye\n",
    "crossposted.csv": f"thread,author,date,text\na,ann,{DAY},spam\nb,ann,{DAY},spam\nc,ann,{DAY},spam\n",
    "whatsapp.txt": ANDROID.format("15/01/2026, 12:00"),
    "discord.json": DISCORD | {"messages": [row | {"id": str(n)} for n, row in enumerate(DISCORD["messages"])]},
    "chat.live_chat.json": LIVE_CHAT,
    "outbox.json": OUTBOX,
    "list.mbox": mbox(),
    "blog.xml": WORDPRESS,
}


def add(queue, path):
    return import_comments(queue, ImportRequest(path=path), quiet)


def held(queue):
    entries = queue.entries(select(queue, Filter()).matching.tolist())
    return Counter(entry.comment._replace(file="") for entry in entries)


@pytest.fixture
def shared(saved, tmp_path):
    """`shared(name, content)` gives an export, two shares of it, and the comments of a queue that has it all."""

    def shared(name, content):
        original, shares = saved(name, content), [tmp_path / "even.csv", tmp_path / "odd.csv"]
        with Queue(create_queue("Colleague")) as colleague:
            count = add(colleague, original).added
            for first, share in enumerate(shares):
                export_table(colleague, select(colleague, Filter()).showing(np.arange(first, count, 2)), share, quiet)
            return original, *shares, held(colleague)

    return shared


@pytest.mark.parametrize("order", ["odd all", "all odd", "even odd"])
@pytest.mark.parametrize("name", EXPORTS)
def test_no_comment_is_doubled_or_lost(queue, shared, name, order):
    original, even, odd, comments = shared(name, EXPORTS[name])
    for file in order.split():
        add(queue, {"all": original, "even": even, "odd": odd}[file])
    assert held(queue) == comments
    assert [add(queue, file).added for file in (original, even, odd)] == [0, 0, 0]


def test_repeats_that_nothing_tells_apart_are_counted(queue, shared):
    original, even, odd, _ = shared("a.csv", "text\n" + "spam\n" * 5)
    assert [add(queue, file).added for file in (odd, even, original)] == [2, 1, 2]


def test_an_edit_since_the_share_is_an_edit(queue, shared, bring):
    add(queue, shared("a.csv", EXPORTS["threads.csv"])[1])
    tally = bring("b.csv", EXPORTS["threads.csv"].replace("=one", "changed"))
    assert (tally.added, tally.edited) == (1, 1)


def test_a_chat_is_known_under_another_name(queue, shared, bring):
    add(queue, shared("WhatsApp Chat with Cats.txt", EXPORTS["whatsapp.txt"])[1])
    assert bring("chat (1).txt", EXPORTS["whatsapp.txt"]).added == 2


def test_an_export_of_an_earlier_release_has_no_threads(queue, shared, bring):
    original, even, *_ = shared("a.json", EXPORTS["discord.json"])
    with even.open(encoding="utf-8-sig", newline="") as file:
        assert bring("old.csv", [row[: COLUMNS.index("priority")] for row in csv.reader(file)]).added == 3
    assert add(queue, original).added == 2


def test_a_share_whose_seconds_a_spreadsheet_dropped_is_known(bring):
    bring("a.csv", f"author,date,text\nann,{DAY} 12:00:30,hi\n")
    assert bring("b.csv", f"id,decision,decided_at,author,time,text\n,,,ann,{DAY} 12:00,hi\n").added == 0


def test_a_share_in_another_encoding_brings_its_decisions(bring, listed):
    bring("a.csv", "id,decision,decided_at,text\n1,keep,,café\n".encode("cp1252"), encoding="cp1252")
    assert [(entry.comment.text, entry.ruling.decision) for entry in listed()] == [("café", Decision.KEEP)]


LONG = 1234567890123456789
LONG_IDS = [
    ("id", "parent_id", "thread", "author", "author_id", "date", "text"),
    *(
        (LONG + place, LONG if place else "", LONG - 9, name, LONG + ord(name[0]), f"{DAY} 12:00:{place + 10}", text)
        for place, (name, text) in enumerate(
            [("ann", "one"), ("ann", "two"), ("bob", "spam"), ("bob", "spam"), ("bob", "spam"), ("cat", "one")]
        )
    ),
]


def through_a_spreadsheet(share, rounded):
    """It also drops the seconds."""
    text = re.sub(r"\d{19}", lambda number: rounded(number[0]), share.read_text(encoding="utf-8-sig"))
    share.write_text(re.sub(r"(\d\d:\d\d):\d\d", r"\1", text), encoding="utf-8")


@pytest.mark.parametrize("rounded", [lambda number: f"{int(number):.5E}", lambda number: number[:15] + "0000"])
@pytest.mark.parametrize("order", ["even all", "all even", "even odd all"])
def test_ids_that_a_spreadsheet_rounded_are_restored(queue, shared, listed, rounded, order):
    original, even, odd, comments = shared("a.csv", LONG_IDS)
    for share in (even, odd):
        through_a_spreadsheet(share, rounded)
    for file in order.split():
        assert not add(queue, {"all": original, "even": even, "odd": odd}[file]).edited
        link_comments(queue, quiet)
        decide(queue, np.array([0]), Ruling(Decision.KEEP))
    assert held(queue) == comments
    assert [entry.comment.source_id for entry in listed(decisions=(Decision.KEEP,))] == [str(LONG)]
    assert len(set(select(queue, Filter()).snapshot.links["person"].tolist())) == 3
    assert [add(queue, file).added for file in (original, even, odd)] == [0, 0, 0]


def test_a_share_with_rounded_ids_keeps_its_people_apart_and_takes_decisions(queue, shared, saved, listed):
    even = shared("a.csv", LONG_IDS)[1]
    through_a_spreadsheet(even, lambda number: f"{int(number):.5E}")
    assert [add(queue, even).added for _ in range(2)] == [3, 0]
    link_comments(queue, quiet)
    assert len(set(select(queue, Filter()).snapshot.links["person"].tolist())) == 2
    merge_file(queue, saved("jo.csv", f"id,decision,author,time,text\n{LONG},remove,ann,{DAY} 12:00:10,one\n"), quiet)
    assert [entry.comment.text for entry in listed(decisions=(Decision.REMOVE,))] == ["one"]


def test_an_id_that_truly_ends_in_zero_still_shows_an_edit(queue, shared, bring):
    export = f"id,author,date,text\n1234567890123450,ann,{DAY},one\n"
    add(queue, shared("a.csv", export)[1])
    tally = bring("b.csv", export.replace("one", "changed"))
    assert (tally.added, tally.edited) == (0, 1)
