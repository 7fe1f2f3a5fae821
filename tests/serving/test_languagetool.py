import json

import language_tool_python
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from running_server import eventually
from tactful.core.checks import Finding, Span
from tactful.serving.annotated import AnnotatedText, Piece
from tactful.serving.languagetool_matches import find_matches
from tactful.serving.replacements import smallest_edits
from tactful.serving.suggestions import Suggestion
from tactful.text.edits import apply_edits

DRAFT = "The logs are attached 🎉🎉. Only an idiot would ship this on Friday."


def underlined(source, match):
    return source.encode("utf-16-le")[2 * match["offset"] : 2 * (match["offset"] + match["length"])].decode("utf-16-le")


def test_the_python_client_finds_the_words_and_can_turn_their_rule_off(served):
    with language_tool_python.LanguageTool("en-GB", remote_server=served.url) as client:
        [match] = client.check(DRAFT)
        assert "idiot" in DRAFT[match.offset : match.offset + match.error_length]
        assert "can read as" in match.message
        assert client.check("The logs are attached.") == client.check("") == []
        client.disabled_rules.add(match.rule_id)
        assert client.check(DRAFT) == []


def test_offsets_count_utf16_units_and_markup(served):
    pieces = [
        {"markup": '<p title="🎉 moron">'},
        {"text": "The logs are attached 🎉."},
        {"markup": "</p><p>", "interpretAs": "\n\n"},
        {"text": "Only an "},
        {"markup": "<b>"},
        {"text": "idiot"},
        {"markup": "</b>"},
        {"text": " would ship this on Friday."},
    ]
    source = "".join(piece.get("text") or piece["markup"] for piece in pieces)
    for fields, text in (
        ({"text": DRAFT}, DRAFT),
        ({"data": json.dumps({"text": DRAFT}), "language": "auto", "mode": "allButTextLevelOnly"}, DRAFT),
        ({"data": json.dumps({"annotation": pieces})}, source),
    ):
        [match] = served.check(**fields).json["matches"]
        assert "idiot" in underlined(text, match)
        assert underlined(match["context"]["text"], match["context"]) == underlined(text, match)


def test_text_that_is_not_encoded_is_read_whole(served):
    text = f"R&D sent 5%de + 10%25 more. {DRAFT}"
    [match] = served.request("POST", "/v2/check", f"text={text}&language=en-US".encode()).json["matches"]
    assert "idiot" in underlined(text, match)


def test_an_add_ons_second_request_does_not_repeat_the_findings(served):
    assert served.check(text=DRAFT, mode="textLevelOnly").json["matches"] == []


def test_with_no_model_a_finding_has_no_replacement_and_says_what_to_do(served):
    def message():
        [match] = served.check(text=DRAFT).json["matches"]
        assert match["replacements"] == []
        return match["message"]

    # The generator's child has to start before it finds no model, and an answer waits only a moment for that.
    eventually(lambda: "tactful setup" in message())


def test_another_language_is_never_passed_as_checked(served):
    german = "Wir treffen uns morgen früh vor dem alten Bahnhof und fahren dann zusammen weiter."
    assert served.check(text=german, language="auto").json["warnings"]["incompleteResults"]
    refused = served.check(text=german, language="de-DE")
    assert (refused.status, b"only judge English" in refused.body) == (400, True)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"text": "a", "data": "{}"},
        {"data": "{"},
        {"data": "{}"},
        {"data": '{"annotation": [{"text": "a", "markup": "b"}]}'},
        {"data": '{"annotation": [{"text": "a", "interpretAs": "b"}]}'},
        {"data": '{"annotation": [7]}'},
        {"text": b"\xff"},
    ],
)
def test_a_bad_request_gets_a_plain_error(served, fields):
    response = served.check(**fields)
    assert (response.status, response.body[:7]) == (400, b"Error: ")


def matches_of(pieces, words, rewrites):
    document = AnnotatedText(pieces)
    text = document.prose
    findings = [Finding(text.index(word), text.index(word) + len(word), "obscene", 0.9, "Rude.") for word in words]
    return text, find_matches(document, findings, [Suggestion(Span(0, len(text)), text, rewrites, "")], "")


def test_a_rewritten_passage_is_one_match_whose_replacements_give_its_rewrites():
    rewrites = ("So the printer is out of paper.", "So the printer has no paper.")
    text, [match] = matches_of([Piece("So the damn printer is out of bloody paper.")], ["damn", "bloody"], rewrites)
    assert match.span.of(text).startswith("damn")
    assert tuple(text[: match.span.start] + value + text[match.span.end :] for value in match.replacements) == rewrites


def test_no_replacement_swallows_markup():
    pieces = [Piece("The damn printer is "), Piece(markup="<b>"), Piece("slow"), Piece(markup="</b>"), Piece(".")]
    text, [match] = matches_of(pieces, ["damn"], ("Printing takes long.", "The printer is slow."))
    assert (match.span.of(text), match.replacements) == ("damn printer", ["printer"])


@settings(derandomize=True, deadline=None, max_examples=200)
@given(*[st.text("ab' \n\r🎉.", min_size=size, max_size=60) for size in (0, 1, 0, 0)])
def test_the_smallest_edit_has_the_effect_of_the_rewrite(before, passage, after, rewrite):
    text, span = before + passage + after, Span(len(before), len(before + passage))
    [(start, end, replacement)] = smallest_edits(text, Suggestion(span, passage, (rewrite,), ""))
    assert text[:start] + replacement + text[end:] == apply_edits(text, [(*span, rewrite)])
