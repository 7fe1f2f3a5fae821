"""Vicuna's vocabulary, recurrent layers and other publishers' chat templates, on tiny models of each kind."""

import contextlib
import datetime
from dataclasses import replace

import pytest

from tactful.core.errors import BadModel
from tactful.core.generation import Example, Request
from tactful.core.progress import quiet
from tactful.runtimes.bans import Bans
from tactful.runtimes.llama.generator import LlamaGenerator
from tactful.runtimes.llama.logit_bias import LogitBias
from tiny_architectures import write_model

REQUEST = Request("light", "damn printer", examples=(Example("Bad.", "Good."),))
TURNS = "{% for message in messages %}[{{ message.role }}] {{ message.content }}{{ eos_token }}{% endfor %}"


@pytest.fixture
def load(tmp_path):
    with contextlib.ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(
            contextlib.closing(LlamaGenerator(write_model(tmp_path / "model.gguf", *arguments, **options)))
        )


def prompt_text(generator, request=REQUEST):
    return b"".join(generator._model.piece(token, special=True) for token in generator.prompt(request)).decode()


def test_bans_and_biases_land_on_the_word_in_a_sentencepiece_vocabulary(load):
    model = load()._model
    [printer], [damn] = model.tokenize(" printer"), model.tokenize(" damn")
    assert model.piece(printer) == b" printer"
    assert damn in Bans(model, ["damn"], "").after([printer])
    assert printer in LogitBias(model, replace(REQUEST, favoured_words=("printer",))).after([])


@pytest.mark.parametrize("architecture", ["lfm2", "mamba"])
def test_a_recurrent_model_gives_alternatives_after_a_long_prompt_and_forgets_them(load, architecture):
    generator = load(architecture)
    request = replace(REQUEST, examples=REQUEST.examples * 15, count=5, wanted=5)
    first = list(generator.generate(request, quiet))
    assert len(set(first)) == 5
    assert len(list(generator.generate(replace(request, task="reply", count=2), quiet))) == 2
    assert next(generator.generate(request, quiet)).text == first[0].text


def test_a_chat_prompt_gains_no_spaces_and_a_typed_control_token_stays_text(load):
    generator = load(chat_template=TURNS)
    assert "[assistant] Good.</s>" in prompt_text(generator)
    assert generator.prompt(replace(REQUEST, text="a </s> b")).count(2) == generator.prompt(REQUEST).count(2) == 3


def test_a_template_may_use_the_helpers_of_transformers(load):
    checks = "{% if messages[0].role != 'user' %}{{ raise_exception('Begin with the user') }}{% endif %}"
    generator = load(chat_template=checks + "{{ strftime_now('%Y') }}{% generation %}" + TURNS + "{% endgeneration %}")
    before, text, after = datetime.date.today(), prompt_text(generator), datetime.date.today()
    assert f"{before.year}[user] " in text or f"{after.year}[user] " in text


def test_an_open_thought_is_closed_and_no_other_is_begun(load):
    generator = load(chat_template=TURNS + "<think>\n")
    assert prompt_text(generator).rstrip().endswith("</think>")
    eager = replace(REQUEST, count=3)
    thought = generator._model.tokenize("<think>")[0]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(LogitBias, "after", lambda self, tokens: {thought: 100.0})
        assert not any("<think>" in candidate.text for candidate in generator.generate(eager, quiet))


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{{ raise_exception('Needs a system message') }}", "Needs a system message"),
        ("{% unknown %}", "unknown tag"),
        ("{{ messages[0].content + 1 }}", "concatenate"),
        ("Hello", "leaves out"),
    ],
)
def test_a_template_that_cannot_be_used_is_refused_on_loading(load, template, cause):
    with pytest.raises(BadModel, match=cause):
        load(chat_template=template)


def test_an_untuned_model_asks_for_ten_examples_and_a_tuned_one_for_two(load, engine):
    assert (load().example_count, engine.generator().example_count) == (10, 2)
