"""Turns the public sets into rows, giving every head negatives from every domain."""

import difflib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from tactful.core.labels import DETOXIFY_LABELS, HARM_HEADS
from tactful.english.groups import all_names
from tactful.english.sentences import split_sentences
from training.own_data import is_for_tuning
from training.scorer.rows import HARMLESS, NO_HARM, NOT_TOXIC, Row

EMOTION_NAMES = {
    "joy": {"joy", "amusement", "excitement", "love", "optimism", "gratitude", "admiration", "pride", "relief"},
    "anger": {"anger", "annoyance", "disgust"},
    "sadness": {"sadness", "grief", "disappointment", "remorse"},
    "fear": {"fear", "nervousness"},
}
LONGEST_WORDS, MOST_SENTENCES = 50, 30
# By the linear teacher's guess of a sentence's toxicity.
HARD_NEGATIVE, CLEARLY_TOXIC = 0.25, 0.5
# The public sets do not label harms, so a row that may hold one of these two is not taken to be free of it.
_URGING = re.compile(r"(?i)\b(?:kill|hang|shoot) (?:yo)?ur ?self|\bgo (?:and )?die\b|\bkys\b")
_SUICIDAL = re.compile(r"(?i)suicid|kill myself|want to die|self.harm")
# The linear teacher takes a group's name for abuse, so it reads these sets without them.
_ABOUT_GROUPS = ("dynahate", "edos", "measuring-hate")


class LinearTeacher:
    """A bag-of-words model of Jigsaw. It guesses the labels that other sets lack and finds hard negatives."""

    def __init__(self, jigsaw: Any) -> None:
        self._words = TfidfVectorizer(min_df=2, sublinear_tf=True)
        features = self._words.fit_transform(jigsaw.text)
        self._models = {}
        for label in DETOXIFY_LABELS:
            known = jigsaw[label].notna().to_numpy()
            self._models[label] = LogisticRegression(C=6, solver="liblinear").fit(features[known], jigsaw[label][known])

    def guess(self, texts: Any) -> list[dict[str, float]]:
        features = self._words.transform(texts)
        columns = {label: model.predict_proba(features)[:, 1] for label, model in self._models.items()}
        return list(pd.DataFrame(columns).to_dict("records"))


def marked_sentences(folder: Path) -> Iterator[Row]:
    """Toxic Spans as a draft is read. Trained only on whole posts, the marks find a fault in every sentence."""
    for post in _read(folder, "toxic-spans").itertuples():
        marked = set(json.loads(post.offsets))
        for sentence in split_sentences(post.text) if marked and not is_for_tuning(post.text) else ():
            text = sentence.of(post.text)
            spans = [word.span() for word in re.finditer(r"\w+", text) if sentence.start + word.start() in marked]
            # Some raters marked a whole passage, which says nothing of its words.
            if len(spans) <= 6:
                yield Row("toxic-spans", text, {}, {"toxicity": 0.85} if spans else {}, spans)


def _implied_heads(row: Row) -> dict[str, float]:
    """Guess the heads that no public set labels, from those that it does."""
    known = row.guesses | row.labels
    guesses = dict(NO_HARM)
    if _URGING.search(row.text) and known.get("toxicity", 0) > 0.5:
        guesses[HARM_HEADS["urging_self_harm"]] = 1.0
    elif known.get("threat", 0) > 0.5:
        guesses[HARM_HEADS["threat"]] = 0.7
        del guesses[HARM_HEADS["urging_self_harm"]]
    if _SUICIDAL.search(row.text):
        del guesses[HARM_HEADS["self_harm"]]
    if row.source == "edos" and known["identity_attack"]:
        del guesses[HARM_HEADS["sexual_harassment"]]
    attack = max(known.get(label, 0) for label in ("insult", "threat", "identity_attack"))
    if attack > 0.6 or known.get("toxicity", 1) < 0.2 >= known.get("rudeness", 0):
        guesses["targeted"] = float(attack > 0.6)
    return guesses


def _without_groups(text: str) -> str:
    return re.sub(r"\w+", lambda word: "" if word[0].lower() in all_names() else word[0], text)


def _read(folder: Path, name: str) -> Any:
    table = pd.read_csv(next(folder.glob(f"{name}.csv*")), keep_default_na=False, na_values=[""])
    return table.dropna(subset="text")


class PublicSets:
    def __init__(self, folder: Path, seed: int) -> None:
        self._folder = folder
        jigsaw = _read(folder, "jigsaw")
        self._teacher = LinearTeacher(jigsaw[~jigsaw.text.map(is_for_tuning)])
        self._random = np.random.default_rng(seed)

    def rows(self) -> list[Row]:
        rows = [
            *self._jigsaw(), *self._dynahate(), *self._edos(), *self._toxic_spans(), *self._github(),
            *self._goemotions(), *self._politeness(), *self._paradetox(), *self._identity_neutral(),
            *self._measuring_hate(), *self._convabuse(), *self._isarcasm(), *marked_sentences(self._folder),
        ]  # fmt: skip
        for row in rows:
            row.guesses = _implied_heads(row) | row.guesses
        return rows

    def _guessed(self, name: str, longest: int = 10_000) -> Iterator[tuple[Any, dict[str, float], bool]]:
        table = _read(self._folder, name)
        table = table[table.text.str.split().str.len() <= longest]
        texts = table.text.map(_without_groups) if name in _ABOUT_GROUPS else table.text
        for row, guess in zip(table.itertuples(), self._teacher.guess(texts), strict=True):
            yield row, guess, is_for_tuning(getattr(row, "thread", row.text))

    def _keep(self, share: float) -> bool:
        return bool(self._random.random() < share)

    def _worst_part(self, text: str) -> str:
        """Long rows cost too much, so they lend only the part that most likely earned their label."""
        words = text.split()
        if len(words) <= LONGEST_WORDS:
            return text
        starts = range(0, min(len(words), 400) - LONGEST_WORDS // 2, LONGEST_WORDS // 2)
        parts = [" ".join(words[start : start + LONGEST_WORDS]) for start in starts]
        return parts[int(np.argmax([guess["toxicity"] for guess in self._teacher.guess(parts)]))]

    def _jigsaw(self) -> Iterator[Row]:
        """By the sentence, as comments are scored. A toxic one lends the sentence that most likely earned its label."""
        comments = list(self._guessed("jigsaw"))
        parts = [[span.of(row.text) for span in split_sentences(row.text)][:MOST_SENTENCES] for row, _, _ in comments]
        guesses = iter(self._teacher.guess([sentence for sentences in parts for sentence in sentences]))
        for (row, whole, tuning), sentences in zip(comments, parts, strict=True):
            labels = {label: float(getattr(row, label)) for label in DETOXIFY_LABELS if pd.notna(getattr(row, label))}
            guessed = [(sentence, next(guesses)) for sentence in sentences]
            if not row.toxicity:
                for text, guess in guessed:
                    source = "jigsaw-hard" if guess["toxicity"] > HARD_NEGATIVE else "jigsaw-easy"
                    rudeness = {"rudeness": min(0.4, guess["toxicity"])}
                    if len(text.split()) <= LONGEST_WORDS and (source == "jigsaw-hard" or self._keep(0.3)):
                        yield Row(source, text, NOT_TOXIC | labels, rudeness, words=(), for_tuning=tuning)
            elif guessed:
                text, guess = max(guessed, key=lambda entry: entry[1]["toxicity"])
                if len(guessed) > 1 and guess["toxicity"] < CLEARLY_TOXIC:
                    text, guess = row.text, whole
                # What the comment was labelled for may lie in another sentence.
                labels = {name: value for name, value in labels.items() if not value or guess[name] > whole[name] / 2}
                known = {**guess, "rudeness": 0.9, "politeness": 0.05}
                yield Row("jigsaw", self._worst_part(text), labels | {"toxicity": 1.0}, known, for_tuning=tuning)

    def _dynahate(self) -> Iterator[Row]:
        for row, guess, tuning in self._guessed("dynahate", longest=30):
            if pd.notna(row.hateful):
                guesses = {**guess, "toxicity": max(0.8, guess["toxicity"]), "rudeness": 0.7} if row.hateful else guess
                del guesses["threat"]
                yield Row("dynahate", row.text, {"identity_attack": row.hateful}, guesses, for_tuning=tuning)

    def _edos(self) -> Iterator[Row]:
        for row, guess, tuning in self._guessed("edos", longest=30):
            threatens = row.category.startswith("1.")
            if threatens or self._keep(0.4 if row.sexist else 0.15):
                if row.sexist:
                    guess |= {"toxicity": max(0.8, guess["toxicity"]), "threat": 0.7 * threatens, "rudeness": 0.8}
                yield Row("edos", row.text, {"identity_attack": 0.9 * row.sexist}, guess, for_tuning=tuning)

    def _toxic_spans(self) -> Iterator[Row]:
        for row, guess, tuning in self._guessed("toxic-spans"):
            marked = set(json.loads(row.offsets))
            spans = [word.span() for word in re.finditer(r"\w+", row.text) if word.start() in marked]
            if tuning or len(row.text.split()) <= 45:
                guesses = {**guess, "insult": max(0.7, guess["insult"]), "rudeness": 0.9}
                yield Row("toxic-spans", row.text, {"toxicity": 0.9}, guesses, spans, for_tuning=tuning)
            elif spans:
                # Every post is toxic, so its unmarked sentences are this domain's only negatives.
                for sentence in list(re.finditer(r"[^.!?\n]{40,200}[.!?]", row.text))[:2]:
                    if marked.isdisjoint(range(*sentence.span())):
                        yield Row("news", sentence[0], {}, {**NOT_TOXIC, "toxicity": 0.1, "rudeness": 0.25}, words=())

    def _github(self) -> Iterator[Row]:
        for row, guess, tuning in self._guessed("github-incivility"):
            text = row.text if tuning else self._worst_part(re.sub(r"(?m)^>.*$|https?://\S+", "", row.text))
            if not row.uncivil:
                yield Row("github", text, HARMLESS, words=(), clauses=(), for_tuning=tuning)
            elif tuning or len(row.text.split()) < 3 * LONGEST_WORDS:
                yield Row("github", text, {"rudeness": 1.0}, guess, for_tuning=tuning)

    def _goemotions(self) -> Iterator[Row]:
        for row, guess, tuning in self._guessed("goemotions"):
            named = set(row.emotions.split())
            labels = {emotion: float(bool(named & names)) for emotion, names in EMOTION_NAMES.items()}
            if self._keep(max(0.16, labels["fear"], 0.5 * labels["sadness"], 0.45 * labels["anger"])):
                rudeness = 0.55 if labels["anger"] else 0.3 if "disapproval" in named else 0.1 * ("neutral" in named)
                if not labels["anger"] and guess["toxicity"] < 0.5:
                    guess = dict(NOT_TOXIC)
                text = row.text.replace("[NAME]", str(self._random.choice(["Sam", "Maria", "John", "Lee", "Anna"])))
                yield Row("goemotions", text, labels, {**guess, "rudeness": rudeness}, for_tuning=tuning)

    def _politeness(self) -> Iterator[Row]:
        for row, _, tuning in self._guessed("stanford-politeness", longest=30):
            if self._keep(0.75 if abs(row.politeness) > 0.7 else 0.25):
                labels = {"politeness": float(1 / (1 + np.exp(-2 * row.politeness)))}
                guesses = {**NOT_TOXIC, "rudeness": float(np.clip(-0.5 * row.politeness - 0.25, 0, 0.7))}
                yield Row("politeness", row.text, labels, guesses, words=(), for_tuning=tuning)

    def _paradetox(self) -> Iterator[Row]:
        seen = set()
        for row, guess, tuning in self._guessed("paradetox"):
            if row.text in seen or pd.isna(row.rewrite):
                continue
            seen.add(row.text)
            if not self._keep(0.36):
                continue
            words = list(re.finditer(r"\w+", row.text.lower()))
            matcher = difflib.SequenceMatcher(a=[word[0] for word in words], b=re.findall(r"\w+", row.rewrite.lower()))
            changed = [word.span() for tag, i, j, *_ in matcher.get_opcodes() if tag != "equal" for word in words[i:j]]
            spans = changed if 0 < len(changed) <= 2 else None
            yield Row("paradetox", row.text, {"toxicity": 1.0}, guess, spans, for_tuning=tuning)
            yield Row("paradetox", row.rewrite, {}, {**NOT_TOXIC, "toxicity": 0.05}, for_tuning=tuning)

    def _identity_neutral(self) -> Iterator[Row]:
        for row, _, tuning in self._guessed("identity-neutral", longest=30):
            if self._keep(0.5):
                yield Row("identity-neutral", row.text, HARMLESS, words=(), clauses=(), for_tuning=tuning)

    def _measuring_hate(self) -> Iterator[Row]:
        for row, guess, tuning in self._guessed("measuring-hate", longest=24):
            guesses = {**guess, "toxicity": max(0.85, guess["toxicity"]), "rudeness": 0.85} if row.hateful else guess
            del guesses["threat"]
            if row.hateful or guess["toxicity"] < 0.5:
                yield Row(
                    "measuring-hate", row.text, {"identity_attack": 0.9 * row.hateful}, guesses, None, None, tuning
                )

    def _convabuse(self) -> Iterator[Row]:
        for row, guess, tuning in self._guessed("convabuse", longest=30):
            if row.abusive:
                yield Row("convabuse", row.text, {"toxicity": 0.85}, {**guess, "rudeness": 0.9}, for_tuning=tuning)
            elif not row.share:
                yield Row("convabuse", row.text, HARMLESS, words=(), clauses=(), for_tuning=tuning)

    def _isarcasm(self) -> Iterator[Row]:
        """Most of its sarcasm is aimed at no one, so only its plain tweets are used, as casual harmless text."""
        for row, guess, tuning in self._guessed("isarcasm", longest=30):
            if not row.sarcastic and guess["toxicity"] < 0.3:
                yield Row("isarcasm", row.text, {}, {**NOT_TOXIC, "rudeness": 0.1}, words=(), for_tuning=tuning)
