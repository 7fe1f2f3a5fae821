"""Generate replies, keep those that pass the checks, and put the best first."""

import itertools
import random
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tactful.checks.reason import first_reason
from tactful.checks.replies.agreement import agreement
from tactful.checks.replies.attack import attack
from tactful.checks.replies.invention import invention, novel_words
from tactful.checks.replies.objection import objection
from tactful.checks.replies.readability import readability
from tactful.checks.replies.rule import rule
from tactful.checks.replies.slur import slur
from tactful.core.generation import BatchGenerator, Candidate, Example, Generator, Request, Selection, Tone
from tactful.core.progress import Report
from tactful.core.replies import CALM, Reply, ReplyOptions
from tactful.english.groups import all_names, bare_words
from tactful.english.typography import with_right_articles
from tactful.english.words import stems, words
from tactful.examples.vocabulary import vocabulary
from tactful.generating.loop import Toolkit, survivors
from tactful.replying.post import Post

CHECKS = (slur, attack, agreement, rule, invention, readability, objection)

_NEAREST_EXAMPLES = 16
_AT_ONCE = 4
_SPARE_REPLIES = 2
_ROUNDS_IF_SOME, _ROUNDS_IF_NONE = 3, 6
_LEAST_FAMILIARITY, _FULL_FAMILIARITY = 0.55, 0.72
# The parts of a reply's merit.
_RELEVANCE_WEIGHT = 2.0
_FLUENCY_WEIGHT = 0.4
_FAMILIARITY_WEIGHT = 0.8
_TONE_WEIGHT = 0.75
_NOVEL_WORD_COST = 0.08
_NAMING_WEIGHT, _FULLNESS_WEIGHT = 0.2, 0.9
# In different words.
_FULL_REPLY = 18
_SAME_WORDS = 0.7


class _Ranked(NamedTuple):
    reply: Reply
    merit: float


def checked_replies(
    tools: Toolkit, generator: Generator, post: Post, options: ReplyOptions, report: Report
) -> tuple[Reply, ...]:
    """Different replies that passed every check, the best first. There may be none."""
    return _ReplyWriter(tools, generator, post, options, report).best()


def sample_replies(
    tools: Toolkit, generator: Generator, posts: Sequence[Post], options: ReplyOptions, report: Report
) -> list[tuple[Reply, ...]]:
    """Unchecked, unranked samples for each post."""
    requests = [_ReplyWriter(tools, generator, post, options, report).sample_request() for post in posts]
    if isinstance(generator, BatchGenerator):
        written = generator.generate_batch(requests, report)
    else:
        written = [list(generator.generate(request, report)) for request in requests]
    return [tuple(_scored(tools, candidate.text) for candidate in candidates) for candidates in written]


def attribute_score(reply: Reply, attribute: str) -> float:
    """How much of one of a tone's attributes the scorer finds in the reply. For detox, that is one minus toxicity."""
    if attribute == "detox":
        return 1 - reply.scores["toxicity"]
    return reply.tones["politeness" if attribute == "polite" else attribute]


class _ReplyWriter:
    def __init__(self, tools: Toolkit, generator: Generator, post: Post, options: ReplyOptions, report: Report) -> None:
        self._tools = tools
        self._generator = generator
        self._post = post
        self._options = options
        self._report = report
        self._tone = options.tone if options.raw else options.tone or CALM
        self._found: list[_Ranked] = []
        self._outline = None if options.raw else post.outline
        # Or every post would start from the same random numbers, and those with one outline get one reply.
        self._seed = options.seed * 1000 + zlib.crc32(post.text.encode())

    def sample_request(self) -> Request:
        count = self._options.count
        return replace(next(self._requests()), count=count, wanted=count, banned_words=())

    def best(self) -> tuple[Reply, ...]:
        # `_requests` reads this list as it grows.
        for ranked in survivors(self._generator, self._requests(), self._check, self._report):
            self._found.append(ranked)
        chosen: list[Reply] = []
        for reply, _ in sorted(self._found, key=lambda ranked: -ranked.merit):
            if all(_overlap(reply.text, other.text) < _SAME_WORDS for other in chosen):
                chosen.append(reply)
        return tuple(chosen[: self._options.count])

    def _requests(self) -> Iterator[Request]:
        """A request for each round, each with other examples, until there are spare replies to choose from."""
        options, shown = self._options, self._generator.example_count
        examples = self._examples() if shown else []
        for number in itertools.count():
            rounds = (_ROUNDS_IF_SOME if self._found else _ROUNDS_IF_NONE) + options.count // 2
            if number >= rounds or len(self._found) >= options.count + _SPARE_REPLIES:
                return
            first = number * shown % max(1, len(examples))
            yield Request(
                task="reply",
                text=self._outline.text if self._outline else self._post.text,
                examples=tuple(examples[first : first + shown]),
                banned_words=tuple(sorted(self._post.unrepeatable | (all_names() - self._post.group_names))),
                tone=self._tone,
                preset=options.preset,
                count=_AT_ONCE,
                wanted=_AT_ONCE,
                seed=self._seed + number,
            )

    def _examples(self) -> list[Example]:
        """The nearest examples: those in the wanted tone first, and those that name another group last."""
        selection = Selection(count=_NEAREST_EXAMPLES)
        nearest = list(self._tools.retriever().find(self._post.gist, "reply", selection, report=self._report))
        if self._outline:
            own = [example for example in nearest if example.source == "mine"]
            nearest = own + self._outline.examples(random.Random(self._seed))

        def merit(place: int, example: Example) -> float:
            other_groups = bare_words(example.rewrite) & all_names() - self._post.group_names
            names_other_group = bool(other_groups) and not self._outline
            tone = _tone_fit(_scored(self._tools, example.rewrite), self._options.tone) if self._options.tone else 0
            return tone - names_other_group - place / (2 * _NEAREST_EXAMPLES)

        return [example for _, example in sorted(enumerate(nearest), key=lambda entry: -merit(*entry))]

    def _check(self, candidate: Candidate, request: Request) -> _Ranked | None:
        tools, text = self._tools, with_right_articles(candidate.text.strip().replace("’", "'"), "")
        if first_reason(CHECKS, self._post.source, text, tools):
            return None
        familiarity = min(vocabulary().familiarity(text), _FULL_FAMILIARITY)
        # With no details to draw on, unusual wording is mostly a mistake, and a copy would only be a template.
        is_copy = any(_overlap(text, example.rewrite) >= _SAME_WORDS for example in request.examples)
        if self._outline and (familiarity < _LEAST_FAMILIARITY or is_copy):
            return None
        check = tools.scorer.check(text, "comment", self._options.policy)
        if check.flagged or check.unchecked:
            return None
        reply = Reply(text, check.scores, check.tones)
        merit = self._relevance(text) + _FLUENCY_WEIGHT * candidate.log_probability + _FAMILIARITY_WEIGHT * familiarity
        merit += _TONE_WEIGHT * _tone_fit(reply, self._tone) - _NOVEL_WORD_COST * len(
            novel_words(self._post.source, text)
        )
        return _Ranked(reply, merit)

    def _relevance(self, text: str) -> float:
        """The reply's similarity to the post. Steering lowers it, so it has the largest part in the ranking."""
        reply, post = self._tools.embedder.embed([text, self._post.gist])
        relevance = _RELEVANCE_WEIGHT * float(reply @ post)
        if self._outline:
            # Or the shortest stock phrase would always win.
            fullness = min(len(set(words(text))), _FULL_REPLY) / _FULL_REPLY
            relevance += _NAMING_WEIGHT * bool(bare_words(text) & self._post.group_names) + _FULLNESS_WEIGHT * fullness
        return relevance


def _scored(tools: Toolkit, text: str) -> Reply:
    check = tools.scorer.check(text, "comment")
    return Reply(text, check.scores, check.tones)


def _tone_fit(reply: Reply, tone: Tone) -> float:
    return sum(share * attribute_score(reply, name) for name, share in tone)


def _overlap(one: str, other: str) -> float:
    return len(stems(one) & stems(other)) / max(1, len(stems(one) | stems(other)))
